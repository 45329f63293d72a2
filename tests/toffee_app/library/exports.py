"""Exports and probes for the library's tests."""

import json

from parsers.model import Conversation, Turn


def write_export(path, count, words=20, prefix="chat"):
    """A Claude export of `count` conversations of two exchanges each."""
    conversations = [
        {
            "uuid": f"{prefix}-{number}",
            "name": f"Topic {number}",
            "created_at": "2025-03-01T10:00:00Z",
            "updated_at": "2025-03-01T11:00:00Z",
            "chat_messages": [
                {
                    "uuid": f"{prefix}-{number}-{turn}",
                    "sender": ("human", "assistant")[turn % 2],
                    "text": "common " + " ".join(f"w{number}x{word % 50}" for word in range(words)),
                }
                for turn in range(4)
            ],
        }
        for number in range(count)
    ]
    path.write_text(json.dumps(conversations))
    return path


def gemini(id, *minutes):
    """One exchange at each minute."""
    turns = []
    for minute in minutes:
        for role, content in (("user", f"ask{minute}"), ("assistant", f"reply{minute}")):
            turns.append(Turn(role, content, len(turns), timestamp=1_700_000_000 + minute * 60))
    return Conversation(id, f"ask{minutes[0]}", "gemini", turns, turns[0].timestamp, turns[-1].timestamp)


def rows(library, query, *values):
    with library.database.read() as connection:
        return connection.execute(query, values).fetchall()


def hits(library, match):
    """The conversation and first turn of each hit. An index entry that outlived its exchange shows as (None, None)."""
    return rows(
        library,
        """SELECT conversation, first_turn FROM exchange_text LEFT JOIN exchanges ON id = exchange_text.rowid
        WHERE exchange_text MATCH ? ORDER BY 1, 2""",
        match,
    )


def contents(library):
    return {entry.id: [turn.content for turn in library.get(entry.id).turns] for entry in library.entries()}
