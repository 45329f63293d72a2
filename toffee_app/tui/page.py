"""What every full screen shares: going back, and slow work off the interface's thread."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from textual.screen import Screen
from textual.worker import get_current_worker

from toffee_app.system.overwriting import refuse_overwriting
from toffee_app.tui.dialogs import Confirm
from toffee_app.tui.keys import key
from toffee_app.tui.problems import PROBLEMS, explanation
from toffee_app.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.library.store import Library
    from toffee_app.tui.shell import Shell

Result = TypeVar("Result")


class Page(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [key("app.back", "escape", "Back", "Go back", show=True)]

    @property
    def toffee(self) -> Shell:
        return cast("Shell", self.app)

    @property
    def library(self) -> Library:
        return self.toffee.library

    def action_back(self) -> None:
        if self.is_active and len(self.app.screen_stack) > 2:
            self.dismiss()

    def report_progress(self, message: str) -> None:
        """From any thread."""
        self.call_later(lambda: self.query_one(TopBar).say(f"{message} · esc stops"))

    def ask(self, dialog: Screen[Result | None], then: Callable[[Result], Any]) -> None:
        """`then` gets the answer, unless the dialog was cancelled."""

        def answered(answer: Result | None) -> None:
            if answer is not None:
                with self.toffee.explaining():
                    then(answer)

        self.app.clear_notifications()  # they would cover it
        self.app.push_screen(dialog, answered)

    def if_writable(self, path: Path, then: Callable[[], Any]) -> None:
        """Asks before a file is replaced, and refuses one that was imported."""
        refuse_overwriting(path, self.toffee.imported)
        if path.exists():
            self.ask(Confirm("Replace the file?", f"{path} exists.", "Replace"), lambda _: then())
        else:
            then()

    def in_background(
        self,
        group: str,
        work: Callable[[], Result],
        then: Callable[[Result], Any],
        failed: Callable[[str], Any] | None = None,
    ) -> None:
        """`work` must touch no widget. Its result is dropped if newer work of the group has begun."""

        def run() -> None:
            worker = get_current_worker()

            def deliver(handler: Callable[[Any], Any], outcome: object) -> None:
                if not worker.is_cancelled:
                    with self.toffee.explaining():
                        handler(outcome)

            try:
                self.call_later(deliver, then, work())
            except PROBLEMS as error:
                self.call_later(deliver, failed or self.toffee.complain, explanation(error))

        self.run_worker(run, group=group, thread=True, exclusive=True)
