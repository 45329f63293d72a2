"""A model may reword a sentence, but not bring in a name or a number of its own."""

import re

from pipeline.text.cues import Lexicon
from pipeline.text.words import UNSPACED

_WORD = re.compile(rf"[^\W{UNSPACED}]+")
_SENTENCE_BREAK = re.compile(r"[.!?:;] ")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_SHORT_FORM_CHARS = 6


def names_in(claim: str, lexicon: Lexicon) -> list[str]:
    capitals_mark_names = "de" not in lexicon.languages
    return [
        word
        for sentence in _SENTENCE_BREAK.split(_THOUSANDS.sub("", claim))
        for place, word in enumerate(_WORD.findall(sentence))
        if re.search(r"[\d_]", word) or any(map(str.isupper, word if place and capitals_mark_names else word[1:]))
    ]


class KnownNames:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._terms = lexicon.terms(text) | lexicon.terms(_THOUSANDS.sub("", text).replace("_", " "))
        self._squeezed = _squeezed(text)

    def invented(self, claim: str) -> list[str]:
        return [name for name in names_in(claim, self._lexicon) if not self._is_known(name)]

    def _is_known(self, name: str) -> bool:
        if self._lexicon.terms(name) <= self._terms:
            return True
        if name.isalpha() and name[:_SHORT_FORM_CHARS].lower() in self._terms:  # "PostgreSQL" for "postgres"
            return True
        # "CloudSQL" is "Cloud SQL" and "16GB" is "16 GB", but 443 is not 8443.
        return not name.isdigit() and _squeezed(name).removesuffix("s") in self._squeezed


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
