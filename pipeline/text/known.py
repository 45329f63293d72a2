"""An AI may reword the conversation, but not bring in a name or a number of its own."""

import re
import tomllib
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from bundles.tokens import count_tokens
from parsers.model import Conversation
from pipeline.redacted import texts_of
from pipeline.text.cues import Lexicon
from pipeline.text.numbers import CODE, LIST_NUMBER, Numbers
from pipeline.text.words import HANGUL, UNSPACED

_WORD = re.compile(rf"[^\W{UNSPACED}{HANGUL}]+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")  # of camelCase or snake_case
_EXTENSIONS = "py|[jt]sx?|json|ya?ml|toml|md|txt|html|css|csv|sql|sh|go|rs|java|cs|cpp|xml|ini|conf|pdf|xlsx|docx"
_FILE = re.compile(rf"(?<![\w-])[\w-]{{2,80}}\.(?:{_EXTENSIONS})\b(?![.(]\w)", re.ASCII)
# Backticks, an address, a path, a flag, a call or a dotted name: any word in these is meant exactly.
_LITERAL = re.compile(
    r"`[^`\n]+`|https?://\S+|(?<![\w/])(?:/|--)[a-z][\w/-]+|\b[\w/-]{2,80}+(?:(?:\.[a-z]\w+)+|\(\))", re.ASCII
)
_OPENS = re.compile(r"(?:^|[.!?:;|\[\"“‘'–—]|\s-|[.!?][\"”)]|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff])\s*$")
_LABEL = re.compile(r"(?:^|(?<=[.;!?] ))(?:[^\s:.;]{1,30} ){0,5}[^\s:]{1,30}:(?!\S)")  # often in title case
_TITLE_CASE = re.compile(r"\b[A-Z][\w']*+(?:[ -](?:[a-z]{2,3} )?[A-Z][\w']*+)+")
_NOT_CHECKED = re.compile(r"\[REDACTED:[\w-]+\]|\b[Tt]urns? \d+(?:[–-]\d+)?|\b(?:DECIDED|REJECTED|REASON)\b")
_DERIVED = re.compile(r"(?:ed|ing|ly|tion|sion|ness|ment|ive|able|ible|ous|ful|less|ity|ize|ise|ify|ical|ance|ence)s?$")
_SPOKEN = re.compile(r"(?=.{5}).*[AEIOU]|(?=.{4}).*[AEIOU].*[AEIOU]")  # unlike SMTP or CORS
_LONG_PLURAL = re.compile(r".{6,}[^isu]s")
_ENGLISH = re.compile(r"\b(?:the|and|with|you|that|this|from|have|are|was|not|it)\b")
_DATED_MAY = re.compile(r"\d(?:st|nd|rd|th)? (?:of )?May\b|\bMay \d")
_CHARS_PER_ENGLISH_WORD = 500
_LEAST_WORDS = 10
_ENDINGS = ("", "s", "e", "es", "d", "ed", "ing", "n", "an", "ian", "ese", "ly")
_PREFIXES = ("", "un", "re", "pre")
_STEM_CHARS = 6
_INFLECTION_CHARS = 2


class Known:
    """The names and numbers of one conversation. `lexicon` is that of the texts to check."""

    def __init__(self, conversation: Conversation, lexicon: Lexicon) -> None:
        tools = {turn.tool.name for turn in conversation.turns if turn.tool}
        self._cased = _normal("\n".join([*texts_of(conversation), *sorted(tools)])).replace("\\_", "_")
        self._text = self._cased.lower()
        self._lexicon = lexicon
        written = set(_WORD.findall(self._cased))
        self._words = {form.lower() for word in written for form in (word, word.strip("_"), *_PART.findall(word))}
        self._words |= {_without_accents(word) for word in self._words if not word.isascii()}
        self._abbreviations = {word for word in written if word.isupper() and len(word) > 2}
        self._sorted = sorted(self._words)
        spelt = [value for value, words in enumerate(_implied().numbers) if any(map(self._says, words.split()))]
        self._numbers = Numbers(self._text, spelt)

    def lacking(self, claim: str, only_marked: bool = False) -> list[str]:
        """The claim's names and numbers that the conversation lacks.

        With `only_marked`, as for code or a heading, a capital letter alone makes no name.
        """
        claim = LIST_NUMBER.sub("", _NOT_CHECKED.sub(";", _normal(claim))).lstrip()
        claim = _TITLE_CASE.sub(self._unless_known, claim)
        files = [name for name in _FILE.findall(claim) if not self._has_file(name)]
        names = list(self._lacking_names(claim := _without(files, claim), only_marked))
        if _DATED_MAY.search(claim) and not re.search(_implied().shown_by["may"], self._text):
            names.append("May")  # as a word, nearly every conversation has it
        return list(dict.fromkeys([*files, *names, *self._numbers.lacking(_without(names, claim))]))

    def _lacking_names(self, claim: str, only_marked: bool) -> Iterator[str]:
        labels, literals = _positions(_LABEL, claim), _positions(_LITERAL, claim)
        is_english = self._is_english or _is_english(claim)
        for word in _WORD.finditer(claim):
            name, start = word[0], word.start()
            if len(name) < 2 or (name[0].isdigit() and not CODE.fullmatch(name)) or self._has_name(name):
                continue
            if self._abbreviates_before(name, claim[word.end() :]):
                continue
            opens = bool(_OPENS.search(claim[max(0, start - 4) : start])) or start in labels
            if self._is_marked(name) or (
                not only_marked and (start in literals or self._is_proper(name, opens, is_english))
            ):
                yield name

    def _unless_known(self, phrase: re.Match[str]) -> str:
        """Leaves out a phrase that is known as one word, "Smashing Magazine" from its address, or by its initials."""
        initials = "".join(word[0] for word in re.split("[ -]", phrase[0]) if word[0].isupper())
        is_known = phrase[0].replace(" ", "").lower() in self._words or initials in self._abbreviations
        return "it" if is_known else phrase[0]

    def _is_marked(self, word: str) -> bool:
        """By its shape, or as a name that everyone knows."""
        if word.lower() in _implied().household_names:
            return True
        if word.isupper() and word.isalpha():  # an abbreviation, unless it is a word in capitals for stress
            return not (word.lower() in self._lexicon.stop or (_SPOKEN.search(word) and _is_everyday(word)))
        return "_" in word or any(character.isupper() or character.isdigit() for character in word[1:])

    def _is_proper(self, word: str, opens: bool, is_english: bool) -> bool:
        """German capitalises every noun. At the start of a sentence, only English words can be looked up."""
        languages = self._lexicon.languages
        if word in _implied().capitalised_names:
            return True
        if not word.istitle() or word.lower() in self._lexicon.stop or "de" in languages:
            return False
        if not opens:
            return True
        if word.isascii() and set(languages) <= {"en", "zh", "ja", "ko"} and (is_english or len(languages) > 1):
            return not _is_everyday(word)
        return _is_token(word) and not _is_token(word.lower())

    def _has_name(self, name: str) -> bool:
        word = name.lower().strip("_")
        if pattern := _implied().shown_by.get(word):
            return word in self._words or bool(re.search(pattern, self._text, re.MULTILINE))
        singular = name.removesuffix("s").lower()
        forms = {word, singular, f"{word}s", _without_accents(word)}
        if not (forms.isdisjoint(self._words) and forms.isdisjoint(_implied().words)):
            return True
        if name.islower() and name.isalpha() and word not in _implied().household_names:
            return self._is_inflected(word)
        if question := re.fullmatch(r"q(\d+)", word):
            return bool(re.search(rf"\bq(?:uestion )?0*{question[1]}\b", self._text))
        if "_" in word:
            return False
        parts = [part.lower() for part in _PART.findall(name)]
        if (
            len(parts) > 1 and (name[0].isupper() or name[-1].isdigit()) and f" {' '.join(parts)} " in self._spaced
        ):  # "CloudSQL" for "cloud sql"
            return True
        if sum(map(str.isupper, name)) > 1 and len(name) <= _STEM_CHARS and self._abbreviates(singular):
            return True
        is_plain = name.istitle() or name.islower() or name.endswith(("SQL", "DB", "JS"))
        return is_plain and word.isalpha() and self._is_inflected(word)

    def _is_inflected(self, word: str) -> bool:
        """Such as "Persian" for "Persia", "Москве" for "Москва" or "PostgreSQL" for "postgres"."""
        if any(word.removesuffix(end) + other in self._words for end in (*_ENDINGS, "db", "js") for other in _ENDINGS):
            return True
        shortest = _STEM_CHARS if word.isascii() else 3
        stem = word[: max(len(word) - _INFLECTION_CHARS, shortest)]
        start, end = (bisect_left(self._sorted, bound) for bound in (stem, f"{stem}\uffff"))
        is_declined = len(word) > 3 and not self._is_english  # as Polish makes "Flaska" of Flask
        is_long = len(word) >= _STEM_CHARS or not word.isascii() or is_declined
        return is_long and any(abs(len(other) - len(word)) <= _INFLECTION_CHARS for other in self._sorted[start:end])

    def _abbreviates(self, letters: str) -> bool:
        """A capitalised phrase, or one that recurs. Well-known letters, such as SMS, would fit one by chance."""
        if letters in self._initials:
            return True
        if len(letters) > 2 and _is_token(letters):
            return False
        phrase = " ".join(rf"{re.escape(letter)}\w{{2,}}" for letter in letters)
        uses = Counter(re.findall(rf"(?<= ){phrase}", self._spaced))
        return any(count > 1 and self._lexicon.stop.isdisjoint(words.split()) for words, count in uses.items())

    def _abbreviates_before(self, name: str, following: str) -> bool:
        """A compound gives several letters, so the next word must agree too: "ECG leads", "electrocardiogram leads"."""
        after = re.match(r" ([a-z]{4,})", following)
        if not (after and name.isupper() and name.isalpha() and 2 < len(name) <= _STEM_CHARS):
            return False
        letters = r"(?:[a-z]{2,12}+ |[a-z]{2,12}?)".join(name.lower())
        return after[1] not in self._lexicon.stop and bool(re.search(rf" {letters}[a-z]+ {after[1]} ", self._spaced))

    def _has_file(self, name: str) -> bool:
        """A library such as "Next.js" may go without its ending."""
        stem = name.removesuffix(".js")
        is_library = stem != name and stem.istitle() and (stem in self._cased or f"{stem.lower()}js" in self._words)
        is_library |= name == "Node.js" and self._has_name("Node")
        return is_library or bool(re.search(rf"{re.escape(name.lower())}(?![a-z])", self._text))

    def _says(self, word: str) -> bool:
        return word in self._words if _WORD.match(word) else word in self._text

    @cached_property
    def _is_english(self) -> bool:
        """Or so short, or so full of code, that nothing shows otherwise."""
        return _is_english(self._text) or len(self._words) < _LEAST_WORDS

    @cached_property
    def _spaced(self) -> str:
        words = re.findall(r"[^\W\d_]+|\d+", self._text)
        return f" {' '.join(words)} "

    @cached_property
    def _initials(self) -> set[str]:
        """Of capitalised phrases, with and without their small words: "DoD" is the Definition of Done."""
        found = set()
        for phrase in set(_TITLE_CASE.findall(self._cased)):
            letters = "".join(word[0] for word in re.split("[ -]", phrase))
            for run in (letters.lower(), "".join(filter(str.isupper, letters)).lower()):
                found.add(run)
                found.update(run[start : start + size] for size in (3, 4, 5, 6) for start in range(len(run) - size + 1))
        return found


def _without(names: list[str], claim: str) -> str:
    """The 3 of "S3" and the "app" of "app.py" are reported with the whole."""
    for name in sorted(set(names), key=len, reverse=True):
        claim = claim.replace(name, "it")
    return claim


def _positions(pattern: re.Pattern[str], text: str) -> set[int]:
    return {position for match in pattern.finditer(text) for position in range(*match.span())}


def _is_english(text: str) -> bool:
    return len(_ENGLISH.findall(text)) * _CHARS_PER_ENGLISH_WORD > len(text)


def _is_everyday(word: str) -> bool:
    """The tokeniser's vocabulary serves as a dictionary: an everyday word, unlike a name, is a token in two forms."""
    lower = word.lower()
    if (
        _DERIVED.search(lower)
        or _LONG_PLURAL.fullmatch(lower)
        or any(lower in words.split() for words in _implied().numbers)
    ):
        return True
    stems = {lower.removeprefix(prefix).removesuffix(end) for prefix in _PREFIXES for end in ("", "s", "e", "er", "y")}
    forms = {stem + end for stem in stems if len(stem) > 2 for end in ("", "s", "es", "ed", "ing", "ly", "ies", "e")}
    return sum(map(_is_token, forms)) > 1 or (
        _is_token(lower) and (len(lower) > _STEM_CHARS or count_tokens(lower) == 1)
    )


def _is_token(word: str) -> bool:
    return count_tokens(f" {word}") == 1


def _normal(text: str) -> str:
    """With every script's digits as 0 to 9."""
    text = unicodedata.normalize("NFKC", text)
    return text if text.isascii() else re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)


def _without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


class _Implied(NamedTuple):
    words: frozenset[str]
    numbers: list[str]
    household_names: frozenset[str]
    capitalised_names: frozenset[str]
    shown_by: dict[str, str]


@cache
def _implied() -> _Implied:
    table = tomllib.loads((files("toffee_assets") / "implied.toml").read_text(encoding="utf-8"))
    return _Implied(
        frozenset(table["words"].split()),
        table["numbers"],
        frozenset(table["household_names"].split()),
        frozenset(table["capitalised_names"].split()),
        {name: pattern for names, pattern in table["shown_by"].items() for name in names.split()},
    )
