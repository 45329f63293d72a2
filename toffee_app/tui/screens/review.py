"""Review: runs the engine, keeps the bundle and its meter up to date, and leads on to handing over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Input, Static

from toffee_app.errors import ToffeeError
from toffee_app.handoff.export_paths import dropped_paths
from toffee_app.handoff.outgoing import Handoff
from toffee_app.handoff.packing import Packing
from toffee_app.system.plural import counted
from toffee_app.tui.budget import budget_form
from toffee_app.tui.code import prepare_colours
from toffee_app.tui.dialogs import Choose
from toffee_app.tui.keys import key
from toffee_app.tui.review.choices import AwaitSummary, narrowing_form, next_step_form, transcript_form, turns_as_typed
from toffee_app.tui.review.cuts import Cuts
from toffee_app.tui.review.redacting import RedactingPage
from toffee_app.tui.text import clickable, single_line
from toffee_app.tui.theme import HEADING, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.meter import Meter
from toffee_app.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.llm.models import Extractor
    from toffee_app.review.session import Review

# The footer's keys for each pane, by their actions, the most wanted first.
_LIST_KEYS = "confirm leave_out edit summary copy hand_over find undo drop write budget transcript"
_DIALOGUE_KEYS = "leave_out drop add redact find copy hand_over undo summary budget transcript"


class ReviewScreen(RedactingPage):
    HELP = (
        "On the left is what the hand-off states, and Toffee's guesses, which it states only if you confirm them. On "
        "the right is the conversation, which goes in too, less the dim parts: Tab to it to cut or restore a passage. "
        "Edits are saved as you make them, and “toffee pack” applies them too.\n\n"
        "● stated   ? a guess   ✓ confirmed   ◆ pinned   ! not found in the chat\n"
        "◐ outline only   ○ left out   – dismissed   ✕ dropped   ↳ replaced"
    )
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.copy", "c", "Copy", "Copy the hand-off now"),
        key("review.hand_over", "h", "Hand over", "Choose the target, see the exact text, save or check"),
        key("review.next_step", "n", "Next step", "Say what you want to do next"),
        key("review.summary", "s", "Ask old chat", "Copy a request for a summary, and paste its answer back"),
        key("review.transcript", "T", "Transcript", "Write the whole redacted chat to a file, to attach"),
        key("review.narrow", "f", "Focus", "Favour a subject, or pack only some turns"),
        key("review.budget", "b", "Budget", "Change the token budget"),
        key("review.llm", "L", "LLM", "Have an LLM write the brief, or go back to the local engine"),
        key("review.remember", "m", "Remember", "Keep what lasts in a project's memory"),
    ]

    def __init__(self, conversation_ids: Sequence[str]) -> None:
        super().__init__()
        self._ids = conversation_ids
        self._meter = Meter()
        self._bar = TopBar("Review")
        self._next_step = Static(id="next")
        self._packing: Packing | None = None
        self._asking: Extractor | None = None
        self._transcript: Path | None = None
        self._is_stale = False

    def compose(self) -> ComposeResult:
        self._next_step.auto_links = False
        yield self._bar
        yield from self.panes()
        yield self._next_step
        yield self._meter
        yield KeyBar(self._footer_keys)

    def on_mount(self) -> None:
        chosen = self.toffee.settings
        self._read(lambda: Packing.open(self.library, self._ids, budget=chosen.budget, target=chosen.target))

    def on_unmount(self) -> None:
        if self._asking:
            self._asking.cancel()
        if self._is_stale:
            self._write_transcript()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if isinstance(self.focused, Input):
            return False
        return True if self.is_ready or action == "back" else None

    def refit(self) -> None:
        self._is_stale = True
        self.workers.cancel_group(self, "fit")
        # The edit is painted first: fitting a long conversation takes longer than a key press should.
        self.call_after_refresh(self.in_background, "fit", self.packing.handoff, self._fitted)

    def reread(self, at: str = "", **changes: Any) -> None:
        """Always locally: a model would be sent other text than the person agreed to."""
        if self.packing.choices.model:
            self.toffee.tell("Back to the local engine. Ask the LLM again if you want its brief.")
        self._read(lambda: self._changed_packing(model=None, **changes), at)

    @property
    def packing(self) -> Packing:
        assert self._packing, "the actions wait for the engine"
        return self._packing

    def action_back(self) -> None:
        if self._asking:
            self._asking.cancel()
            self.workers.cancel_group(self, "read")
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

    def action_next_step(self) -> None:
        def change(text: str) -> None:
            if text != self.review.next_step:
                self.review.set_next_step(text)
                self.changed()

        self.ask(next_step_form(self.review.next_step), change)

    def action_narrow(self) -> None:
        def change(changes: dict[str, Any]) -> None:
            if "turns" in changes:
                self.reread(**changes)
            else:
                self._fitted(self.packing.change(**changes), afresh=True)

        self.ask(narrowing_form(self.packing), change)

    def action_transcript(self) -> None:
        def attach(path: Path | None) -> None:
            if path:
                self.packing.save_transcript(path)
                self.toffee.tell(f"Attach {path} beside the hand-off. It follows your edits.", lasting=True)
            self._transcript = path
            self._fitted(self.packing.change(transcript=path.name if path else ""))

        def chosen(answer: tuple[Path | None]) -> None:
            if (path := answer[0]) and path != self._transcript:
                self.if_writable(path, lambda: attach(path))
            else:
                attach(path)

        offered = self._transcript or f"{Path(self._handoff().file_name).stem}-transcript.md"
        self.ask(transcript_form(str(offered)), chosen)

    def action_summary(self) -> None:
        from pipeline.summary.request import request
        from toffee_app.handoff import clipboard

        if len(self.review.drafts) > 1:
            raise ToffeeError("A summary belongs to one conversation, not to several.")
        clipboard.copy(request())
        self.ask(AwaitSummary(self._engine == "summary"), self._take_summary)

    def on_paste(self, event: events.Paste) -> None:
        """Pasted text may be this chat's summary, or another chat."""
        if not self.is_ready or len(self.review.drafts) > 1 or dropped_paths(event.text):
            return
        event.stop()
        takers = {
            self._take_summary: ("This chat's summary", "to check and complete"),
            self.toffee.take_paste: ("Another chat", "to import"),
        }
        self.ask(Choose("What did you paste?", takers), lambda take: take(event.text))

    def undo_edit(self) -> None:
        if self.review.edits and self.review.edits[-1].action == "summary":
            self._change_summary(lambda review: review.undo())
        else:
            super().undo_edit()

    def action_llm(self) -> None:
        from toffee_app.tui.consent import with_consent

        def ask(model: Extractor) -> None:
            self._asking = model
            self._read(lambda: self._changed_packing(model=model))

        if self.packing.choices.model:
            self.reread()
        else:
            drafts = self.review.drafts
            turns = drafts[0].turns if len(drafts) == 1 else None
            with_consent(
                self, lambda model: model.plan([self.review.outgoing(d.source.id) for d in drafts], turns), ask
            )

    def action_remember(self) -> None:
        from toffee_app.tui.screens.memory_dialogs import remember_review

        remember_review(self, self.review)

    @property
    def _engine(self) -> str:
        return model.name if (model := self.review.drafts[0].model) else ""

    def _footer_keys(self) -> dict[str, str]:
        if self.focused is self.source.transcript:
            return dict.fromkeys(_DIALOGUE_KEYS.split(), "") | {"leave_out": "Cut or keep"}
        return dict.fromkeys(_LIST_KEYS.split(), "")

    def _take_summary(self, text: str) -> None:
        if paths := dropped_paths(text):
            from pipeline.summary.engine import Summary

            with paths[0].open("rb") as file:
                text = Summary.read(file).text
        lines = text.replace("\r\n", "\n").replace("\r", "\n")  # as terminals paste
        self._change_summary(lambda review: review.set_summary(lines))

    def _change_summary(self, change: Callable[[Review], object]) -> None:
        """The review runs its engine again, which must not be a model."""

        def work() -> Packing:
            packing = self._changed_packing(model=None) if self.packing.choices.model else copy(self.packing)
            packing.review = copy(packing.review)  # the screen goes on reading the old one meanwhile
            change(packing.review)
            return packing

        self._read(work, from_top=True)

    def _changed_packing(self, **changes: Any) -> Packing:
        """A copy, so that work which was stopped, and ends later, changes nothing."""
        packing = copy(self.packing)
        packing.change(**changes)
        return packing

    def _read(self, packed: Callable[[], Packing], at: str = "", from_top: bool = False) -> None:
        """Runs the engine in the background. The keys wait meanwhile."""

        def work() -> tuple[Packing, Handoff]:
            packing = packed()
            return packing, packing.handoff()

        def done(result: tuple[Packing, Handoff]) -> None:
            self._packing, handoff = result
            self.review, self.is_ready = self._packing.review, True
            if self._asking:
                self.toffee.tell(self._asking.summary())
            if from_top or self._asking:
                self.rows.rows = []
            self._asking = None
            self._fitted(handoff, at=at)
            self.refresh_bindings()
            turns = [turn for draft in self.review.drafts for turn in draft.conversation.turns]
            self.call_after_refresh(self.in_background, "colours", lambda: prepare_colours(turns), lambda _: None)

        self.is_ready = False
        self.workers.cancel_group(self, "fit")
        self._bar.say("Reading…")
        self.refresh_bindings()
        self.in_background("read", work, done, self._failed)

    def _failed(self, message: str) -> None:
        self.toffee.complain(f"{message}\nThese are still the earlier items." if self._asking else message)
        self._asking = None
        if self._packing:
            self.is_ready = True
            self.refresh_bindings()
            self._refitted_afresh()
        elif self.is_active:
            self.app.pop_screen()

    def _fitted(self, handoff: Handoff, afresh: bool = False, at: str = "") -> None:
        if not self.is_ready:
            return
        self.workers.cancel_group(self, "fit")
        self._is_stale = False
        self._meter.show(handoff)
        self.outline.take(self.review, handoff.bundle, afresh)
        self.source.take(self.review, Cuts(self.review, handoff.bundle))
        self.rebuild(at)
        self._show_choices(handoff)
        self._write_transcript()

    def _show_choices(self, handoff: Handoff) -> None:
        choices, secrets = self.packing.choices, len(self.review.redactions)
        notes = [
            choices.turns and f"turns {turns_as_typed(choices.turns)}",
            choices.emphasis and f"focus: {single_line(choices.emphasis, 20)}",
            self._engine,
            self._transcript and "transcript",
            secrets and f"{counted(secrets, 'secret')} redacted",
        ]
        self._bar.subject = handoff.bundle.title
        self._bar.say(" · ".join(str(note) for note in notes if note))
        step = single_line(handoff.bundle.next)
        pressed = self.toffee.settings.keys.get("review.next_step", "n").partition(",")[0]
        words = clickable(step or "What do you want to do next?", "" if step else MUTED, "screen.next_step")
        self._next_step.update(Text.assemble((f"{pressed} ", HEADING), "Next: " if step else "", words), layout=False)

    def _write_transcript(self) -> None:
        """After every edit, or the file would hold what has been dropped since."""
        if self._transcript:
            with self.toffee.explaining():
                self.packing.save_transcript(self._transcript)

    def _refitted_afresh(self) -> None:
        self._is_stale = True
        self.in_background("fit", self.packing.handoff, lambda handoff: self._fitted(handoff, afresh=True))

    def _handoff(self) -> Handoff:
        """Never one from before the latest edit."""
        if self._is_stale or self._meter.handoff is None:
            self._fitted(handoff := self.packing.handoff())
            return handoff
        return self._meter.handoff
