"""The base of the widgets that draw only the lines on screen."""

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.cache import LRUCache
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip

from toffee_app.tui.wrapping import TAB


class LineView(ScrollView, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._ground = Style()
        self._strips: LRUCache[object, Strip] = LRUCache(400)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._ground = self.rich_style  # slow to work out, so not once a line
        return super().render_lines(crop)

    def strip(self, text: Text, style: Style | None = None) -> Strip:
        """One whole line. Most lines are the same after a key as before it, and are not styled again."""
        width, style = self.size.width, style or self._ground
        key = (text.plain, text.style, tuple(text.spans), width, style)
        if (strip := self._strips.get(key)) is None:
            console = self.app.console
            base = style + console.get_style(text.style)
            pieces = (Segment(piece.text.replace("\t", TAB), base + piece.style) for piece in text.render(console))
            padding = Style(bgcolor=style.bgcolor, reverse=style.reverse)
            strip = self._strips[key] = Strip(pieces).adjust_cell_length(width, padding)
        return strip

    def jump_to(self, y: int) -> None:
        self.scroll_to(y=max(0, y), animate=False, immediate=True, force=True)
