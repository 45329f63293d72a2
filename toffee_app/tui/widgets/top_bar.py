"""The line at the top: the app's sections, or the way to the screen that is open."""

from rich.text import Text
from textual.widget import Widget

from toffee_app.tui.text import clickable, single_line
from toffee_app.tui.theme import HEADING, MUTED

SECTIONS = ("library", "search", "memory", "bundles")


class TopBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, place: str, subject: str = "") -> None:
        super().__init__()
        self.auto_links = False
        self._place = place
        self.subject = subject
        self._status = ""

    def say(self, status: str) -> None:
        self._status = status
        self.refresh()

    def render(self) -> Text:
        bar = Text.assemble(("toffee", HEADING), "   ")
        if self._place in SECTIONS:
            for number, section in enumerate(SECTIONS, 1):
                look = "bold underline" if section == self._place else MUTED
                bar += Text.assemble((f"{number} ", MUTED), clickable(section.title(), look, f"app.{section}"), "   ")
        else:
            if len(self.app.screen_stack) > 2:
                bar += clickable("‹ esc   ", MUTED, "screen.back")
            bar += Text.assemble((self._place, "bold"), "  ", single_line(self.subject))
        status = Text(f" {single_line(self._status)}", MUTED)
        bar.truncate(max(20, self.size.width - status.cell_len), overflow="ellipsis", pad=True)
        return bar + status
