"""Cue words, read from assets/cues/<language>.toml for the languages that a conversation uses."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from pipeline.text.words import HANGUL, UNSPACED, terms_of, words_of

_JOINED_SCRIPT = re.compile(f"[{UNSPACED}{HANGUL}]")
_SCRIPTS = {"ja": re.compile("[\u3040-\u30ff]"), "ko": re.compile(f"[{HANGUL}]"), "zh": re.compile("[\u4e00-\u9fff]")}
_STOP_LIST = re.compile(r'^stop = """(.*?)"""', re.MULTILINE | re.DOTALL)
_SAMPLE_CHARS = 20_000
_MIN_LANGUAGE_SHARE = 0.07
_STEM_KEY = 3  # a cue that ends in "*" is filed under this many letters


class Lexicon:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages
        self._files = [tomllib.loads(_sources()[language]) for language in languages]
        self.names = sorted(self._files[0].keys() - {"stop", "phrases"})
        self.stop = frozenset(word for data in self._files for word in data["stop"].split())
        # "No" is Portuguese for "in the", and "bin" German for "am".
        self._false_friends = frozenset(word for data in self._files[1:] for word in data["stop"].split())
        self._by_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._stems: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.phrases = cache(self._phrases)
        joined: dict[str, list[str]] = defaultdict(list)
        for data in self._files:
            for cue in data.keys() - {"stop", "phrases"}:
                for phrase in self._alternatives(data, data[cue]):
                    if _JOINED_SCRIPT.search(phrase):
                        joined[cue].append(_joined_pattern(phrase))
                    else:
                        self._file(cue, phrase)
        self._stem_keys = re.compile(f" ({'|'.join(map(re.escape, sorted(self._stems, key=len, reverse=True)))})")
        self._joined = {cue: re.compile("|".join(patterns)) for cue, patterns in joined.items()}

    def _alternatives(self, data: dict[str, Any], entry: str) -> list[str]:
        skipped = self._false_friends if data is self._files[0] else ()
        return [phrase for part in entry.split("|") if (phrase := part.strip()) and phrase.strip("^$") not in skipped]

    def _file(self, cue: str, phrase: str) -> None:
        words = words_of(phrase)
        opening, ending = "^" * phrase.startswith("^"), {"$": " $", "*": ""}.get(phrase[-1], " ")
        entry = (f"{opening} {' '.join(words)}{ending}", cue)
        if len(words) == 1 and phrase.endswith("*"):
            self._stems[words[0][:_STEM_KEY]].append(entry)
        else:
            # The longest whole word is the rarest, so few phrases are tried for each word of a text.
            self._by_word[max(words[:-1] if phrase.endswith("*") else words, key=len)].append(entry)

    def cues(self, words: list[str]) -> frozenset[str]:
        plain = " ".join(words)
        line = f"^ {plain} $"
        found = {cue for word in self._by_word.keys() & words for phrase, cue in self._by_word[word] if phrase in line}
        for key in self._stem_keys.findall(line):
            found.update([cue for phrase, cue in self._stems[key] if phrase in line])
        if self._joined and _JOINED_SCRIPT.search(plain):
            found.update(cue for cue, pattern in self._joined.items() if pattern.search(plain))
        return frozenset(found)

    def terms(self, text: str) -> frozenset[str]:
        return terms_of(words_of(text), self.stop)

    def without_filler(self, text: str) -> str:
        return self.pattern(r"^(?:<filler>[,!，、！]+ *|<opener>,? +){1,4}(?=\w)").sub("", text)

    def clauses(self, text: str) -> list[str]:
        return [
            clause
            for clause in self.pattern(r"(?:[,;](?!\d) ?|[，；、]| [-–—] | <clause_link> )+").split(text)
            if clause
        ]

    def _phrases(self, name: str, position: int | None = None) -> str:
        """A regular expression for one list under [phrases]; it matches nothing where no language has the list."""
        lists = [(data, data["phrases"][name]) for data in self._files if name in data["phrases"]]
        phrases = {
            phrase
            for data, entry in lists
            for phrase in self._alternatives(data, entry if position is None else entry[position])
        }
        return f"(?:{'|'.join(map(_bounded, sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))) or '(?!)'})"

    def pattern(self, template: str) -> re.Pattern[str]:
        """Compiles `template`, in which <name> stands for that list of phrases."""
        if template not in self._patterns:
            expanded = re.sub(r"(?<!P)<([a-z_]+)>", lambda name: self.phrases(name[1]), template)
            self._patterns[template] = re.compile(expanded, re.IGNORECASE)
        return self._patterns[template]


def lexicon_for(texts: Iterable[str]) -> Lexicon:
    """English, which turns up in chats of every language, and whichever others the texts use."""
    sample = " ".join(text[:400] for text in texts)[:_SAMPLE_CHARS]
    words = Counter(words_of(sample))
    foreign = words.keys() - _stop_words()["en"]
    shares = {
        language: sum(words[word] for word in stop & foreign)
        for language, stop in _stop_words().items()
        if language not in _SCRIPTS
    }
    needed = max(_MIN_LANGUAGE_SHARE * words.total(), 0.7 * max(shares.values()), 1)
    found = {language for language, share in shares.items() if share >= needed}
    found |= {language for language, script in _SCRIPTS.items() if not sample.isascii() and script.search(sample)}
    if "ja" in found:
        found.discard("zh")
    return _lexicon(("en", *sorted(found & _sources().keys())))


_lexicon = cache(Lexicon)


@cache
def _sources() -> dict[str, str]:
    folder = files("toffee_assets") / "cues"
    return {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in folder.iterdir()}


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    # Parsing every language's file just to choose one would double the start-up time.
    return {name: frozenset(_STOP_LIST.findall(source)[0].split()) for name, source in _sources().items()}


def _joined_pattern(phrase: str) -> str:
    return "^" * phrase.startswith("^") + re.escape(" ".join(words_of(phrase))) + "$" * phrase.endswith("$")


def _bounded(phrase: str) -> str:
    def edge(character: str) -> str:
        return r"\b" if character.isalnum() and not _JOINED_SCRIPT.match(character) else ""

    return edge(phrase[0]) + re.escape(phrase).replace("'", "['’]") + edge(phrase[-1])
