"""The text of a conversation that search may show or send: redacted, and less what was dropped in review.

Working it out takes the whole conversation, so the turns that differ from the transcript are stored. The library's
triggers delete that record whenever the conversation, its review edits or its corrections change.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parsers.model import Conversation, Turn
from toffee_app.library import corrections
from toffee_app.library.store import Library

Stamp = tuple[object, ...]


class _Changes(Struct):
    title: str
    turns: dict[int, Turn]


class View(NamedTuple):
    original: Conversation
    shown: Conversation

    def encoded(self) -> bytes:
        pairs = enumerate(zip(self.original.turns, self.shown.turns, strict=True))
        return msgspec.json.encode(_Changes(self.shown.title, {at: new for at, (old, new) in pairs if new != old}))


@cache
def edition() -> str:
    """Another release may redact and extract differently, so it makes its own views."""
    return version("toffee")


def stamp(connection: sqlite3.Connection, conversation_id: str) -> Stamp:
    """Differs whenever the view may."""
    row = connection.execute(
        """SELECT digest, (SELECT group_concat(id) FROM edits WHERE conversation = ?1)
        FROM conversations WHERE id = ?1""",
        (conversation_id,),
    ).fetchone()
    return row, corrections.load(connection, conversation_id)


def view_of(library: Library, conversation_id: str) -> View:
    with library.database.read() as connection:
        original = library.get(conversation_id)
        row = connection.execute(
            "SELECT json FROM views WHERE conversation = ? AND edition = ?", (conversation_id, edition())
        ).fetchone()
        if row is None:
            return View(original, _outgoing(original, library))
        changes = msgspec.json.decode(row[0], type=_Changes)
    turns = [changes.turns.get(at, turn) for at, turn in enumerate(original.turns)]
    return View(original, replace(original, title=changes.title, turns=turns, instructions=[], directory=""))


def _outgoing(conversation: Conversation, library: Library) -> Conversation:
    from toffee_app.review.reading import outgoing  # it loads the engine, which a stored view does without

    return outgoing(conversation, library)


def digest_of(exchange: Sequence[Turn]) -> bytes:
    """Of all that distilling reads."""
    read = [(turn.role, turn.content, turn.files, turn.tool.changed if turn.tool else ()) for turn in exchange]
    return hashlib.sha256(msgspec.json.encode(read)).digest()[:12]
