"""The passages that a person can pick in a conversation: its sentences, and each block of code whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from bundles.model import Passage
from parsers.model import Turn
from toffee_app.review.attention import REDACTION

_LINE = re.compile(r"\S[^\n]*")


class Passages:
    """Splits a turn only when it is first visited."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = [turn for turn in turns if turn.content and not turn.content.isspace()]
        self._indexes = [turn.index for turn in self._turns]
        self._split: dict[int, list[Passage]] = {}

    def at(self, turn: int, offset: int) -> Passage | None:
        """The passage that holds this place, or else the one before it."""
        if not self._turns:
            return None
        passages = self._of(self._position(turn))
        return passages[max(0, bisect_right(passages, offset, key=lambda passage: passage.start) - 1)]

    def beside(self, passage: Passage, direction: int) -> Passage | None:
        """The next passage for 1, the previous for -1."""
        position = self._position(passage.turn)
        passages = self._of(position)
        if 0 <= (place := passages.index(passage) + direction) < len(passages):
            return passages[place]
        if 0 <= position + direction < len(self._turns):
            return self._of(position + direction)[0 if direction > 0 else -1]
        return None

    def _position(self, turn: int) -> int:
        return max(0, bisect_right(self._indexes, turn) - 1)

    def _of(self, position: int) -> list[Passage]:
        if position not in self._split:
            turn = self._turns[position]
            self._split[position] = [Passage(turn.index, start, end) for start, end in _spans(turn)]
        return self._split[position]


def _spans(turn: Turn) -> Iterator[tuple[int, int]]:
    start = 0
    for block in turn.code_blocks:
        yield from _sentences(turn.content, start, block.start)
        yield block.start, block.end
        start = block.end
    yield from _sentences(turn.content, start, len(turn.content))


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    from pipeline.stages.parse.sentences import sentence_spans

    for line in _LINE.finditer(text, start, end):
        yield from sentence_spans(text, line.start(), line.end())


def passage_of_snippet(turn: Turn, snippet: str) -> Passage:
    """Where a search snippet stands in its turn: its longest part that is free of secrets, to the end of a word."""
    words = max(REDACTION.sub("…", snippet).split("…"), key=len).split()
    found = re.search(r"\s++".join(map(re.escape, words)) + "[A-Za-z0-9]*", turn.content)
    return Passage(turn.index, *(found.span() if found else (0, 0)))
