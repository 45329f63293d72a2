"""Tokens against the budget, the reduction and entity coverage, in one line."""

from rich.text import Text
from textual.widget import Widget

from toffee_app.handoff import Handoff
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
        saved = 1 - measures.tokens_out / max(1, measures.tokens_in)
        figures = Text.assemble(
            (f" {measures.tokens_out:,}", "bold"),
            (f" / {budget:,} tokens   " if budget else " tokens   ", MUTED),
            (f"{min(abs(saved), 0.99) if saved > 0 else -saved:.0%}", "bold"),
            (f" {'smaller' if saved >= 0 else 'larger'}", MUTED),
            (f" than {measures.tokens_in:,}   ", MUTED),
            (f"{measures.entity_coverage:.0%}", "bold"),
            (" of key names", MUTED),
        )
        length = max(_SHORTEST_BAR, min(_LONGEST_BAR, self.size.width - figures.cell_len))
        full = min(length, round(length * measures.tokens_out / (budget or measures.tokens_out or 1)))
        return Text.assemble(("━" * full, ACCENT), ("─" * (length - full), MUTED), figures, no_wrap=True)
