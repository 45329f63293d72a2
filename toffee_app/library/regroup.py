"""Splitting and joining Gemini conversations. Takeout is a log of prompts, so their grouping is a guess.

Once the person corrects it, each exchange's home is recorded, and later imports follow that record.
"""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from parsers.model import Conversation, Turn
from toffee_app.errors import ToffeeError
from toffee_app.library.exchanges import exchange_time
from toffee_app.library.transcripts import Writer, load

PLATFORM = "gemini"
_TITLE_CHARS = 60


def split(writer: Writer, conversation_id: str, turn: int) -> tuple[str, str]:
    whole = _load(writer, conversation_id)
    exchanges = records(whole.turns)
    cut = next((n for n, exchange in enumerate(exchanges) if exchange[0].index <= turn <= exchange[-1].index), 0)
    if not cut:
        raise ToffeeError("To split a conversation, choose a turn after its first prompt and answer.")
    record_homes(writer.connection, whole)
    head, tail = holding(whole, exchanges[:cut]), _new_conversation(writer.connection, whole, exchanges[cut:])
    writer.replace([whole], [head, tail])
    _move(writer.connection, whole.id, tail)
    return head.id, tail.id


def join(writer: Writer, conversation_ids: Sequence[str]) -> str:
    parts = [_load(writer, conversation_id) for conversation_id in dict.fromkeys(conversation_ids)]
    if len(parts) < 2:
        raise ToffeeError("Choose at least two conversations to join.")
    parts.sort(key=lambda part: exchange_time(part.turns) or 0)
    joined = holding(parts[0], _by_time([exchange for part in parts for exchange in records(part.turns)]))
    for part in parts:
        record_homes(writer.connection, part)
    for part in parts[1:]:
        _move(writer.connection, part.id, joined)
        writer.connection.execute("UPDATE edits SET conversation = ? WHERE conversation = ?", (joined.id, part.id))
    writer.replace(parts, [joined])
    return joined.id


def was_regrouped(connection: sqlite3.Connection, incoming: Conversation) -> bool:
    if incoming.platform != PLATFORM:
        return False
    # Google expires old activity, so a later export may begin the same chat further on, under another id.
    found = connection.execute(
        "SELECT 1 FROM placements WHERE origin = ? OR mark = ?", (incoming.id, mark(incoming.turns))
    )
    return found.fetchone() is not None


def distribute(writer: Writer, incoming: Conversation) -> tuple[bool, list[str]]:
    """Adds each new exchange to the home of the one before it or, if there is none, of the one after it.

    Returns whether any was new, and all the homes.
    """
    connection = writer.connection
    arrivals: dict[str | None, list[list[Turn]]] = defaultdict(list)
    places = [
        (
            exchange,
            connection.execute("SELECT conversation FROM placements WHERE mark = ?", (mark(exchange),)).fetchone(),
        )
        for exchange in records(incoming.turns)
    ]
    home = next((placed[0] for _, placed in places if placed), None)
    if home is None:  # all that the library had of the thread has expired
        latest = (
            "SELECT conversation FROM placements JOIN conversations ON id = conversation WHERE placements.origin = ?"
        )
        home = next((row[0] for row in connection.execute(f"{latest} ORDER BY updated DESC", (incoming.id,))), None)
    for exchange, placed in places:
        home = placed[0] if placed else home
        arrivals[home] += [] if placed else [exchange]
    homes = []
    for home, exchanges in arrivals.items():
        if exchanges:
            old = [load(connection, home)] if home else []
            if old:
                grown = holding(old[0], _by_time(records(old[0].turns) + exchanges))
            else:
                grown = _new_conversation(connection, incoming, exchanges)
            writer.replace(old, [grown])
            record_homes(connection, grown, incoming.id)
            homes.append(grown.id)
        elif home:
            homes.append(home)
    return any(arrivals.values()), homes


def _load(writer: Writer, conversation_id: str) -> Conversation:
    conversation = load(writer.connection, conversation_id)
    if conversation.platform != PLATFORM:
        raise ToffeeError("Only Gemini conversations can be split or joined; other exports record their grouping.")
    return conversation


def records(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Takeout's exchanges. A prompt that got no answer is one of its own, whatever follows it."""
    records: list[list[Turn]] = []
    for turn in turns:
        if not records or (turn.role == "user" and any(each.role != "attachment" for each in records[-1])):
            records.append([])
        records[-1].append(turn)
    return records


def mark(exchange: Sequence[Turn]) -> str:
    """Names an exchange among all others. The time tells one "continue" from the next."""
    return f"{exchange[0].key}@{int(exchange[0].timestamp or 0)}"


def record_homes(connection: sqlite3.Connection, conversation: Conversation, origin: str = "") -> None:
    connection.executemany(
        "INSERT OR IGNORE INTO placements VALUES (?, ?, ?)",
        [(mark(each), origin or conversation.id, conversation.id) for each in records(conversation.turns)],
    )


def _move(connection: sqlite3.Connection, old_id: str, new: Conversation) -> None:
    """Placements, edits and past bundles follow their turns."""
    connection.executemany(
        "UPDATE placements SET conversation = ? WHERE conversation = ? AND mark = ?",
        [(new.id, old_id, mark(exchange)) for exchange in records(new.turns)],
    )
    connection.executemany(
        "UPDATE edits SET conversation = ? WHERE conversation = ? AND turn = ?",
        [(new.id, old_id, turn.key) for turn in new.turns],
    )
    connection.execute(
        "INSERT OR IGNORE INTO bundle_sources SELECT ?, bundle FROM bundle_sources WHERE conversation = ?",
        (new.id, old_id),
    )


def _by_time(exchanges: list[list[Turn]]) -> list[list[Turn]]:
    if any(exchange_time(exchange) is None for exchange in exchanges):
        return exchanges
    return sorted(exchanges, key=lambda exchange: exchange_time(exchange) or 0)


def holding(conversation: Conversation, exchanges: list[list[Turn]]) -> Conversation:
    turns = [turn for exchange in exchanges for turn in exchange]
    times = [turn.timestamp for turn in turns if turn.timestamp is not None]
    return replace(
        conversation,
        turns=[replace(turn, index=index) for index, turn in enumerate(turns)],
        created=min(times, default=conversation.created),
        updated=max(times, default=conversation.updated),
    )


def _new_conversation(connection: sqlite3.Connection, like: Conversation, exchanges: list[list[Turn]]) -> Conversation:
    new_id = mark(exchanges[0])
    while True:
        new_id = f"{PLATFORM}-{hashlib.sha256(new_id.encode()).hexdigest()[:12]}"
        if not connection.execute("SELECT 1 FROM conversations WHERE id = ?", (new_id,)).fetchone():
            break
    title = " ".join(exchanges[0][0].content.split())[:_TITLE_CHARS] or like.title
    return replace(holding(like, exchanges), id=new_id, title=title)
