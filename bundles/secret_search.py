"""Finding the secrets in one text."""

import re
from collections.abc import Callable, Iterable, Iterator

from bundles.secret_cues import Cues, beyond_ascii
from bundles.secret_names import value_after_name
from bundles.secret_patterns import NAME_SUFFIX, NAME_TAIL, NAMES, PLACES, SHAPES
from bundles.secret_positions import by_position
from bundles.secret_prose import in_prose
from bundles.secret_strings import by_randomness
from bundles.secret_values import Found, is_chosen, is_literal, is_password_like, is_placeholder, is_random, stands_out
from bundles.secret_words import ATTRIBUTES

_ODD_SPACES = "[\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]"
_JUDGES: dict[str, Callable[[str], bool]] = {
    "literal": bool,
    "like": is_password_like,
    "chosen": stands_out,
    "random": is_random,
    "encoded": lambda value: value.endswith("=") or is_random(value),
}


def find_secrets(text: str) -> list[Found]:
    """Where two finders see the same value, the earlier one names its kind."""
    for space in set(re.findall(_ODD_SPACES, beyond_ascii(text))):
        text = text.replace(space, " ")
    cues = Cues(text)
    return [
        *_by_shape(text, cues),
        *_by_place(text, cues),
        *_by_name(text, cues),
        *by_position(text, cues.narrow_folded),
        *by_randomness(text, cues.narrow),
        *in_prose(text, cues),
    ]


def _matches(text: str, places: Iterable[list[int]], pattern: str, flags: int) -> Iterator[re.Match[str]]:
    """The pattern's matches at the places of each cue."""
    for of_one_cue in places:
        done, compiled = 0, None
        for place in of_one_cue:
            compiled = compiled or re.compile(pattern, flags)
            if place >= done and (match := compiled.match(text, place)):
                done = match.end()
                yield match


def _by_shape(text: str, cues: Cues) -> Iterator[Found]:
    for kind, own, pattern in SHAPES:
        for match in _matches(text, cues.in_long_words(own), pattern, re.ASCII):
            start, end = match.span(match.lastgroup or 0)
            if kind == "private-key" or (_starts_word(text, start) and not is_placeholder(text[start:end])):
                yield start, end, kind


def _starts_word(text: str, position: int) -> bool:
    before = text[max(0, position - 6) : position]
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return True
    return bool(re.search(r"(?:\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)$", before))  # an escape is not part of a word


def _by_place(text: str, cues: Cues) -> Iterator[Found]:
    for kind, judge, own, pattern in PLACES:
        for match in _matches(text, cues.in_any_case(own), pattern, re.IGNORECASE | re.MULTILINE):
            value = match["value"]
            if is_literal(value) and _JUDGES[judge](value):
                yield *match.span("value"), kind


def _by_name(text: str, cues: Cues) -> Iterator[Found]:
    for kind, own, name in NAMES:
        resume = tails_resume = 0  # a long value is read once, even if it is turned down
        if not (places := cues.in_any_case(own)):
            continue
        folded = cues.narrow_folded if own[0].isascii() else cues.folded
        for match in _matches(folded, places, rf"(?:{name}){NAME_SUFFIX}{NAME_TAIL}(?![a-z0-9_])", 0):
            if match.start() < (tails_resume if match["tail"] else resume):
                continue
            if not (found := value_after_name(text, match.span(), kind)):
                continue
            tails_resume = found[1]
            if not match["tail"] or _suits_tail(text[found[0] : found[1]], match["tail"]):
                resume = found[1]
                yield found


def _suits_tail(value: str, tail: str) -> bool:
    is_attribute = any(re.fullmatch(ATTRIBUTES, word) for word in tail.split("_"))
    return not is_attribute and is_password_like(value) and (is_chosen(value) or is_random(value, shortest=20))
