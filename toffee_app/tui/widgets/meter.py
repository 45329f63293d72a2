"""Tokens against the budget, the reduction and entity coverage, in one line."""

from rich.text import Text
from textual.widget import Widget

from toffee_app.handoff.outgoing import Handoff
from toffee_app.tui.theme import ACCENT, MUTED

_SHORTEST_BAR, _LONGEST_BAR = 6, 32


class Meter(Widget):
    ALLOW_SELECT = False
    handoff: Handoff | None = None

    def show(self, handoff: Handoff) -> None:
        self.handoff = handoff
        self.refresh()

    def render(self) -> Text:
        if self.handoff is None:
            return Text()
        measures, budget = self.handoff.measures, self.handoff.bundle.budget
        saved = min(1 - measures.tokens_out / max(1, measures.tokens_in), 0.99)
        # A short chat is outweighed by the bundle's own header.
        size = (
            (f"{saved:.0%}", f" smaller than {measures.tokens_in:,}") if saved > 0 else ("", "no shorter than the chat")
        )
        figures = Text.assemble(
            (f" {measures.tokens_out:,}", "bold"),
            (f" / {budget:,} tokens   " if budget else " tokens   ", MUTED),
            (size[0], "bold"),
            (f"{size[1]}   ", MUTED),
            (f"{measures.entity_coverage:.0%}", "bold"),
            (" of key names", MUTED),
        )
        length = max(_SHORTEST_BAR, min(_LONGEST_BAR, self.size.width - figures.cell_len))
        full = min(length, round(length * measures.tokens_out / (budget or measures.tokens_out or 1)))
        return Text.assemble(("━" * full, ACCENT), ("─" * (length - full), MUTED), figures, no_wrap=True)
