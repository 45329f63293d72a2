"""Words and content terms, in any script."""

import re
from functools import lru_cache
from itertools import chain

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff"  # kana, Han, Thai and Lao put no spaces between words
HANGUL = "\uac00-\ud7af"

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W{UNSPACED}]+(?:'[a-z]{{1,2}}\b)?")
_ASCII_WORD = re.compile(r"[a-z0-9_]+(?:'[a-z]{1,2}\b)?")  # the same words, found twice as fast
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_IS_HANGUL = re.compile(f"[{HANGUL}]").match
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_ENDING = re.compile(r"(?:ing|ed|es|e|(?<!s)s)$")
_STEM_CHARS = 7


def words_of(text: str) -> list[str]:
    lower = text.lower().replace("’", "'")
    return (_ASCII_WORD if lower.isascii() else _WORD).findall(lower)


def terms_of(words: list[str], stop: frozenset[str]) -> frozenset[str]:
    """What a text is about: its words, less stop words, cut to rough stems."""
    return frozenset(chain.from_iterable(map(_stems, set(words) - stop))) - stop


@lru_cache(maxsize=50_000)
def _stems(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED(word):
        # Character pairs stand in for words. Hiragana is mostly grammar.
        return tuple(run[at : at + 2] for run in _HIRAGANA.split(word) if run for at in range(max(1, len(run) - 1)))
    if _IS_HANGUL(word):
        return (word[:2],)
    if not word.isalpha():
        return (word.removesuffix("'s"),)
    if len(word) > 4:
        return (_ENDING.sub("", word[: _STEM_CHARS + 3])[:_STEM_CHARS],)
    return (word,) if len(word) > 1 else ()


def share_within(part: frozenset[str], whole: frozenset[str] | set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0
