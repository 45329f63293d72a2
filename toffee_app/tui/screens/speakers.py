"""A copied page whose speakers were guessed, to be put right before it is imported."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from parsers.copied.split import Message, Split
from toffee_app.errors import ToffeeError
from toffee_app.system.plural import counted
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.widgets.top_bar import TopBar

_EDGE_LINES = 3  # of those left out above, in sight at first
_LOOKS = {"user": ("You", ACCENT, f"bold {ACCENT}"), "assistant": ("AI", "cyan", "")}  # name, its colour, the text's


class SpeakersScreen(Page):
    HELP = (
        "This text does not say who spoke, so Toffee guessed. Check that your own messages are marked “You”: only "
        "they count as your wishes and decisions. Lines marked ✕, such as a sidebar or a banner, are not imported."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("speakers.accept", "enter", "Accept", "Import the chat as it is shown", show=True),
        key("speakers.flip", "f,space", "Flip", "Give this message to the other speaker", show=True),
        key("speakers.split", "s", "Split", "Start a new message at this line", show=True),
        key("speakers.join", "m", "Merge", "Make this message part of the one above", show=True),
        key("speakers.top", "t", "Top", "The chat begins at this line", show=True),
        key("speakers.bottom", "b", "Bottom", "The chat ends at this line", show=True),
        key("speakers.undo", "u,ctrl+z", "Undo", "Take back the last change", show=True),
        key("speakers.next", "right,right_square_bracket", "Next message", "Go to the next message"),
        key("speakers.previous", "left,left_square_bracket", "Previous message", "Go to the previous message"),
    ]

    def __init__(self, split: Split) -> None:
        super().__init__()
        self._splits = [split]  # the last is the present one
        self._numbers = [number for number, line in enumerate(split.lines) if line.strip()]
        self._openings: dict[int, Message] = {}  # by the first line of each that has words
        self._starts: list[int] = []
        self._rows = Rows[int](self._describe, row_height=1)

    def compose(self) -> ComposeResult:
        yield TopBar("Who said what?")
        yield Static("The speakers are a guess. Put right what is wrong; ← → go by message.", classes="notice")
        yield self._rows
        yield KeyBar()

    def on_mount(self) -> None:
        self._rows.show(self._numbers, bisect_left(self._numbers, self._split.top))
        self._redraw()
        self.call_after_refresh(self._rows.jump_to, self._rows.cursor - _EDGE_LINES)

    def action_accept(self) -> None:
        self.toffee.import_sources([[self._split.conversation()]])

    def action_flip(self) -> None:
        self._change(Split.flip, "This line is left out. Make it the top or the bottom to bring it back.")

    def action_split(self) -> None:
        self._change(Split.split, "Move to a line inside a message, where the other speaker begins.")

    def action_join(self) -> None:
        self._change(Split.join, "Move to a message that has another above it.")

    def action_top(self) -> None:
        self._change(Split.trim_top, "Move to where the chat begins, above its last line.")

    def action_bottom(self) -> None:
        self._change(Split.trim_bottom, "Move to where the chat ends, below its first line.")

    def action_undo(self) -> None:
        if len(self._splits) == 1:
            raise ToffeeError("There is nothing to undo.")
        self._splits.pop()
        self._redraw()

    def action_next(self) -> None:
        self._go_to(next((start for start in self._starts if start > self._line), self._split.bottom - 1))

    def action_previous(self) -> None:
        self._go_to(max((start for start in self._starts if start < self._line), default=self._split.top))

    @property
    def _split(self) -> Split:
        return self._splits[-1]

    @property
    def _line(self) -> int:
        return self._numbers[self._rows.cursor]

    def _go_to(self, line: int) -> None:
        self._rows.move_to(bisect_left(self._numbers, line))

    def _change(self, operation: Callable[[Split, int], Split], advice: str) -> None:
        if (changed := operation(self._split, self._line)) == self._split:
            self.toffee.tell(advice)
        else:
            self._splits.append(changed)
            self._redraw()

    def _redraw(self) -> None:
        split, numbers = self._split, self._numbers
        spoken = [message for message in split.messages if message.text.strip()]
        self._openings = {numbers[bisect_left(numbers, message.start)]: message for message in spoken}
        self._starts = list(self._openings)
        own = sum(message.speaker == "user" for message in spoken)
        set_title(self._rows, f"{counted(len(spoken), 'message')}, {own:,} of them yours")
        edges = {"above": bisect_left(numbers, split.top), "below": len(numbers) - bisect_left(numbers, split.bottom)}
        left_out = " and ".join(f"{counted(count, 'line')} {edge}" for edge, count in edges.items() if count)
        set_subtitle(self._rows, left_out and f"left out: {left_out}")
        self._rows.redraw()

    def _describe(self, number: int) -> list[Line]:
        text = self._split.lines[number]
        if not (self._starts and self._split.top <= number < self._split.bottom):
            return [Line(text, f"strike {MUTED}", "  ✕   ")]
        start = self._starts[bisect_right(self._starts, number) - 1]
        name, colour, look = _LOOKS[self._openings[start].speaker]
        return [Line(text, look, f"{name:>3} ┬ " if number == start else "    │ ", colour)]
