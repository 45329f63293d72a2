"""The values that the person restored or hid in a conversation.

A value is kept only while the stored transcript holds it too, so these rows add no secret to the library.
"""

import sqlite3
from collections.abc import Sequence

from parsers.model import Conversation
from pipeline.redacted import Corrections, texts_of
from toffee_app.errors import ToffeeError


def load(connection: sqlite3.Connection, conversation_id: str) -> Corrections:
    """Includes those of the parts that the library files under other ids, as after a split or join."""
    rows = connection.execute(
        """SELECT value, hidden FROM corrections WHERE conversation IN (
            SELECT ?1
            UNION SELECT conversation FROM placements WHERE origin = ?1
            UNION SELECT id FROM conversations WHERE origin = ?1
        ) AND (hidden OR conversation = ?1)""",
        (conversation_id,),
    ).fetchall()
    hidden = frozenset(value for value, is_hidden in rows if is_hidden)
    return Corrections(frozenset(value for value, _ in rows) - hidden, hidden)


def save(connection: sqlite3.Connection, stored: Conversation, corrections: Corrections) -> None:
    """Replaces the conversation's corrections, leaving out values that it does not hold."""
    values = corrections.restored | corrections.hidden
    texts = texts_of(stored) if values else []
    rows = {(value, value in corrections.hidden) for value in values if any(value in text for text in texts)}
    if rows == set(connection.execute("SELECT value, hidden FROM corrections WHERE conversation = ?", (stored.id,))):
        return
    connection.execute("DELETE FROM corrections WHERE conversation = ?", (stored.id,))
    connection.executemany("INSERT INTO corrections VALUES (?, ?, ?)", [(stored.id, *row) for row in rows])
    # What search drew from the conversation was redacted the old way; it is distilled again when next needed.
    connection.execute(
        "DELETE FROM distilled WHERE exchange IN (SELECT id FROM exchanges WHERE conversation = ?)", (stored.id,)
    )


def of_all(connection: sqlite3.Connection, conversations: Sequence[Conversation]) -> Corrections:
    together = Corrections()
    for conversation in conversations:
        together |= load(connection, conversation.id)
    return together


def check_held(stored: Conversation, value: str) -> None:
    if not value.strip() or not any(value in text for text in texts_of(stored)):
        raise ToffeeError("The library's copy of this conversation does not hold those exact characters.")
