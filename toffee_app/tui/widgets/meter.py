"""The hand-off's size against the chat's, the prompts that it keeps whole and the work that it lacks."""

from rich.text import Text
from textual.widget import Widget

from toffee_app.handoff.outgoing import Handoff
from toffee_app.tui.theme import ACCENT, BAD, MUTED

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
        figures = self.handoff.figures
        text = Text.assemble((f" {figures.tokens_out:,}", "bold"), (f" tokens from {figures.tokens_in:,}", MUTED))
        if figures.prompts:
            whole = f"{figures.prompts_whole:,} of {figures.prompts:,}"
            text += Text.assemble("   ", (whole, "bold"), (" prompts whole", MUTED))
        if left_out := len(figures.work_left_out):
            text += Text.assemble("   ", (f"work left out: {left_out}", BAD))
        length = max(_SHORTEST_BAR, min(_LONGEST_BAR, self.size.width - text.cell_len))
        full = min(length, round(length * figures.tokens_out / (figures.tokens_in or 1)))
        return Text.assemble(("━" * full, ACCENT), ("─" * (length - full), MUTED), text, no_wrap=True)
