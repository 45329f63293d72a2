"""The numbers of a text, however they are punctuated, scaled or spelt out."""

import re
from collections.abc import Iterator, Sequence

from pipeline.text.spelt import spelt_numbers

LIST_NUMBER = re.compile(r"^[ \t>#*]*(\d{1,2})[.)](?=\s)", re.MULTILINE)
# Such as a hash or a colour, whose digits are no quantity.
CODE = re.compile(r"\b(?=[\da-f]{6})(?=\d*[a-f])(?=[a-f]*\d)[\da-f]+\b|\b0x[\da-f]+\b", re.IGNORECASE | re.ASCII)

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ '\u00a0\u202f]\d{3})+(?!\d)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SCALED = re.compile(r"(?<![\d.])(\d{1,9}(?:\.\d{1,9})?) ?(k|m|bn?|thousand|million|billion|万|만)(?![a-z])")
_SCALES = {
    "k": 1e3,
    "thousand": 1e3,
    "万": 1e4,
    "만": 1e4,
    "m": 1e6,
    "million": 1e6,
    "b": 1e9,
    "bn": 1e9,
    "billion": 1e9,
}
_CLOCK = re.compile(r"(?<![\d:])(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b")
_POINTS_AT = re.compile(r"(?:[(#第]|\b(?:option|step|point|item|question|feature|number|section)s? )$", re.I)
_ROUGHLY = re.compile(r"(?:[~≈约約]|\b(?:about|around|roughly|nearly|approx\w*\.?) )[$€£]?$", re.I)
_PRODUCT = re.compile(r"([A-Z][A-Za-z]+|version) v?$")
_VERSION = re.compile(r"\b([a-z]{2,30})[ @=-]{0,2}v?(\d{1,4})\.\d")
_PADDED = re.compile(r"(?:(?<=\d[-/.:])|(?<![\d.])(?=0\d[-/.:]\d))0([1-9])(?!\d)")  # in a date or a time
_COUNTED = re.compile(r"(?<![\w.,:])\d+[ -]([a-z]{3,})")
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_LOOK_BACK = 24


class Numbers:
    """`text` is in lower case, and `spelt` are the numbers that it gives in words."""

    def __init__(self, text: str, spelt: Sequence[int]) -> None:
        # Most long chats have lists, whose numbers would vouch for any small quantity.
        counted = CODE.sub(" ", LIST_NUMBER.sub("", text))
        self._listed = set(LIST_NUMBER.findall(text))
        written = set(_NUMBER.findall(counted))
        self._forms = {form for number in written for form in (*_forms(number), *_parts(number))}
        self._forms.update(map(str, spelt), map(_scaled, _SCALED.finditer(counted)))
        self._forms.update(re.sub(r"\D", "", number) for number in _SPACED.findall(counted))
        self._forms.update(map(_time, _CLOCK.finditer(counted)))
        self._forms.update(_PADDED.findall(counted))
        self._forms.update(str(value) for _, value in spelt_numbers(counted))
        self._counted = set(_COUNTED.findall(counted))
        self._decimals = {float(number) for number in written if re.fullmatch(r"\d{1,9}\.\d+", number)}
        self._percentages = {float(number) for number in re.findall(r"(?<![\d.])(\d{1,9}\.\d+) ?%", counted)}
        self._versions = set(_VERSION.findall(counted))

    def lacking(self, claim: str) -> list[str]:
        claim = _SPACED.sub(self._closed_up, CODE.sub(" ", claim))
        return [*(number[0] for number in _NUMBER.finditer(claim) if not self._has(number)), *self._miscounts(claim)]

    def _miscounts(self, claim: str) -> Iterator[str]:
        """A number in words is mostly the AI's own count, unless the text gives a figure for the same thing."""
        for words, value in spelt_numbers(claim.lower()):
            thing = re.match(r"[ -]([a-z]+)", words.string[words.end() :])
            if value > 2 and thing and thing[1] in self._counted and str(value) not in self._forms:
                yield words[0]

    def _closed_up(self, spaced: re.Match[str]) -> str:
        digits = re.sub(r"\D", "", spaced[0])
        return digits if digits in self._forms else spaced[0]

    def _has(self, number: re.Match[str]) -> bool:
        written, start = number[0], number.start()
        before, onward = number.string[max(0, start - _LOOK_BACK) : start], number.string[start : start + 30].lower()
        forms = set(_forms(written))
        if scaled := _SCALED.match(onward):
            forms.add(_scaled(scaled))
        if time := _CLOCK.match(onward):
            forms.add(_time(time))
        if time := _DOTTED_TIME.fullmatch(written):
            forms.add(f"{int(time[1])}:{time[2]}")
        if onward.startswith(f"{written}%") and written.isdigit() and len(written) < 3:
            forms.add(f"{int(written) / 100}")
        if not forms.isdisjoint(self._forms):
            return True
        is_in_range = re.search(r"\d[–-]$", before) or re.match(r"\d+[–-]\d", onward)
        if (is_in_range or _POINTS_AT.search(before)) and written in self._listed:
            return True  # "option 2", "(2)" and "2-4" are entries of a list
        if written.count(":") > 1 or _PADDED.match(number.string, start):
            return all(part.removeprefix("0") in self._forms for part in written.split(":") if part != "00")
        if (product := _PRODUCT.search(before)) and (product[1].lower(), written) in self._versions:
            return True  # "Python 3" for Python 3.11
        is_rounded = "." in written or _ROUGHLY.search(before)
        if is_rounded or onward.startswith(f"{written}%"):
            exact = self._decimals if is_rounded else self._percentages
            places = len(written.partition(".")[2])
            return any(f"{decimal:.{places}f}" == written for decimal in exact)
        return "," in written and not _THOUSANDS.search(written) and self._forms.issuperset(written.split(","))


def _forms(number: str) -> Iterator[str]:
    bare = _THOUSANDS.sub("", number)
    pointed = bare.replace(",", ".")
    yield from (number, bare, pointed, pointed.removesuffix(".00"), re.sub(r"^0(?=\d:)", "", bare))
    if re.fullmatch(r"\d+\.\d+", pointed):
        yield pointed.rstrip("0")
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", bare):
        yield bare.replace(".", "")


def _parts(number: str) -> Iterator[str]:
    """A time or a list holds its parts, and a version its shorter forms."""
    if not _THOUSANDS.search(number):
        yield from re.split("[,:]", number)
    bare = _THOUSANDS.sub("", number)
    if re.fullmatch(r"\d+\.\d+", bare):
        yield bare.rstrip("0").rstrip(".")
    else:
        yield from (bare[: mark.start()] for mark in re.finditer(r"[.:]", bare))


def _scaled(amount: re.Match[str]) -> str:
    return f"{float(amount[1]) * _SCALES[amount[2]]:.0f}"


def _time(time: re.Match[str]) -> str:
    """On the 24-hour clock."""
    return f"{int(time[1]) % 12 + 12 * (time[3] == 'p')}:{time[2] or '00'}"
