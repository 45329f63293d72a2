"""Read-only text of any length."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Size
from textual.strip import Strip

from toffee_app.tui.keys import key
from toffee_app.tui.widgets.line_view import LineView
from toffee_app.tui.wrapping import wrap


class Pager(LineView):
    """Takes only Text made with `plain` or `visible`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("move.scroll_down", "down,j", "Down"),
        key("move.scroll_up", "up,k", "Up"),
        key("move.scroll_home", "home,g", "First"),
        key("move.scroll_end", "end,G", "Last"),
    ]

    def __init__(self, text: Text | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.text = text or Text()
        self._lines: list[tuple[Text, int, int, int]] = []

    def show(self, text: Text) -> None:
        self.text = text
        self._measure()
        self.jump_to(0)

    def on_resize(self) -> None:
        self._measure()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        if y >= len(self._lines):
            return self.strip(Text())
        line, start, end, indent = self._lines[y]
        return self.strip(Text.assemble(" " * indent, line.divide([start, end])[1]))

    def _measure(self) -> None:
        if width := self.size.width:
            self._lines = [(line, *span) for line in self.text.split() for span in wrap(line.plain, width - 2)]
            self.virtual_size = Size(0, len(self._lines))
            self.refresh()
