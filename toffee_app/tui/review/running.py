"""Running the engine and fitting the bundle behind the screen, so that the keys stay quick."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.widgets import Input

from toffee_app.handoff.outgoing import Handoff
from toffee_app.handoff.packing import Packing
from toffee_app.tui.code import prepare_colours
from toffee_app.tui.review.cuts import Cuts
from toffee_app.tui.review.redacting import RedactingPage
from toffee_app.tui.widgets.meter import Meter
from toffee_app.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from toffee_app.llm.models import Extractor


class RunningPage(RedactingPage):
    def __init__(self) -> None:
        super().__init__()
        self.meter = Meter()
        self.bar = TopBar("Review")
        self.asking: Extractor | None = None  # the model whose reply is awaited
        self.transcript_file: Path | None = None
        self._packing: Packing | None = None
        self._is_stale = False

    def show_choices(self, handoff: Handoff) -> None:
        raise NotImplementedError

    def on_unmount(self) -> None:
        if self.asking:
            self.asking.cancel()
        if self.transcript_file and not self.is_ready:  # left before a newly hidden value had reached the file
            with self.toffee.explaining():
                self._packing = self.packing_with(model=None)
        if self._is_stale or not self.is_ready:
            self._write_transcript()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if isinstance(self.focused, Input):
            return False
        return True if self.is_ready or action == "back" else None

    @property
    def packing(self) -> Packing:
        assert self._packing, "the actions wait for the engine"
        return self._packing

    def refit(self) -> None:
        self._is_stale = True
        self.workers.cancel_group(self, "fit")
        # The edit is painted first: fitting a long conversation takes longer than a key press should.
        self.call_after_refresh(self.in_background, "fit", self.packing.handoff, self.take)

    def reread(self, at: str = "", **changes: Any) -> None:
        """Always locally: a model would be sent other text than the person agreed to."""
        if self.packing.choices.model:
            self.toffee.tell("Back to the local engine. Ask the LLM again if you want its brief.")
        self.run_engine(lambda: self.packing_with(model=None, **changes), at)

    def action_back(self) -> None:
        if self.asking:
            self.asking.cancel()
            self.workers.cancel_group(self, "read")
            self._failed("Stopped. Finished calls are cached, so asking again pays only for the rest.")
        elif self.source.transcript.has_focus:
            self.source.transcript.find("")
            self.rows.focus()
        else:
            super().action_back()

    def packing_with(self, **changes: Any) -> Packing:
        """A copy, so that work which was stopped, and ends later, changes nothing."""
        packing = copy(self.packing)
        packing.change(**changes)
        return packing

    def run_engine(self, packed: Callable[[], Packing], at: str = "", from_top: bool = False) -> None:
        """Runs the engine in the background. The keys wait meanwhile."""

        def work() -> tuple[Packing, Handoff]:
            packing = packed()
            return packing, packing.handoff()

        def done(result: tuple[Packing, Handoff]) -> None:
            self._packing, handoff = result
            self.review, self.is_ready = self._packing.review, True
            if self.asking:
                self.toffee.tell(self.asking.summary())
            if from_top or self.asking:
                self.rows.rows = []
            self.asking = None
            self.take(handoff, at=at)
            self.refresh_bindings()
            turns = [turn for draft in self.review.drafts for turn in draft.conversation.turns]
            self.call_after_refresh(self.in_background, "colours", lambda: prepare_colours(turns), lambda _: None)

        self.is_ready = False
        self.workers.cancel_group(self, "fit")
        self.bar.say("Reading…")
        self.refresh_bindings()
        self.in_background("read", work, done, self._failed)

    def take(self, handoff: Handoff, afresh: bool = False, at: str = "") -> None:
        if not self.is_ready:
            return
        self.workers.cancel_group(self, "fit")
        self._is_stale = False
        self.meter.show(handoff)
        self.outline.take(self.review, handoff.bundle, afresh)
        self.source.take(self.review, Cuts(self.review, handoff.bundle))
        self.rebuild(at)
        self.show_choices(handoff)
        self._write_transcript()

    def refit_afresh(self) -> None:
        self._is_stale = True
        self.in_background("fit", self.packing.handoff, lambda handoff: self.take(handoff, afresh=True))

    def handoff(self) -> Handoff:
        """Never one from before the latest edit."""
        if self._is_stale or self.meter.handoff is None:
            self.take(handoff := self.packing.handoff())
            return handoff
        return self.meter.handoff

    def _failed(self, message: str) -> None:
        self.toffee.complain(f"{message}\nThese are still the earlier items." if self.asking else message)
        self.asking = None
        if self._packing:
            self.is_ready = True
            self.refresh_bindings()
            self.refit_afresh()
        elif self.is_active:
            self.app.pop_screen()

    def _write_transcript(self) -> None:
        """After every edit, or the file would hold what has been dropped since."""
        if self.transcript_file:
            with self.toffee.explaining():
                self.packing.save_transcript(self.transcript_file)
