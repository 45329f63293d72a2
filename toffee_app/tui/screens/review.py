"""Review: runs the engine, keeps the bundle and its meter up to date, and leads on to handing over."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult

from toffee_app.handoff.outgoing import Handoff, Packing
from toffee_app.system.plural import counted
from toffee_app.tui.budget import budget_form
from toffee_app.tui.code import prepare_colours
from toffee_app.tui.keys import key
from toffee_app.tui.review.items import ItemsPage
from toffee_app.tui.review.outline import Outline
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.meter import Meter
from toffee_app.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.llm.models import Extractor


class ReviewScreen(ItemsPage):
    HELP = (
        "On the left is what the next chat will be told; on the right, where each item came from. Check the "
        "decisions above all. Edits are saved as you make them, and “toffee pack” applies them too.\n\n"
        "● in the bundle   ◆ pinned   ◐ outline only   ○ left out   ✕ dropped   ↳ replaced (pin to reinstate)"
    )
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.copy", "c", "Copy", "Copy the bundle's text now", show=True),
        key("review.hand_over", "h", "Hand over", "Choose the target, see the exact text, save or check", show=True),
        key("review.budget", "b", "Budget", "Change the token budget", show=True),
        key("review.llm", "L", "LLM", "Find the items with an LLM, or go back to the local engine", show=True),
        key("review.remember", "m", "Remember", "Keep what lasts in a project's memory", show=True),
    ]

    def __init__(self, conversation_ids: Sequence[str]) -> None:
        super().__init__()
        self._ids = conversation_ids
        self._meter = Meter()
        self._bar = TopBar("Review")
        self._packing: Packing | None = None
        self._model: Extractor | None = None  # the one that the items came from
        self._asking: Extractor | None = None
        self._is_stale = False

    def compose(self) -> ComposeResult:
        yield self._bar
        yield from self.panes()
        yield self._meter
        yield KeyBar()

    def on_mount(self) -> None:
        self._extract(None)

    def on_unmount(self) -> None:
        if self._asking:
            self._asking.cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_waiting = self._packing is None or self._asking is not None
        return None if is_waiting and action != "back" else True

    def refit(self) -> None:
        self._is_stale = True
        self.workers.cancel_group(self, "fit")
        # The edit is painted first: fitting a long conversation takes longer than a key press should.
        self.call_after_refresh(self.in_background, "fit", self.packing.handoff, self._fitted)

    @property
    def packing(self) -> Packing:
        assert self._packing, "the actions wait for the engine"
        return self._packing

    def action_back(self) -> None:
        if self._asking:
            self._asking.cancel()
            self.workers.cancel_group(self, "extract")
            self._failed("Stopped. Finished calls are cached, so asking again pays only for the rest.")
        elif self.source.transcript.has_focus:
            self.source.transcript.find("")
            self.rows.focus()
        else:
            super().action_back()

    def action_copy(self) -> None:
        self.toffee.copy(self._handoff(), self.library)

    def action_hand_over(self) -> None:
        from toffee_app.tui.screens.hand_over import HandOverScreen

        self.app.push_screen(HandOverScreen(self.packing, self._handoff()), lambda _: self._refitted_afresh())

    def action_budget(self) -> None:
        self.ask(budget_form(self.packing), lambda handoff: self._fitted(handoff, afresh=True))

    def action_llm(self) -> None:
        from toffee_app.tui.consent import with_consent

        if self._model:
            self._extract(None)
        else:
            with_consent(self, lambda model: model.plan([self.library.get(each) for each in self._ids]), self._extract)

    def action_remember(self) -> None:
        from toffee_app.tui.screens.memory_dialogs import remember_review

        remember_review(self, self.review)

    def _extract(self, model: Extractor | None) -> None:
        chosen = self._packing or self.toffee.settings

        def work() -> tuple[Packing, Handoff]:
            packing = Packing.open(self.library, self._ids, chosen.budget, chosen.target, model)
            prepare_colours(turn for draft in packing.review.drafts for turn in draft.conversation.turns)
            return packing, packing.handoff()

        self._asking = model
        self.refresh_bindings()
        self.in_background("extract", work, lambda result: self._extracted(*result, model), self._failed)

    def _extracted(self, packing: Packing, handoff: Handoff, model: Extractor | None) -> None:
        self._packing, self._model, self._asking = packing, model, None
        self.review, self.outline = packing.review, Outline(packing.review)
        self.is_ready = True
        self.rows.rows, self.rows.empty = [], "Nothing was found to carry over. Press a to add a passage."
        self._bar.subject = handoff.bundle.title
        if model:
            self.toffee.tell(model.summary())
        self._fitted(handoff)
        self._show_status()

    def _failed(self, message: str) -> None:
        self.toffee.complain(f"{message}\nThese are still the local engine's items." if self._asking else message)
        self._asking = None
        if self._packing:
            self._show_status()
        elif self.is_active:
            self.app.pop_screen()

    def _show_status(self) -> None:
        secrets = len(self.review.redactions)
        notes = [f"{counted(secrets, 'secret')} redacted" if secrets else "", self._model.name if self._model else ""]
        self._bar.say(" · ".join(filter(None, notes)))
        self.refresh_bindings()

    def _fitted(self, handoff: Handoff, afresh: bool = False) -> None:
        self.workers.cancel_group(self, "fit")
        self._is_stale = False
        self._meter.show(handoff)
        self.outline.take(handoff.bundle, afresh)
        self.rebuild()

    def _refitted_afresh(self) -> None:
        self._is_stale = True
        self.in_background("fit", self.packing.handoff, lambda handoff: self._fitted(handoff, afresh=True))

    def _handoff(self) -> Handoff:
        """Never one from before the latest edit."""
        if self._is_stale or self._meter.handoff is None:
            self._fitted(handoff := self.packing.handoff())
            return handoff
        return self._meter.handoff
