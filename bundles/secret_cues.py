"""Looking for many short strings in one long text, most of which it lacks."""

from collections.abc import Iterator

_LONG = 10  # every secret that has a shape holds its cue in a word of at least this many characters


class Cues:
    """A text's distinct words are far shorter than the text, so a cue is looked for among them first."""

    def __init__(self, text: str) -> None:
        # One emoji makes Python keep four bytes a character, and searching that much slower.
        self.narrow = text.encode("ascii", "replace").decode()
        self.narrow_folded = self.narrow.lower()
        self.folded = self.narrow_folded if text.isascii() else _fold(text)
        words = set(text.split())
        self._words = " ".join(words).encode("ascii", "replace").decode().lower()
        self._long_words = " ".join([word for word in words if len(word) >= _LONG])
        self._foreign = "" if text.isascii() else _fold(" ".join([word for word in words if not word.isascii()]))

    def in_long_words(self, cue: str) -> Iterator[int]:
        """Where the cue is, in its own case. Nowhere, if no long word holds it."""
        return _places(self.narrow if cue.strip() in self._long_words else "", cue)

    def in_any_case(self, cue: str) -> Iterator[int]:
        """Where a lower-case cue is."""
        if cue.isascii():
            return _places(self.narrow_folded if max(cue.split(), key=len) in self._words else "", cue)
        return _places(self.folded if max(cue) in self._foreign else "", cue)


def _fold(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer, which would shift positions


def _places(text: str, cue: str) -> Iterator[int]:
    position = text.find(cue)
    while position >= 0:
        yield position
        position = text.find(cue, position + 1)
