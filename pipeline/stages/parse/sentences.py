"""Sentences, and their wording without markup."""

import re
from collections.abc import Iterator

_MAX_SENTENCE_CHARS = 420
_BREAK = re.compile(r"`[^`\n]{1,200}`|[.!?]++[\"”')*]{0,3}+(?: ++|(?<=\.{3}))|[。！？]++[」』）”]? *+")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|etc|mr|mrs|ms|dr|st|no|fig|approx|ca|cf|z\.b|bzw|p\.ej|int|ext|inc|al)"
    r"|(?:^|[ .*])[^\W\d_])\.$",
    re.IGNORECASE,
)
_PICKED_LETTER = re.compile(r"[A-H1-9]\. +(?![A-Z]\.)")
_LETTERED = re.compile(r"\b(?:[a-z]+|Option|Plan) [A-H]$")  # "plan B" and "go with A", unlike "John B"
_LONE_DIGIT = re.compile(r"(^|: |[ *])([0-9])\.$")
_CLAUSE = re.compile(r"[;,] |[；，、]")
_MARKUP = re.compile(
    r"`([^`\n]{1,200})`|!\[[^\[\]]{0,200}\]\([^()\s]{0,2000}\)|\[([^\[\]]{1,200})\]\(([^()\s]{1,500})\)"
    r"|(?<![\w*])\*\*(?=\S)((?:[^*\n]|\*(?!\*)){1,400}?)\*\*|(?<![\w*])\*(?=[^\W\d])([^*\n`]{1,200})(?<=\S)\*(?![\w*])"
    r"|\\([_*#.\-])|\*\*(?=[:\s]|$)(?<=[^\s\d]\*\*)|^\*\*|<br ?/?>"
)
_MARKUP_START = re.compile(r"[`*\[\\<]")
_PLAINLY_A_NAME = re.compile(r"(?=.*(?:\w[_./]\w|[a-z][A-Z]|\w\(\)))[\w./()-]*[\w)]")


def sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for boundary in _BREAK.finditer(text, start, end):
        if _PICKED_LETTER.match(text, start, end) and boundary.start() == start + 1:
            yield start, start + 2
            start = boundary.end()
            continue
        ending = text[max(start, boundary.start() - 8) : boundary.start() + 1]
        is_abbreviation = _ABBREVIATION.search(ending) and not _LETTERED.search(
            text[max(start, boundary.start() - 12) : boundary.start()]
        )
        if boundary[0][0] == "`" or is_abbreviation or _numbers_a_point(text, ending, boundary.start()):
            continue
        yield from _bounded(text, start, boundary.start() + len(boundary[0].rstrip()))
        start = boundary.end()
    if start < end:
        yield from _bounded(text, start, end)


def _numbers_a_point(text: str, ending: str, stop: int) -> bool:
    """The "2." of "Two things: 1. speed 2. cost" ends no sentence, where that of "make it 2." does."""
    number = _LONE_DIGIT.search(ending)
    if not number:
        return False
    around = text[max(0, stop - _MAX_SENTENCE_CHARS) : stop + _MAX_SENTENCE_CHARS]
    return number[1] != " " or any(f" {int(number[2]) + step}. " in f" {around}" for step in (-1, 1))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text typed without full stops is cut at clauses, or failing that at spaces."""
    while end - start > _MAX_SENTENCE_CHARS:
        low, high = start + _MAX_SENTENCE_CHARS // 3, start + _MAX_SENTENCE_CHARS
        clauses = [clause.end() for clause in _CLAUSE.finditer(text, low, high)]
        cut = clauses[-1] if clauses else text.rfind(" ", low, high) + 1 or high
        yield start, cut
        start = cut
    yield start, end


def plain(text: str) -> str:
    """Without emphasis, images or needless white space. What stands in backticks is left exact."""
    return " ".join((_MARKUP.sub(_unmarked, text) if _MARKUP_START.search(text) else text).split())


def _unmarked(markup: re.Match[str]) -> str:
    code, link_text, address, bold, italic, escaped = markup.groups()
    if code:
        return code if _PLAINLY_A_NAME.fullmatch(code) else markup[0]
    if link_text:
        return address if link_text in address else f"{link_text} ({address})"
    return plain(bold) if bold else italic or escaped or " " * markup[0].startswith("<")
