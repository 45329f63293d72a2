"""Review edits, in the order in which they were made."""

import msgspec

from parsers.model import Conversation
from toffee_app.errors import ToffeeError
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
            )
            return [
                msgspec.structs.replace(msgspec.json.decode(json, type=Edit), id=edit_id, source=conversation.id)
                for edit_id, owner, turn, json in rows
                if owner == conversation.id or turn in keys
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
