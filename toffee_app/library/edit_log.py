"""Review edits, in the order in which they were made."""

import sqlite3

import msgspec

from parsers.model import Conversation
from toffee_app.errors import ToffeeError
from toffee_app.library import copies, transcripts
from toffee_app.library.database import Database
from toffee_app.library.edits import Edit


class EditLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, conversation: Conversation) -> list[Edit]:
        """Includes edits to its messages that the library files under another id, as after a split or join."""
        keys = {turn.key for turn in conversation.turns}
        with self._database.read() as connection:
            rows = connection.execute(
                """SELECT id, conversation, turn, json FROM edits WHERE conversation IN (
                    SELECT ?1
                    UNION SELECT conversation FROM placements WHERE origin = ?1
                    UNION SELECT id FROM conversations WHERE origin = ?1
                ) ORDER BY id""",
                (conversation.id,),
            ).fetchall()
            foreign = {owner: _foreign_keys(connection, owner, conversation) for owner in {row[1] for row in rows}}
            return [
                msgspec.structs.replace(msgspec.json.decode(json, type=Edit), id=edit_id, source=conversation.id)
                for edit_id, owner, turn, json in rows
                if (owner == conversation.id or turn in keys) and turn not in foreign[owner]
            ]

    def add(self, edit: Edit) -> int:
        with self._database.write() as connection:
            added = connection.execute(
                "INSERT INTO edits (conversation, turn, json) SELECT id, ?, ? FROM conversations WHERE id = ?",
                (edit.anchor.turn, msgspec.json.encode(edit), edit.source),
            )
            if not added.rowcount or added.lastrowid is None:
                raise ToffeeError("This conversation is not in the library, so edits cannot be saved. Import it first.")
            return added.lastrowid

    def remove(self, edit: Edit) -> None:
        with self._database.write() as connection:
            connection.execute("DELETE FROM edits WHERE id = ?", (edit.id,))


def _foreign_keys(connection: sqlite3.Connection, owner: str, conversation: Conversation) -> set[str]:
    """Message ids, such as 1, 2 and 3, that name other words in a different chat with the same id."""
    stored = transcripts.load(connection, owner)
    words = {turn.key: turn.content for turn in conversation.turns}
    differing = {turn.key for turn in stored.turns if words.get(turn.key, turn.content) != turn.content}
    return differing if differing and copies.reconciled(stored, conversation) is None else set()
