"""Looking for many short strings in one long text, most of which it lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

_ASCII = bytes(range(128))
_LETTERS = bytes(code if chr(code).islower() else ord(" ") for code in range(256))
_PRINTED = bytes(code > ord(" ") for code in range(256))
_LONG = b"\1" * 15  # a secret that has a shape holds its cue in a word of at least this many characters


class Cues:
    """A text's distinct words are far shorter than the text, so a cue is looked for among them first."""

    def __init__(self, text: str) -> None:
        # One emoji makes Python keep four bytes a character, and searching that much slower.
        self.narrow = text.encode("ascii", "replace").decode()
        self.narrow_folded = self.narrow.lower()
        self._text = text
        self._long_words = " ".join(_long_words(self.narrow))
        words = set(self.narrow_folded.encode().translate(_LETTERS).split())
        self._words = b" ".join([b"", *words, b""]).decode()
        self._foreign = _fold(beyond_ascii(text))
        self._known: dict[str, list[int]] = {}  # several finders ask for the same cue

    @cached_property
    def folded(self) -> str:
        """The text in lower case. It is slow to make, and only a cue beyond ASCII needs it."""
        return _fold(self._text)

    def in_long_words(self, cues: Sequence[str]) -> list[list[int]]:
        """The places of each cue, in its own case. One with no space is looked for only if a long word holds it."""
        return [list(_places(self.narrow, cue)) for cue in cues if cue in self._long_words or " " in cue]

    def in_any_case(self, cues: Sequence[str]) -> list[list[int]]:
        """The places of each lower-case cue that the text holds."""
        for cue in cues:
            if cue not in self._known:
                self._known[cue] = self._look_for(cue)
        return [self._known[cue] for cue in cues if self._known[cue]]

    def _look_for(self, cue: str) -> list[int]:
        if cue.isascii():
            return list(_places(self.narrow_folded, cue)) if _telling_part(cue) in self._words else []
        return list(_places(self.folded, cue)) if _telling_part(cue) in self._foreign else []


def _long_words(narrow: str) -> Iterator[str]:
    mask, end = narrow.encode().translate(_PRINTED) + b"\0", 0
    while (start := mask.find(_LONG, end)) >= 0:
        end = mask.find(0, start)
        yield narrow[start:end]


@cache
def _telling_part(cue: str) -> str:
    """The cue's characters beyond ASCII, or else its longest word, with a space where the cue shows it to end."""
    return beyond_ascii(cue) or max(re.findall(" ?[a-z]+ ?", re.sub("[^a-z]", "  ", cue)), key=len, default="")


def beyond_ascii(text: str) -> str:
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def _fold(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer, which would shift positions


def _places(text: str, cue: str) -> Iterator[int]:
    position = text.find(cue)
    while position >= 0:
        yield position
        position = text.find(cue, position + 1)
