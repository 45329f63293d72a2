"""Breaking text into screen lines without losing its offsets."""

import re
from collections.abc import Iterator
from functools import cache

from rich.cells import get_character_cell_size

TAB = "    "

# Latin, Cyrillic and their punctuation take one cell each, so such lines need no measuring.
_NOT_ONE_CELL = re.compile("[^ -~\u00a0-\u024f\u0400-\u045f\u2010-\u2027]")
# A diff's sign, indentation, then a list's marker, a bundle's turn numbers or a narrow first column.
_LEAD = re.compile(r"[+-]?[ \t]*(?:(?:[-*•]|\d{1,3}[.)]|\[[\d,-]{1,12}\]) +|\S{1,7} {2,8})?")
# Chinese and Japanese break between any two characters, but keep punctuation with its words.
_UNSPACED = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_CLOSERS = frozenset("、。，．：；！？）］」』】》ー,.:;!?)]")
_OPENERS = frozenset("（［「『【《([")


def wrap(text: str, width: int, hanging: bool = True) -> Iterator[tuple[int, int, int]]:
    """The start, end and indent of each screen line. With `hanging`, a broken line goes on under its first word."""
    width = max(width, len(TAB))
    start = 0
    for line in text.split("\n"):
        stop, indent = start + len(line), 0
        narrow = "\t" not in line and (line.isascii() or not _NOT_ONE_CELL.search(line))
        while (full := start + width - indent if narrow else _filled(text, start, stop, width - indent)) < stop:
            least = start + (full - start) // 4
            end = text.rfind(" ", least, full + 1) if narrow else _last_break(text, least, full)
            end = end if end > start else full
            yield start, end, indent
            start = end + (text[end] == " ")
            if hanging and not indent and (lead := _LEAD.match(line)):
                indent = min(len(lead[0].replace("\t", TAB)), width // 2, width - len(TAB))
        yield start, stop, indent
        start = stop + 1


@cache
def _cells(character: str) -> int:
    return len(TAB) if character == "\t" else get_character_cell_size(character)


def _filled(text: str, start: int, stop: int, width: int) -> int:
    for place in range(start, stop):
        width -= _cells(text[place])
        if width < 0:
            return place
    return stop


def _last_break(text: str, least: int, most: int) -> int:
    for place in range(most, least, -1):
        may_part = text[place] not in _CLOSERS and text[place - 1] not in _OPENERS
        if text[place] == " " or (may_part and _UNSPACED.search(text, place - 1, place + 1)):
            return place
    return -1
