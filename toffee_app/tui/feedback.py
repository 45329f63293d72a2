"""Rating a bundle, and seeing or resetting what ratings and edits have taught the ranking."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from bundles.model import Bundle, Kind
from toffee_app.review import feedback
from toffee_app.system.plural import counted
from toffee_app.tui.dialogs import Choose, Confirm, Dialog
from toffee_app.tui.page import Page
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.wording import HEADINGS

_BAR_AT_NEUTRAL = 14


def rate(page: Page, bundle: Bundle) -> None:
    def record(understood: bool, missing: tuple[Kind, ...] = ()) -> None:
        feedback.rate(bundle, understood, missing)
        page.toffee.tell("Noted, on this machine only. Ranking, in the palette, shows what Toffee has learned.")

    def answered(outcome: str) -> None:
        lacked: dict[tuple[Kind, ...], tuple[str, str]] = {(): ("Hard to say", "")}
        lacked |= {(kind,): (heading, "") for kind, heading in HEADINGS.items()}
        if outcome == "understood":
            record(True)
        elif outcome == "wrong":
            feedback.rate(bundle, understood=False, wrong=True)
            page.toffee.tell("Noted. Check can show the line that misleads; edit or dismiss it in the review.")
        else:
            page.ask(Choose("What did it lack most?", lacked), lambda missing: record(False, missing))

    options = {
        "understood": ("Yes", "it carried on as if it had been there"),
        "lacking": ("No", "something was missing"),
        "wrong": ("No", "it said something wrong"),
    }
    page.ask(Choose("Did the next chat understand?", options), answered)


class Weights(Dialog[None]):
    HINT = "r reset · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "reset"), Binding("q,w,enter", "cancel")]

    def __init__(self) -> None:
        super().__init__("What ranking has learned from you")

    def contents(self) -> ComposeResult:
        yield Static(id="weights")

    def on_mount(self) -> None:
        with self.toffee.explaining():
            self._show(feedback.learned())

    def action_reset(self) -> None:
        def reset(agreed: bool | None) -> None:
            with self.toffee.explaining():
                if agreed:
                    feedback.reset()
                    self._show(feedback.learned())

        question = "Ratings are forgotten. Your edits still apply to their own conversations."
        self.app.push_screen(Confirm("Reset the ranking?", question, "Reset"), reset)

    def _show(self, learned: feedback.Learned) -> None:
        text = Text()
        for kind, heading in HEADINGS.items():
            weight = learned.weights[kind]
            look = MUTED if weight == 1 else ACCENT
            text += Text.assemble(f"{heading:19}×{weight:.2f}  ", ("━" * round(weight * _BAR_AT_NEUTRAL), look), "\n")
        sources = f"{counted(learned.ratings, 'rating')} and {counted(learned.edits, 'review edit')}"
        text.append(f"\nFrom {sources}. A heavier kind goes into the budget sooner, from the next review on.", MUTED)
        self.query_one("#weights", Static).update(text)
