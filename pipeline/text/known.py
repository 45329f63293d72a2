"""An AI may reword the conversation, but not bring in a name or a number of its own."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from bundles.tokens import count_tokens
from parsers.model import Conversation
from pipeline.redacted import texts_of
from pipeline.text.cues import Lexicon
from pipeline.text.words import HANGUL, UNSPACED

_JOINED = UNSPACED + HANGUL
_WORD = re.compile(rf"[^\W{_JOINED}]+")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d)[,\u00a0\u202f](?=\d{3}(?!\d))")
_LIST_NUMBER = re.compile(r"^[ \t>#*]*\d{1,2}[.)](?=\s)", re.MULTILINE)
_SCALED = re.compile(r"(\d+(?:\.\d+)?) ?(k|m|million|thousand|万)(?![a-z])")
_SCALES = {"k": 1e3, "thousand": 1e3, "万": 1e4, "m": 1e6, "million": 1e6}
_FILE = re.compile(r"[\w-]{2,}\.[a-z]{1,5}\b(?![.(]\w)", re.ASCII)
_OPENS = re.compile(r"(?:^|[.!?:;|(\"“‘'→/–—-])\s*$")
_REDACTION = re.compile(r"\[REDACTED:[\w-]+\]")
_STEM_CHARS = 6


class Known:
    """The names and numbers of one conversation. `lexicon` is that of the text to check."""

    def __init__(self, conversation: Conversation, lexicon: Lexicon) -> None:
        self._text = _folded("\n".join(texts_of(conversation))).replace("\\_", "_")
        self._capitals_mark_names = "de" not in lexicon.languages
        self._stop = lexicon.stop
        self._words = set(_WORD.findall(self._text.replace("_", " "))) | set(_WORD.findall(self._text))
        self._squeezed = _squeezed(self._text)
        counted = _LIST_NUMBER.sub("", self._text)
        self._numbers = {form for number in _NUMBER.findall(counted) for form in _forms(number, parts=True)}
        self._numbers |= {_plain(float(amount) * _SCALES[scale]) for amount, scale in _SCALED.findall(counted)}
        self._numbers |= {
            str(value) for value, words in enumerate(_implied()["numbers"]) if self._words & set(words.split())
        }
        self._listed = {number.strip(" \t>#*.)") for number in _LIST_NUMBER.findall(self._text)}

    def lacking(self, claim: str, only_marked: bool = False) -> list[str]:
        """With `only_marked`, as for code, a capital alone makes no name."""
        claim = _LIST_NUMBER.sub("", _REDACTION.sub("", unicodedata.normalize("NFKC", claim)))
        names = [name for name in self._names(claim, only_marked) if not self._has_name(name)]
        named = " ".join(names)
        files = [
            name
            for name in _FILE.findall(claim)
            if name.lower() not in self._text
            and not name[0].isdigit()
            and name.partition(".")[0] not in named
            and self._is_other_file(name)
        ]
        numbers = [
            match[0] for match in _NUMBER.finditer(claim) if match[0] not in named and not self._has_number(match)
        ]
        return list(dict.fromkeys([*names, *files, *numbers]))

    def has_lines(self, code: str) -> bool:
        return all(_squeezed(_folded(line)) in self._squeezed for line in code.split("\n"))

    def _names(self, claim: str, only_marked: bool) -> Iterator[str]:
        for match in _WORD.finditer(claim):
            word = match[0]
            if word[0].isdigit() or len(word) < 2:
                continue
            if "_" in word or any(character.isupper() or character.isdigit() for character in word[1:]):
                if not (word.isupper() and word.isalpha() and len(word) > 3 and _is_common(word)):
                    yield word
            elif word[0].isupper() and self._capitals_mark_names and not only_marked and word.lower() not in self._stop:
                opens = _OPENS.search(claim, max(0, match.start() - 3), match.start())
                if not (opens and _is_common(word)):
                    yield word

    def _has_name(self, name: str) -> bool:
        word = _folded(name)
        if word in self._words or word.removesuffix("s") in self._words or word in _implied_words():
            return True
        if name[1:].islower() and word.isalpha():  # "Persians" for "Persian"
            return any(word.removesuffix(end) + other in self._words for end in _ENDINGS for other in _ENDINGS)
        if (
            word.isalpha()
            and not name.isupper()
            and any(word[:size] in self._words for size in range(max(_STEM_CHARS, len(word) - 2), len(word)))
        ):
            return True  # "PostgreSQL" for "postgres"
        # "CloudSQL" is "Cloud SQL", but a short word is inside too many others.
        return len(word) > 4 and _squeezed(word) in self._squeezed

    def _is_other_file(self, name: str) -> bool:
        return (
            _squeezed(name.lower()) not in self._squeezed
            and name.rpartition(".")[2] in _implied()["extensions"].split()
        )

    def _has_number(self, number: re.Match[str]) -> bool:
        if self._numbers & set(_forms(number[0])):
            return True
        before, after = number.string[: number.start()], number.string[number.start() :].lower()
        if (scaled := _SCALED.match(after)) and _plain(float(scaled[1]) * _SCALES[scaled[2]]) in self._numbers:
            return True
        # "Option 2" and "(2)" point at a list's second entry, and "1,2" lists two numbers.
        is_pointer = bool(
            re.search(r"(?:[(#第]|(?i:option|step|point|item|question|number|section)s? )$", before[-12:])
        )
        return (is_pointer and number[0] in self._listed) or (
            "," in number[0] and not _THOUSANDS.search(number[0]) and self._numbers.issuperset(number[0].split(","))
        )


_ENDINGS = ("", "s", "e", "es", "d", "ed", "ing", "n", "an", "ian", "ly")


def _forms(number: str, parts: bool = False) -> Iterator[str]:
    """However it is punctuated. A version, a time or a list also holds its parts."""
    bare = _THOUSANDS.sub("", number)
    yield from (number, bare, bare.lstrip("0") or "0", bare.replace(",", "."))
    if re.fullmatch(r"\d+\.\d+", bare):
        yield bare.rstrip("0").rstrip(".")
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+", bare):
        yield bare.replace(".", "")
    if parts:
        yield from (part.lstrip("0") or "0" for part in re.split("[,:]", number) if bare == number)
        yield from (bare[: dot.start()] for dot in re.finditer(r"\.", bare))


def _plain(amount: float) -> str:
    return f"{amount:.0f}"


def _is_common(word: str) -> bool:
    """The tokeniser's vocabulary serves as a dictionary: an everyday word is one token, or one with an ending."""
    lower = word.lower()
    return any(count_tokens(f" {lower.removesuffix(ending)}") == 1 for ending in _ENDINGS if lower.endswith(ending))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


@cache
def _implied() -> dict[str, str]:
    return tomllib.loads((files("toffee_assets") / "implied.toml").read_text(encoding="utf-8"))


@cache
def _implied_words() -> frozenset[str]:
    return frozenset(_implied()["words"].split())
