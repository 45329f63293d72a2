"""A conversation, with passages highlighted and a cursor that moves a sentence at a time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar, Literal, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Offset, Size
from textual.message import Message
from textual.strip import Strip

from bundles.model import Passage
from parsers.model import Conversation, Turn
from toffee_app.review.attention import REDACTION
from toffee_app.review.passages import Passages
from toffee_app.tui.code import BlockColours
from toffee_app.tui.keys import key
from toffee_app.tui.text import plain, single_line
from toffee_app.tui.theme import ACCENT, BAD, GOOD, MUTED
from toffee_app.tui.widgets.line_view import LineView
from toffee_app.tui.wrapping import wrap

_SPEAKERS = {"user": ("You", ACCENT), "assistant": ("AI", "cyan"), "attachment": ("Attachment", MUTED)}
_EMPHASIS = re.compile(r"\*\*[^*]+\*\*|^#{1,6} .*")
_GAP, _HEADER = -2, -1
_CONTEXT_LINES = 3
_GUTTER = 2
_TOP = Passage(0, 0, 0)


Fate = Literal["kept", "pinned", "cut", "dropped"]
_MARGINS = {"kept": ("│", GOOD), "pinned": ("◆", ACCENT), "dropped": ("✕", BAD), "cut": (" ", "")}


class Shade(NamedTuple):
    """What becomes of characters start:end of a turn. A later shade lies over an earlier one."""

    start: int
    end: int
    fate: Fate


class _Line(NamedTuple):
    turn: int
    start: int  # or _GAP or _HEADER, which sort before the turn's text
    end: int
    indent: int = 0


class Transcript(LineView):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"transcript--{part}" for part in ("passage", "selection", "match", "found", "cut")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key("move.down", "down,j", "Down"),
        key("move.up", "up,k", "Up"),
        key("move.extend_down", "shift+down,J", "Select more"),
        key("move.extend_up", "shift+up,K", "Select less"),
        key("find.next_match", "n", "Next match"),
        key("find.previous_match", "N", "Previous match"),
        key("move.scroll_home", "home,g", "First"),
        key("move.scroll_end", "end,G", "Last"),
    ]

    class Moved(Message):
        """The cursor or the matches have changed."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.conversation: Conversation | None = None
        self.passages: Sequence[Passage] = ()
        self.matches: list[Passage] = []
        self._shades: Callable[[int], list[Shade]] | None = None
        self._sought = ""
        self._match = 0
        self._turns: dict[int, Turn] = {}
        self._code: dict[int, list[BlockColours]] = {}
        self._stops = Passages([])
        self._lines: list[_Line] = []
        self._wrapped_at = 0
        self._shown = _TOP  # the passage that the view was scrolled to
        self._cursor: Passage | None = None
        self._anchor: Passage | None = None  # where the selection began

    @property
    def selection(self) -> Passage | None:
        if self._cursor is None or self._anchor is None:
            return None
        ends = (self._cursor, self._anchor)
        return Passage(self._cursor.turn, min(end.start for end in ends), max(end.end for end in ends))

    def show(self, conversation: Conversation | None, passages: Sequence[Passage] = ()) -> None:
        """Scrolls to the first passage."""
        if conversation is not self.conversation:
            turns = conversation.turns if conversation else []
            self.conversation, self._turns, self._code = conversation, {turn.index: turn for turn in turns}, {}
            self._stops, self._wrapped_at = Passages(turns), 0
            self._cursor = self._anchor = self._shades = None
            self.find("")
            self._measure()
        elif self.has_focus or list(passages) == list(self.passages):
            if list(passages) != list(self.passages):
                self.passages = passages
                self.refresh()
            return
        self.passages = passages
        self._shown = passages[0] if passages else _TOP
        self._cursor = self._anchor = None
        self._scroll_to_passage()
        self.refresh()

    def turn_to_next_passage(self) -> None:
        """The first passage in the next turn that is cited, and round again after the last."""
        if self.passages:
            self._shown = next((each for each in self.passages if each.turn > self._shown.turn), self.passages[0])
            self._scroll_to_passage()

    def shade(self, shades_of_turn: Callable[[int], list[Shade]]) -> None:
        self._shades = cache(shades_of_turn)
        self.refresh()

    def fate_at(self, turn: int, offset: int) -> Fate:
        shades = self._shades(turn) if self._shades else []
        return next((shade.fate for shade in reversed(shades) if shade.start <= offset < shade.end), "kept")

    def step_to_cut(self, direction: int) -> None:
        """To where the next or the previous run of cut passages begins."""

        def is_cut(stop: Passage | None) -> bool:
            return stop is not None and self.fate_at(stop.turn, stop.start) == "cut"

        stop = self._cursor
        while stop := stop and self._stops.beside(stop, direction):
            if is_cut(stop) and not is_cut(self._stops.beside(stop, -1)):
                self._go_to(stop)
                return

    @property
    def match_text(self) -> str:
        match = self.matches[self._match] if self.matches else None
        return self._turns[match.turn].content[match.start : match.end] if match else ""

    @property
    def finding(self) -> str:
        """How the search stands, or nothing if there is none."""
        if self.matches:
            return f"match {self._match + 1:,} of {len(self.matches):,}"
        return "no match" if self._sought else ""

    def find(self, words: str) -> None:
        """Marks the words, whatever their case and spacing, and goes to the first match from the top of the view."""
        if (words := words.strip()) == self._sought:
            return
        pattern = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
        turns = self._turns.values() if words else ()
        self._sought = words
        self.matches = [
            Passage(turn.index, *found.span()) for turn in turns for found in pattern.finditer(turn.content)
        ]
        top = self._lines[min(self.scroll_offset.y, len(self._lines) - 1)] if self._lines else _Line(0, 0, 0)
        self._match = bisect_left(self.matches, (top.turn, top.start), key=_beginning)
        self.step_to_match(0)

    def step_to_match(self, direction: int) -> None:
        if self.matches:
            self._match = (self._match + direction) % len(self.matches)
            self._go_to(self.matches[self._match])
        self.refresh()
        self.post_message(self.Moved())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.matches) or not action.endswith("_match")

    def action_next_match(self) -> None:
        self.step_to_match(1)

    def action_previous_match(self) -> None:
        self.step_to_match(-1)

    def on_resize(self) -> None:
        self._measure()
        self._scroll_to_passage()

    def on_focus(self) -> None:
        if self._cursor is None or not self._in_view(self._cursor):
            start = next(filter(self._in_view, self.passages), None)
            self._select(self._stops.at(start.turn, start.start) if start else self._stop_at(Offset(0, 0)))

    def action_down(self) -> None:
        self._step(1)

    def action_up(self) -> None:
        self._step(-1)

    def action_extend_down(self) -> None:
        self._step(1, extend=True)

    def action_extend_up(self) -> None:
        self._step(-1, extend=True)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self._select(self._stop_at(offset), extend=event.shift)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and (offset := event.get_content_offset(self)) is not None:
            self._select(self._stop_at(offset), extend=True)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        if y >= len(self._lines) or (line := self._lines[y]).start == _GAP:
            return self.strip(Text())
        text = _header(self._turns[line.turn]) if line.start == _HEADER else self._body(line)
        return self.strip(text)

    def _body(self, line: _Line) -> Text:
        turn = self._turns[line.turn]
        if line.turn not in self._code:
            self._code[line.turn] = [BlockColours(turn.content, block) for block in turn.code_blocks]
        text = plain(turn.content[line.start : line.end])
        if block := next((each for each in self._code[line.turn] if each.start <= line.start < each.end), None):
            text.spans = block.between(line.start, line.end)
        elif turn.role in ("tool", "attachment"):
            text.stylize(MUTED)
        else:
            text.highlight_regex(_EMPHASIS, "bold")
        text.highlight_regex(REDACTION, f"bold {BAD}")
        margin = self._apply_shades(text, line)
        marks = [(passage, "transcript--passage") for passage in self.passages]
        if self.has_focus and self.selection:
            marks.append((self.selection, "transcript--selection"))
        for passage, name in marks:
            if passage.turn == line.turn and passage.start <= line.end and line.start < passage.end:
                style = self.get_component_rich_style(name)
                if name == "transcript--passage" and self._shades:
                    style = Style(bgcolor=style.bgcolor, bold=style.bold, underline=style.underline)  # cuts stay dim
                text.stylize(style, max(0, passage.start - line.start), passage.end - line.start)
                margin = margin if self._shades else ("▌", ACCENT)
        first = bisect_right(self.matches, (line.turn, line.start), key=lambda match: (match.turn, match.end))
        for number in range(first, bisect_left(self.matches, (line.turn, line.end), key=_beginning)):
            match, name = self.matches[number], "transcript--found" if number == self._match else "transcript--match"
            text.stylize(self.get_component_rich_style(name), max(0, match.start - line.start), match.end - line.start)
        return Text.assemble(margin, " " * (line.indent + 1), text)

    def _apply_shades(self, text: Text, line: _Line) -> tuple[str, str]:
        """Dims what is cut, and returns the margin's mark for the line."""
        fates: set[Fate] = set()
        for start, end, fate in self._shades(line.turn) if self._shades else ():
            if start < max(line.end, line.start + 1) and line.start < end:
                fates.add(fate)
                if fate in ("cut", "dropped"):
                    look = self.get_component_rich_style("transcript--cut") + Style(bold=False, strike=fate != "cut")
                    text.stylize(look, max(0, start - line.start), end - line.start)
        if line.start == line.end and self.fate_at(line.turn, line.end + 1) not in fates:
            fates.clear()  # a blank line is marked only within a run
        return _MARGINS[next((fate for fate in ("dropped", "pinned", "kept") if fate in fates), "cut")]

    def _go_to(self, passage: Passage) -> None:
        self._shown = passage
        if not self._in_view(passage):
            self._scroll_to_passage()
        self._select(self._stops.at(passage.turn, passage.start))

    def _measure(self) -> None:
        width = self.size.width - _GUTTER - 2
        if width <= 0 or width == self._wrapped_at:
            return
        self._wrapped_at = width
        lines = []
        for index, turn in self._turns.items():
            lines += [_Line(index, _GAP, 0), _Line(index, _HEADER, 0)]
            lines += [_Line(index, *span) for span in wrap(turn.content, width)]
        self._lines = lines[1:]
        self.virtual_size = Size(0, len(self._lines))

    def _line_of(self, turn: int, offset: int) -> int:
        return max(0, bisect_right(self._lines, (turn, offset + 1)) - 1)

    def _extent(self, passage: Passage) -> tuple[int, int]:
        return self._line_of(passage.turn, passage.start), self._line_of(passage.turn, passage.end - 1)

    def _in_view(self, passage: Passage) -> bool:
        first, last = self._extent(passage)
        return last >= self.scroll_offset.y and first < self.scroll_offset.y + self.size.height

    def _scroll_to_passage(self) -> None:
        first, last = self._extent(self._shown)
        header = bisect_left(self._lines, (self._shown.turn, _HEADER))
        # Who spoke is shown too, if the passage still fits.
        fits = last - header < self.size.height * 2 // 3
        self.jump_to(
            min(header, first - _CONTEXT_LINES) if fits else first - min(_CONTEXT_LINES, self.size.height // 4)
        )

    def _stop_at(self, offset: Offset) -> Passage | None:
        if not self._lines:
            return None
        line = self._lines[min(offset.y + self.scroll_offset.y, len(self._lines) - 1)]
        words = self._turns[line.turn].content[max(0, line.start) : line.end]
        before = set_cell_size(words, max(0, min(offset.x - _GUTTER - line.indent, cell_len(words))))
        return self._stops.at(line.turn, max(0, line.start) + len(before))

    def _select(self, stop: Passage | None, extend: bool = False) -> None:
        if stop is None or (extend and self._anchor and stop.turn != self._anchor.turn):
            return
        self._cursor = stop
        if not extend or self._anchor is None:
            self._anchor = stop
        self.refresh()
        self.post_message(self.Moved())

    def _step(self, direction: int, extend: bool = False) -> None:
        top, height = self.scroll_offset.y, self.size.height
        if self._cursor is None or not self._in_view(self._cursor):
            self._select(self._stop_at(Offset(0, 0)))
            return
        first, last = self._extent(self._cursor)
        if (last >= top + height) if direction > 0 else (first < top):
            self.jump_to(top + direction * max(1, height // 2))  # read a long block to its end first
            return
        self._select(self._stops.beside(self._cursor, direction), extend)
        first, last = self._extent(self._cursor)
        self.jump_to(min(first - 1, max(top, last + 2 - height)))


def _beginning(passage: Passage) -> tuple[int, int]:
    return passage.turn, passage.start


def _header(turn: Turn) -> Text:
    name, colour = _SPEAKERS.get(turn.role, ("Tool", MUTED))
    details = [f"turn {turn.index}", *([turn.tool.name, turn.tool.command] if turn.tool else []), *turn.files]
    return Text.assemble(
        (f"  {name}", f"bold {colour}"), (f"  {single_line(' · '.join(filter(None, details)))}", MUTED)
    )
