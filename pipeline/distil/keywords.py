"""The words of a text that say what it is about, in any script."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

_JOINED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # kana, Han and Hangul
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0eff"  # accents and vowel signs, which \w does not match
_LONGEST_WORD = 40
_WORD = re.compile(rf"[{_JOINED}]+|(?:[^\W_{_JOINED}]|[{_MARKS}]){{1,{_LONGEST_WORD}}}")
_ASCII_WORD = re.compile(rf"[a-z0-9]{{1,{_LONGEST_WORD}}}")

is_joined = re.compile(f"[{_JOINED}]").match


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads((files("toffee_assets") / "search" / "words.toml").read_text(encoding="utf-8"))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_lists()[name].split())


def all_words(text: str) -> list[str]:
    """Where a script puts no spaces between words, overlapping pairs of characters stand in for them."""
    return [word for run in _runs(text) for word in (_pairs(run) if is_joined(run) else [run])]


def keywords(text: str) -> list[str]:
    """The words, in order, less stop words and the grammar of Chinese and Japanese."""
    stop = word_set("stop")
    if text.isascii():
        return [word for word in _runs(text) if word not in stop]
    return [word for run in phrases(text) for word in (_pairs(run) if is_joined(run) else [run]) if word not in stop]


def phrases(text: str) -> list[str]:
    """Words, and the runs of characters that stand between particles."""
    return [part for run in _runs(text) for part in (_between_grammar().findall(run) if is_joined(run) else [run])]


def _runs(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


@cache
def _between_grammar() -> re.Pattern[str]:
    return re.compile(f"[\u30a1-\u30fa\u30fc]+|[^\u3040-\u30ff{word_lists()['particles']}]+")


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]
