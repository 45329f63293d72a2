"""Code and differences between its versions, in colour."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from functools import lru_cache
from typing import Any

from rich.text import Span, Text

from parsers.fences import CodeBlock, code_blocks
from parsers.model import Turn
from toffee_app.tui.text import plain, visible
from toffee_app.tui.theme import BAD, CODE, GOOD, HEADING, MUTED, SYNTAX

_HIGHLIGHTED_CHARS = 40_000  # beyond this, highlighting would be felt
_BUNDLE_STYLES = (
    (re.compile(r"^(?:#{1,3} .*|</?\w{1,30}>)$", re.MULTILINE), HEADING),
    (re.compile(r"^\[[\w,-]{1,40}\]", re.MULTILINE), MUTED),
    (re.compile(r"\b(?:DECIDED|REJECTED|REASON):"), "bold"),
)


class BlockColours:
    """The colours of a fenced block, worked out only as far as they are asked for."""

    def __init__(self, text: str, block: CodeBlock) -> None:
        self.start, self.end = block.start, block.end
        self._spans: list[Span] = []
        self._coming = _block_spans(text, block)

    def between(self, start: int, end: int) -> list[Span]:
        """With offsets from `start`."""
        while (not self._spans or self._spans[-1].end < end) and (span := next(self._coming, None)):
            self._spans.append(span)
        first = bisect_right(self._spans, start, key=lambda span: span.end)
        last = bisect_right(self._spans, end - 1, key=lambda span: span.start)
        return [Span(max(a, start) - start, min(b, end) - start, style) for a, b, style in self._spans[first:last]]


def prepare_colours(turns: Iterable[Turn]) -> None:
    """For a worker to call: loading a language's lexer takes longer than a key press should."""
    for turn in turns:
        for block in turn.code_blocks:
            _lexer(block.language)


def highlighted(code: str, language: str) -> Text:
    return Text(visible(code), spans=list(_spans(code, language)))


def difference(old: str, new: str) -> Text:
    lines = list(unified_diff(visible(old).split("\n"), visible(new).split("\n"), lineterm="", n=2))[2:]
    if not lines:
        return Text("The two are the same.", MUTED)
    return Text("\n").join(Text(line, {"+": GOOD, "-": BAD, "@": MUTED}.get(line[:1], "")) for line in lines)


def bundle_text(text: str) -> Text:
    shown, blocks = plain(text), code_blocks(text)
    for pattern, style in _BUNDLE_STYLES:
        shown.highlight_regex(pattern, style)
    shown.spans = [span for span in shown.spans if not any(each.start <= span.start < each.end for each in blocks)]
    shown.spans += [span for block in blocks for span in _block_spans(text, block)]
    return shown


def _block_spans(text: str, block: CodeBlock) -> Iterator[Span]:
    opening, _, rest = text[block.start : block.end].partition("\n")
    code, _, last_line = rest.rpartition("\n")
    if last_line.strip("`~ \t"):  # the block was cut off before its closing fence
        code = rest
    start = min(block.start + len(opening) + 1, block.end)
    yield Span(block.start, start, MUTED)
    if _lexer(block.language):
        yield from (span.move(start) for span in _spans(code, block.language))
    else:
        yield Span(start, start + len(code), CODE)
    yield Span(start + len(code), block.end, MUTED)


def _spans(code: str, language: str) -> Iterator[Span]:
    if lexer := _lexer(language):
        code, start = visible(code[:_HIGHLIGHTED_CHARS]), 0
        for _, token, words in lexer.get_tokens_unprocessed(f"{code}\n"):
            end = min(start + len(words), len(code))
            if start < end and (style := SYNTAX.get(".".join(token[:2])) or SYNTAX.get("".join(token[:1]))):
                yield Span(start, end, style)
            start = end


@lru_cache(maxsize=256)
def _lexer(language: str) -> Any:
    from rich.syntax import Syntax

    return Syntax("", language).lexer if language else None
