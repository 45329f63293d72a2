"""Undoes the line breaks that a terminal's width put into prose."""

import re
from unicodedata import east_asian_width

_USUAL_WIDTH = 80
_MARGIN = 5  # the indentation, and a little for a box that is narrower than the screen
_WRAPPED_LINE = re.compile(r"^..(?=\S).*[a-z,]$(?=\n {2,3}[a-z])", re.MULTILINE)
_ITEM = re.compile(r" *+(?:[-*•]|\d{1,3}[.)]) ")
_NOT_PROSE = re.compile(r"[─-╿]|[;{}]$|^ *+(?:```|#|\|)")


def width_of(screen: str) -> int:
    widths = sorted(map(len, _WRAPPED_LINE.findall(screen)))
    return max(_USUAL_WIDTH, widths[len(widths) * 9 // 10] if widths else 0)


def unwrapped(text: str, width: int) -> str:
    """Joins each line to the one above it if its first word would not have fitted there."""
    paragraphs: list[list[str]] = []
    above = ""
    for line in text.split("\n"):
        words = line.lstrip()
        indent, first_word = len(line) - len(words), words.partition(" ")[0]
        if (
            above
            and words
            and _columns(f"{above} {first_word}") > width - _MARGIN
            and _columns(above) <= width
            and (indent < 2 or _ITEM.match(paragraphs[-1][0]))
            and not (_ITEM.match(line) or _NOT_PROSE.search(above) or _NOT_PROSE.search(line))
        ):
            within_word = _columns(above[-1] + words[0]) == 4 or (
                " " not in above.strip() and len(above) > width - _MARGIN
            )
            paragraphs[-1].append(words if within_word else f" {words}")
        else:
            paragraphs.append([line])
        above = line
    return "\n".join(map("".join, paragraphs))


def _columns(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(character) in "WF") for character in text)
