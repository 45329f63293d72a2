"""Review: the choices that steer the whole hand-off, and the ways on to handing it over."""

from __future__ import annotations

import time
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
from toffee_app.tui.dialogs import Choose
from toffee_app.tui.keys import key
from toffee_app.tui.review.choices import AwaitSummary, narrowing_form, next_step_form, transcript_form, turns_as_typed
from toffee_app.tui.review.running import RunningPage
from toffee_app.tui.text import clickable, single_line
from toffee_app.tui.theme import HEADING, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.llm.models import Extractor
    from toffee_app.review.session import Review

# The footer's keys for each pane, by their actions, the most wanted first.
_LIST_KEYS = "confirm leave_out edit summary copy hand_over find undo drop write budget transcript"
_DIALOGUE_KEYS = "leave_out next_section drop add redact find copy hand_over undo summary budget transcript"


class ReviewScreen(RunningPage):
    HELP = (
        "On the left is what the hand-off states, and Toffee's guesses, which it states only if you confirm them. On "
        "the right is the conversation, which goes in too, less the dim parts: Tab to it to cut or restore a passage. "
        "Edits are saved as you make them, and “toffee pack” applies them too.\n\n"
        "● stated   ? a guess   ✓ confirmed   ◆ pinned   ! not in the chat\n"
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
        self._next_step = Static(id="next")

    def compose(self) -> ComposeResult:
        self._next_step.auto_links = False
        yield self.bar
        yield from self.panes()
        yield self._next_step
        yield self.meter
        yield KeyBar(self._footer_keys)

    def on_mount(self) -> None:
        chosen = self.toffee.settings
        self.run_engine(lambda: Packing.open(self.library, self._ids, budget=chosen.budget, target=chosen.target))

    def action_copy(self) -> None:
        self.toffee.copy(self.handoff(), self.library)

    def action_hand_over(self) -> None:
        from toffee_app.tui.screens.hand_over import HandOverScreen

        self.app.clear_notifications()  # they would cover the text
        self.app.push_screen(HandOverScreen(self.packing, self.handoff()), lambda _: self.refit_afresh())

    def action_budget(self) -> None:
        self.ask(budget_form(self.packing), lambda handoff: self.take(handoff, afresh=True))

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
                self.take(self.packing.change(**changes), afresh=True)

        self.ask(narrowing_form(self.packing), change)

    def action_transcript(self) -> None:
        def attach(path: Path | None) -> None:
            if path:
                self.packing.save_transcript(path)
                self.toffee.tell(f"Attach {path} beside the hand-off. It follows your edits.", lasting=True)
            self.transcript_file = path
            self.take(self.packing.change(transcript=path.name if path else ""))

        def chosen(answer: tuple[Path | None]) -> None:
            if (path := answer[0]) and path != self.transcript_file:
                self.if_writable(path, lambda: attach(path))
            else:
                attach(path)

        # Not from the title: the hand-off prints this name, and the title's words may yet be dropped.
        offered = self.transcript_file or time.strftime("transcript-%Y-%m-%d-%H%M.md")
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
            self.asking = model
            self.run_engine(lambda: self.packing_with(model=model))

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
        if self.meter.handoff is None or isinstance(self.focused, Input):
            return {}
        if self.focused is self.source.transcript:
            return dict.fromkeys(_DIALOGUE_KEYS.split(), "") | {"leave_out": "Cut or keep", "next_section": "Next cut"}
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
            packing = self.packing_with(model=None) if self.packing.choices.model else copy(self.packing)
            packing.review = copy(packing.review)  # the screen goes on reading the old one meanwhile
            change(packing.review)
            return packing

        self.run_engine(work, from_top=True)

    def show_choices(self, handoff: Handoff) -> None:
        choices, secrets = self.packing.choices, len(self.review.redactions)
        notes = [
            choices.turns and f"turns {turns_as_typed(choices.turns)}",
            choices.emphasis and f"focus: {single_line(choices.emphasis, 20)}",
            self._engine,
            self.transcript_file and "transcript",
            secrets and f"{counted(secrets, 'secret')} redacted",
        ]
        self.bar.subject = handoff.bundle.title
        self.bar.say(" · ".join(str(note) for note in notes if note))
        step = single_line(handoff.bundle.next)
        pressed = self.toffee.settings.keys.get("review.next_step", "n").partition(",")[0]
        words = clickable(step or "What do you want to do next?", "" if step else MUTED, "screen.next_step")
        self._next_step.update(Text.assemble((f"{pressed} ", HEADING), "Next: " if step else "", words), layout=False)
