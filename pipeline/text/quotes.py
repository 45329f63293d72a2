"""Finds a quote in a turn. Models drop Markdown and change case and punctuation, so only the words must match."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, islice

from pipeline.text.words import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])|\n")
_MOST_QUOTED_WORDS = 20


def openings(text: str) -> list[str]:
    """The first words of each sentence or line."""
    found = []
    for sentence in _SENTENCE_END.split(text):
        if words := list(islice(_WORD.finditer(sentence), _MOST_QUOTED_WORDS)):
            found.append(sentence[words[0].start() : words[-1].end()])
    return list(dict.fromkeys(found))


class Quotable:
    def __init__(self, text: str) -> None:
        self._text = text
        self._spans = [word.span() for word in _WORD.finditer(text)]
        words = [text[start:end].casefold() for start, end in self._spans]
        self._line = f" {' '.join(words)} "
        self._offsets = list(accumulate((len(word) + 1 for word in words), initial=0))

    def find(self, quote: str) -> Iterator[tuple[int, int]]:
        """The start and end of each place where the quote stands."""
        words = [word.casefold() for word in _WORD.findall(quote)]
        if not words:
            if (sign := quote.strip()) and sign == self._text.strip():  # a whole message such as a thumbs-up
                yield 0, len(self._text)
            return
        wanted = f" {' '.join(words)} "
        position = self._line.find(wanted)
        while position >= 0:
            first = bisect_left(self._offsets, position)
            yield self._spans[first][0], self._spans[first + len(words) - 1][1]
            position = self._line.find(wanted, position + len(wanted) - 1)
