"""Import: conversations stream in and are committed in batches, so stopping at any point keeps what is done."""

import hashlib
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import msgspec

from parsers.errors import ParseError
from parsers.model import Conversation
from toffee_app.library import transcripts, versions
from toffee_app.library.database import Database

Importable = Path | BinaryIO | Iterable[Conversation]

_BATCH_CHARACTERS = 4_000_000
_BATCH_SECONDS = 1.0
_REMEMBERED_FILE_BYTES = 1_000_000  # a smaller file is parsed again in no time


class ImportReport(msgspec.Struct):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    read: int = 0  # runs ahead of the three above, which count what is committed
    cancelled: bool = False
    ids: list[str] = []  # the library's ids for what was read, new or not
    warnings: list[str] = []

    def summary(self) -> str:
        counts = f"{self.added:,} new, {self.updated:,} updated, {self.unchanged:,} unchanged"
        return f"Import stopped: {counts}." if self.cancelled else f"Imported {counts}."


class _RememberedFile(msgspec.Struct):
    read: int
    ids: list[str]
    warnings: list[str]


class Importer:
    """Imports any number of sources into one report. `progress` and `cancelled` are called for each conversation."""

    def __init__(
        self,
        database: Database,
        progress: Callable[[ImportReport], None] | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> None:
        self.report = ImportReport()
        self._database = database
        self._progress = progress or (lambda report: None)
        self._cancelled = cancelled or (lambda: False)

    def add(self, source: Importable) -> None:
        if isinstance(source, Path) and source.is_file() and source.stat().st_size >= _REMEMBERED_FILE_BYTES:
            self._add_large_file(source)
        elif isinstance(source, Path) or hasattr(source, "read"):
            self._add_export(source)  # type: ignore[arg-type]
        else:
            self._add_conversations(source)

    def _add_large_file(self, path: Path) -> None:
        report, digest = self.report, _file_digest(path)
        with self._database.read() as connection:
            row = connection.execute("SELECT json FROM imported_files WHERE digest = ?", (digest,)).fetchone()
            known = msgspec.json.decode(row[0], type=_RememberedFile) if row else None
        if known:
            report.read += known.read
            report.unchanged += known.read
            report.ids += known.ids
            report.warnings += known.warnings
            self._progress(report)
            return
        read, ids, warnings = report.read, len(report.ids), len(report.warnings)
        self._add_export(path)
        if report.cancelled:
            return
        known = _RememberedFile(report.read - read, report.ids[ids:], report.warnings[warnings:])
        with self._database.write() as connection:
            # Another process may have deleted one of them meanwhile; the next import must then bring it back.
            if set(known.ids) <= {row[0] for row in connection.execute("SELECT id FROM conversations")}:
                connection.execute("REPLACE INTO imported_files VALUES (?, ?)", (digest, msgspec.json.encode(known)))

    def _add_export(self, source: Path | BinaryIO) -> None:
        from parsers.reader import read_source

        self._add_conversations(read_source(source, self.report.warnings.append))

    def _add_conversations(self, conversations: Iterable[Conversation]) -> None:
        batch: list[Conversation] = []
        characters, due = 0, time.monotonic() + _BATCH_SECONDS
        try:
            for conversation in conversations:
                if self._cancelled():
                    self.report.cancelled = True
                    break
                if not conversation.turns:
                    continue
                batch.append(conversation)
                characters += sum(len(turn.content) for turn in conversation.turns)
                self.report.read += 1
                if characters >= _BATCH_CHARACTERS or time.monotonic() >= due:
                    self._commit(batch)
                    batch, characters, due = [], 0, time.monotonic() + _BATCH_SECONDS
                self._progress(self.report)
        except ParseError:
            self._commit(batch)
            raise
        self._commit(batch)
        self._progress(self.report)

    def _commit(self, batch: list[Conversation]) -> None:
        if not batch:
            return
        with transcripts.writing(self._database) as writer:
            outcomes, read = [], set(self.report.ids)
            for conversation in batch:
                outcomes.append(versions.take_in(writer, conversation, read))
                read.update(outcomes[-1][1])
        for outcome, ids in outcomes:
            setattr(self.report, outcome, getattr(self.report, outcome) + 1)
            self.report.ids += ids


def _file_digest(path: Path) -> bytes:
    """Covers the file's name, which can be its title, and Toffee's version, whose importers may read it better."""
    from importlib.metadata import version

    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(ascii((path.name, version("toffee"))).encode())
    return digest.digest()
