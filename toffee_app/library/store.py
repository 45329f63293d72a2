"""The library as the faces see it."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from parsers.model import Conversation
from pipeline.redacted import Corrections, Redacted, redacted
from toffee_app.errors import ToffeeError
from toffee_app.library import corrections, regroup, transcripts
from toffee_app.library.catalogue import Catalogue, Entry, choose
from toffee_app.library.database import Database
from toffee_app.library.edit_log import EditLog
from toffee_app.library.importing import Importable, Importer, ImportReport
from toffee_app.library.location import EMPTY, library_exists, library_path
from toffee_app.library.past_bundles import PastBundles


class Library:
    """Opening creates or upgrades the library. Safe to share between threads; every failure is a ToffeeError."""

    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(path or library_path())
        self.edits = EditLog(self.database)
        self.bundles = PastBundles(self.database)

    @classmethod
    def existing(cls) -> Self | None:
        """The person's library, if they have one. Creates nothing."""
        return cls() if library_exists() else None

    @classmethod
    def required(cls) -> Self:
        """The person's library, for work that makes no sense without one."""
        if not library_exists():
            raise ToffeeError(EMPTY)
        return cls()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __contains__(self, conversation_id: str) -> bool:
        with self.database.read() as connection:
            return bool(connection.execute("SELECT 1 FROM conversations WHERE id = ?", (conversation_id,)).fetchone())

    def close(self) -> None:
        self.database.close()

    def add(
        self,
        source: Importable,
        *,
        progress: Callable[[ImportReport], None] | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> ImportReport:
        """Imports a file, zip, folder or binary stream, or conversations that are already parsed."""
        importer = Importer(self.database, progress, cancelled)
        importer.add(source)
        return importer.report

    def entries(self) -> list[Entry]:
        """Newest first; a conversation with no date counts from its import."""
        with self.database.read() as connection:
            rows = connection.execute(
                """SELECT id, title, platform, updated, turns, characters FROM conversations
                ORDER BY coalesce(updated, imported) DESC, id"""
            )
            return [Entry(*row) for row in rows]

    def catalogue(self) -> Catalogue:
        return Catalogue(self.entries())

    def find(self, name: str) -> Entry:
        """By id, title, the start of an id or part of a title. If several match, the error lists them."""
        return choose(self.entries(), name, "the library")

    def get(self, conversation_id: str) -> Conversation:
        """As it was imported, secrets and all. For anything that is shown or sent on, use `view`."""
        with self.database.read() as connection:
            return transcripts.load(connection, conversation_id)

    def view(self, conversation: str | Conversation) -> Redacted:
        """The conversation, given by its id or whole, redacted with the person's corrections."""
        with self.database.read() as connection:
            if isinstance(conversation, str):
                conversation = transcripts.load(connection, conversation)
            corrected = corrections.load(connection, conversation.id)
        return redacted(conversation, corrected)

    def corrections(self, conversation_id: str) -> Corrections:
        """Empty for a conversation that is not in the library."""
        with self.database.read() as connection:
            return corrections.load(connection, conversation_id)

    def hide(self, conversation_id: str, value: str) -> Corrections:
        """Redacts the value everywhere in the conversation from now on. Returns all its corrections."""
        return self._correct(conversation_id, value, Corrections.hiding)

    def restore(self, conversation_id: str, value: str) -> Corrections:
        """Leaves the value in everywhere, and no longer counts it as doubtful."""
        return self._correct(conversation_id, value, Corrections.restoring)

    def uncorrect(self, conversation_id: str, value: str) -> Corrections:
        """Takes back `hide` or `restore`."""
        return self._correct(conversation_id, value, Corrections.without)

    def _correct(
        self, conversation_id: str, value: str, change: Callable[[Corrections, str], Corrections]
    ) -> Corrections:
        with self.database.write() as connection:
            stored = transcripts.load(connection, conversation_id)
            corrections.check_held(stored, value)
            corrections.save(connection, stored, change(corrections.load(connection, conversation_id), value))
            return corrections.load(connection, conversation_id)

    def delete(self, conversation_ids: Sequence[str]) -> None:
        """Removes the conversations with all that the library drew from them, and wipes their bytes.

        This rewrites the whole file, so delete several in one call.
        """
        with transcripts.writing(self.database) as writer:
            connection = writer.connection
            for conversation_id in dict.fromkeys(conversation_ids):
                writer.replace([transcripts.load(connection, conversation_id)], [])
                writer.update_index()
                connection.execute(
                    "DELETE FROM bundles WHERE id IN (SELECT bundle FROM bundle_sources WHERE conversation = ?)",
                    (conversation_id,),
                )
            connection.execute("DELETE FROM imported_files")
            # FTS5 only marks words as deleted until the segments that hold them are merged.
            connection.execute("INSERT INTO exchange_text (exchange_text) VALUES ('optimize')")
        if not self.database.scrub():
            logging.getLogger("toffee").warning(
                "Another process is reading the library. The deleted text leaves the disk when that process ends."
            )
        from toffee_app.llm import cache as llm_cache

        llm_cache.clear()  # a model's cached replies quote conversations

    def can_regroup(self, entry: Entry | Conversation) -> bool:
        return entry.platform == regroup.PLATFORM

    def split(self, conversation_id: str, turn: int) -> tuple[str, str]:
        """Starts a new conversation at the exchange that holds `turn`. Returns the ids of both parts."""
        with transcripts.writing(self.database) as writer:
            writer.connection.execute("DELETE FROM imported_files")
            return regroup.split(writer, conversation_id, turn)

    def join(self, conversation_ids: Sequence[str]) -> str:
        """Puts all their exchanges, in order of time, into the earliest. Returns its id."""
        with transcripts.writing(self.database) as writer:
            writer.connection.execute("DELETE FROM imported_files")
            return regroup.join(writer, conversation_ids)
