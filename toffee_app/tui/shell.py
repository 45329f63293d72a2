"""What a screen may ask of the app. It names no screen, so that every screen can import it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from textual.app import App

from toffee_app import settings
from toffee_app.search.background import BackgroundIndex
from toffee_app.settings import Settings
from toffee_app.tui.problems import PROBLEMS, explanation
from toffee_app.tui.text import TARGET_NAMES, visible

if TYPE_CHECKING:
    from pathlib import Path

    from textual.notifications import SeverityLevel

    from toffee_app.handoff.outgoing import Handoff
    from toffee_app.library.importing import Importable
    from toffee_app.library.store import Library

_NOTE_SECONDS, _ERROR_SECONDS = 4, 12
_MOST_MESSAGES = 3


class Shell(App[None]):
    def __init__(self, library: Library, chosen: Settings | None = None) -> None:
        super().__init__()
        self.library = library
        self.settings = chosen or Settings()
        self.index = BackgroundIndex()
        self.imported: list[Path] = []  # never to be written over
        self._told: dict[str, float] = {}  # the messages on screen, and when each goes

    def start_indexing(self) -> None:
        with self.explaining():
            self.index.start()

    def tell(self, message: str, severity: SeverityLevel = "information", *, lasting: bool = False) -> None:
        """Messages neither repeat nor pile up over the screen."""
        timeout = _NOTE_SECONDS if severity == "information" and not lasting else _ERROR_SECONDS
        now = time.monotonic()
        self._told = {told: until for told, until in self._told.items() if until > now}
        if message in self._told or len(self._told) >= _MOST_MESSAGES:
            self._told.clear()
            self.clear_notifications()
        self._told[message] = now + timeout
        self.notify(visible(message), severity=severity, timeout=timeout, markup=False)

    def complain(self, message: str) -> None:
        self.tell(message, "error")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except PROBLEMS as error:
            self.complain(explanation(error))

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.explaining():
            return await super().run_action(*arguments, **options)
        return True

    def copy(self, handoff: Handoff, history: Library | None) -> None:
        handoff.copy(history)
        target = handoff.bundle.target
        reader = "any AI" if target == "markdown" else TARGET_NAMES[target]
        place = "that file" if target == "agents" else "a new chat"
        attach = f", and attach {handoff.bundle.transcript}" if handoff.bundle.transcript else ""
        self.tell(f"Copied {handoff.figures.tokens_out:,} tokens for {reader}. Paste them into {place}{attach}.")
        if warnings := handoff.warnings:
            more = [f"…and {len(warnings) - _MOST_MESSAGES} more."] * (len(warnings) > _MOST_MESSAGES)
            self.tell("\n".join([*warnings[:_MOST_MESSAGES], *more]), "warning")

    def remember(self, **changes: Any) -> None:
        """Changes settings, for now and in their file."""
        self.settings = replace(self.settings, **changes)
        with self.explaining():
            settings.save(**changes)

    # The ways to other screens, which the app fills in.

    def take_paste(self, text: str) -> None:
        raise NotImplementedError

    def open_paths(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def import_sources(self, sources: Sequence[Importable]) -> None:
        raise NotImplementedError

    def review(self, conversation_ids: Sequence[str]) -> None:
        raise NotImplementedError

    def show_library(self, at: Sequence[str] = ()) -> None:
        raise NotImplementedError

    def action_import(self) -> None:
        raise NotImplementedError
