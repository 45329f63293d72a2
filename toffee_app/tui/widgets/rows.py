"""A list that draws only the rows on screen, so that its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, ClassVar, Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from toffee_app.tui.keys import key
from toffee_app.tui.text import single_line
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.widgets.line_view import LineView
from toffee_app.tui.wrapping import wrap

Row = TypeVar("Row")


@lru_cache(maxsize=4096)
def _broken(text: str, width: int, tail_width: int, limit: int) -> list[str]:
    """The first line leaves room for the tail, and the last holds all that is left."""
    text = single_line(text, len(text))
    pieces: list[str] = []
    while text and len(pieces) < limit - 1:
        _, end, _ = next(wrap(text, width if pieces else width - tail_width, hanging=False))
        pieces.append(text[:end])
        text = text[end:].lstrip()
    return [*pieces, text] if text or not pieces else pieces


@dataclass(slots=True)
class Line:
    """Part of a row: `lead` hangs on the left, `tail` stands on the right, and the text takes up to `limit` lines."""

    text: str = ""
    style: str = ""
    lead: str = ""
    lead_style: str = MUTED
    tail: str = ""
    limit: int = 1
    is_heading: bool = False  # stands above its row, outside the cursor

    def pieces(self, width: int) -> list[str]:
        room = max(4, width - cell_len(self.lead))
        return _broken(self.text[: room * (self.limit + 2)], room, cell_len(self.tail) + bool(self.tail), self.limit)

    def drawn(self, width: int) -> list[Text]:
        lines = []
        for number, piece in enumerate(self.pieces(width)):
            lead = " " * cell_len(self.lead) if number else self.lead
            line = Text.assemble((lead, self.lead_style), (piece, self.style))
            tail = f" {self.tail}" if self.tail and not number else ""
            line.truncate(max(1, width - cell_len(tail)), overflow="ellipsis", pad=bool(tail))
            lines.append(line.append(tail, MUTED))
        return lines


class Rows(LineView, Generic[Row]):
    """`describe` gives a row's lines. With `row_height`, rows are not even measured until they are drawn."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("move.down", "down,j", "Down"),
        key("move.up", "up,k", "Up"),
        key("move.page_down", "pagedown", "Page down"),
        key("move.page_up", "pageup", "Page up"),
        key("move.first", "home,g", "First"),
        key("move.last", "end,G", "Last"),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows[Any]"

        @property
        def control(self) -> "Rows[Any]":
            return self.rows

    class Clicked(Message):
        """The row under the cursor was clicked."""

    def __init__(
        self, describe: Callable[[Row], list[Line]], *, row_height: int = 0, empty: str = "", id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row] = []
        self.cursor = 0
        self.empty = empty
        self._describe = describe
        self._row_height = row_height
        self._tops: Sequence[int] = [0]  # each row's first line, then the total
        self._drawn: dict[int, list[tuple[Text, bool]]] = {}  # each line, and whether the cursor covers it

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[Row], cursor: int = 0) -> None:
        self.rows = rows
        self._measure()
        self.refresh()
        self.move_to(cursor)

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def move_to(self, index: int) -> None:
        left, self.cursor = self.cursor, max(0, min(index, len(self.rows) - 1))
        self._reveal()
        for row in (left, self.cursor):
            if row < len(self.rows):
                self.refresh_lines(self._tops[row], self._tops[row + 1] - self._tops[row])
        self.post_message(self.Moved(self))

    def move_to_top(self, index: int) -> None:
        """So that what follows the row is in sight."""
        self.move_to(index)
        self.jump_to(self._tops[self.cursor])

    def action_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_up(self) -> None:
        self.move_to(self.cursor - 1)

    def action_page_down(self) -> None:
        self.move_to(max(self.cursor + 1, self._row_at(self._tops[self.cursor] + self.size.height)))

    def action_page_up(self) -> None:
        self.move_to(self._row_at(self._tops[self.cursor] - self.size.height))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.rows))

    def on_resize(self) -> None:
        self._measure()
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or (index := self._row_at(offset.y + self.scroll_offset.y)) >= len(self.rows):
            return
        if index == self.cursor:
            self.post_message(self.Clicked())
        else:
            self.move_to(index)

    def render_line(self, y: int) -> Strip:
        if not self.rows:
            note = Line(self.empty, MUTED, lead=" ", limit=8).drawn(self._text_width)
            return self.strip(note[y] if y < len(note) else Text())
        y += self.scroll_offset.y
        if (index := self._row_at(y)) >= len(self.rows):
            return self.strip(Text())
        if index not in self._drawn:
            self._drawn[index] = [
                (text, bool(text) and not line.is_heading)
                for line in self._describe(self.rows[index])
                for text in line.drawn(self._text_width)
            ]
        lines, number = self._drawn[index], y - self._tops[index]
        text, is_covered = lines[number] if number < len(lines) else (Text(), False)
        if index != self.cursor or not is_covered:
            return self.strip(Text.assemble(" ", text))
        bar = ("▌", ACCENT if self.has_focus else MUTED)
        return self.strip(Text.assemble(bar, text), self.get_component_rich_style("rows--cursor"))

    @property
    def _text_width(self) -> int:
        return max(10, self.size.width - 3)  # the cursor's bar, a space and the scrollbar

    def _row_at(self, y: int) -> int:
        return max(0, bisect_right(self._tops, y) - 1)

    def _measure(self) -> None:
        self._drawn.clear()
        if self._row_height:
            self._tops = range(0, (len(self.rows) + 1) * self._row_height, self._row_height)
        else:
            width = self._text_width
            heights = (sum(len(line.pieces(width)) for line in self._describe(row)) for row in self.rows)
            self._tops = [0, *accumulate(heights)]
        self.virtual_size = Size(0, self._tops[-1])

    def _reveal(self) -> None:
        if not self.rows or not self.size.height:
            return
        # A line of what comes next stays in sight on either side.
        top, bottom = self._tops[self.cursor] - 1, self._tops[self.cursor + 1] + 1
        place = min(top, max(self.scroll_offset.y, bottom - self.size.height))
        self.jump_to(place)
