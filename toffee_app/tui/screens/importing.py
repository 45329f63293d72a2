"""The dialogs of an import: choosing a file, pasting a chat, and waiting."""

import os
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from threading import Event
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from parsers.copied.split import Split
from toffee_app.handoff.export_paths import completions, typed_path
from toffee_app.library.importing import Importable, Importer, ImportReport
from toffee_app.library.store import Library
from toffee_app.system.plural import counted
from toffee_app.tui.dialogs import Dialog, Paste
from toffee_app.tui.problems import PROBLEMS, explanation
from toffee_app.tui.text import visible
from toffee_app.tui.widgets.query import Query
from toffee_app.tui.widgets.rows import Line, Rows

_SHOWN_WARNINGS = 4


class PickFile(Dialog[Path]):
    HINT = "type to narrow · enter open · ← up a folder · esc cancel"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "parent", priority=True)]

    def __init__(self, title: str, folder: Path, *, takes_folders: bool = False) -> None:
        super().__init__(title)
        self._takes_folders = takes_folders
        self._folder = folder if folder.is_dir() else Path.cwd()
        self._paths = Rows[Path](self._describe, row_height=1, empty="Nothing here has that name.")
        self._paths.can_focus = False
        self._typed = Query(self._paths, "Type or drop a path", takes_paths=True)

    def contents(self) -> ComposeResult:
        yield self._typed
        yield self._paths

    def on_mount(self) -> None:
        self._enter(self._folder)

    def on_input_changed(self, event: Input.Changed) -> None:
        # A whole path, typed after the folder that was offered, stands for itself.
        for separator in (f"{os.sep}{os.sep}", f"{os.sep}~{os.sep}"):
            if (place := event.value.find(separator, 1)) > 0:
                self._typed.value = event.value[place + 1 :]
                return
        paths = completions(event.value)
        is_folder = bool(paths) and self._ends_in_folder
        if is_folder and not self._takes_folders:
            del paths[0]
        # A stray Enter must not import all of Downloads.
        is_offered = is_folder and self._takes_folders and paths[0] == self._folder
        self._paths.show(paths, 1 if is_offered else 0)

    def on_input_submitted(self) -> None:
        self.on_rows_clicked()

    def on_rows_clicked(self) -> None:
        if (path := self._paths.current) is None:
            return
        if os.path.isdir(path) and not self._is_whole_folder(path):  # noqa: PTH112 - never raises
            self._enter(path)
        else:
            self.answer(path)

    def action_parent(self) -> None:
        self._enter(typed_path(self._typed.value).absolute().parent)

    def _enter(self, folder: Path) -> None:
        self._typed.value = visible(str(folder)).rstrip(os.sep) + os.sep
        self._typed.action_end()

    @property
    def _ends_in_folder(self) -> bool:
        return self._typed.value[-1:] in ("", "/", os.sep)

    def _is_whole_folder(self, path: Path) -> bool:
        return self._takes_folders and self._ends_in_folder and path == self._paths.rows[0]

    def _describe(self, path: Path) -> list[Line]:
        if self._is_whole_folder(path):
            return [Line("This whole folder", "italic")]
        return [Line(f"{path.name}{os.sep}", "bold") if os.path.isdir(path) else Line(path.name)]  # noqa: PTH112


class PasteChat(Paste):
    def __init__(self) -> None:
        super().__init__("Paste a chat")

    def contents(self) -> ComposeResult:
        yield Static("In your browser, select the whole chat and copy it. Then paste it here, as you usually paste.")


class Importing(Dialog[ImportReport | Split]):
    """Stopping keeps what has been imported so far. A page whose speakers are a guess is handed back unimported."""

    HINT = "esc stop"

    def __init__(self, library: Library, sources: Sequence[Importable]) -> None:
        super().__init__("Importing")
        self._sources = sources
        self._stop = Event()
        self._importer = Importer(library.database, cancelled=self._stop.is_set)
        self._status = Static("Reading…")

    def contents(self) -> ComposeResult:
        yield self._status

    def on_mount(self) -> None:
        self.set_interval(0.1, self._show_progress)
        self._import()

    def on_unmount(self) -> None:
        self._stop.set()

    def action_cancel(self) -> None:
        self._stop.set()

    @work(thread=True)
    def _import(self) -> None:
        if split := _guessed_split(self._sources):
            self.call_later(self._finish, [], split)
            return
        failures = []
        for source in self._sources:
            try:
                if not self._importer.report.cancelled:
                    self._importer.add(source)
            except PROBLEMS as error:
                failures.append(explanation(error))
        self.call_later(self._finish, failures)

    def _show_progress(self) -> None:
        if self._stop.is_set():
            self._status.update("Stopping…")
        elif read := self._importer.report.read:
            self._status.update(f"Read {counted(read, 'conversation')} so far…")

    def _finish(self, failures: list[str], split: Split | None = None) -> None:
        if not self.is_active:  # the palette is open above
            self.set_timer(0.1, lambda: self._finish(failures, split))
            return
        report = self._importer.report
        for failure in failures:
            self.toffee.complain(failure)
        if report.warnings:
            self.toffee.tell("\n".join(report.warnings[:_SHOWN_WARNINGS]), "warning")
        self.answer(split if split and not self._stop.is_set() else report)


def _guessed_split(sources: Sequence[Importable]) -> Split | None:
    """Only for one paste or one text file: an archive or a folder holds other chats too."""
    from parsers.reader import guessed_split

    with suppress(*PROBLEMS):  # the import will meet the same problem, and explain it
        match sources:
            case [BytesIO() as pasted]:
                return guessed_split(pasted.getvalue().decode(errors="replace"))
            case [Path() as path] if path.suffix.lower() in ("", ".txt", ".md") and path.is_file():
                return guessed_split(path)
    return None
