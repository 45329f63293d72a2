"""Numbers that are written in English words or Chinese characters."""

import re
from collections.abc import Iterator

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{character: value for value, character in enumerate("零一二三四五六七八九")},
    "两": 2,
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "十": 10, "百": 100, "千": 1000, "万": 10**4}
_LARGE = ("thousand", "million", "万")  # these multiply all that stands before them
_ENGLISH = "|".join(sorted(filter(str.isascii, [*_VALUES, *_SCALES]), key=len, reverse=True))
_CHINESE = "".join(word for word in [*_VALUES, *_SCALES] if not word.isascii())
_NUMBER = re.compile(rf"\b(?:{_ENGLISH})(?:(?:[ -]|(?<=hundred) and )(?:{_ENGLISH})){{0,8}}\b|[{_CHINESE}]{{2,12}}")
_PART = re.compile(f"{_ENGLISH}|[{_CHINESE}]")


def spelt_numbers(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each one in a lower-case text, with its value."""
    return ((words, _value(words[0])) for words in _NUMBER.finditer(text))


def _value(words: str) -> int:
    total = group = digits = 0
    for part in _PART.findall(words):
        if part in _LARGE:
            total, group, digits = total + (group + digits or 1) * _SCALES[part], 0, 0
        elif part in _SCALES:
            group, digits = group + (digits or 1) * _SCALES[part], 0
        else:
            digits += _VALUES[part]
    return total + group + digits
