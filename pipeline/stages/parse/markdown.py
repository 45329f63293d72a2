"""What part of the Markdown each line is."""

import re
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

# Only the blocks are read. Fences were taken out before, and what is indented or looks like HTML is prose here.
_PARSER = MarkdownIt("zero").enable(["table", "blockquote", "hr", "list", "heading"]).disable(["inline", "text_join"])
_MARKED = re.compile(r"^[ \t]*[-*+>#\d]|\|", re.MULTILINE)  # text with none of these is plain paragraphs


class Line(NamedTuple):
    depth: int = 0  # the lists that it stands in
    quoted: bool = False
    heading: int = 0  # its level
    is_row: bool = False
    opens: bool = False  # a table


PLAIN = Line()


def outline(text: str, start: int, end: int) -> dict[int, Line]:
    """The lines of text[start:end], by the position at which each starts."""
    source = text[start:end].replace("\r", " ")
    if not _MARKED.search(source):
        return {}
    starts = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=start))
    lines: dict[int, Line] = {}
    depth = quotes = heading = 0
    in_head = False
    for token in _PARSER.parse(source):
        if token.tag == "li":
            depth += token.nesting
        elif token.tag == "blockquote":
            quotes += token.nesting
        elif token.tag == "thead":
            in_head = token.nesting > 0
        elif token.type.startswith("heading"):
            heading = int(token.tag[1]) if token.nesting > 0 else 0
        if token.map and token.type in ("tr_open", "heading_open", "paragraph_open"):
            for number in range(*token.map):
                lines[starts[number]] = Line(depth, quotes > 0, heading, token.type == "tr_open", in_head)
    return lines
