"""Finding the secrets in one text."""

import re
from collections.abc import Iterator

from bundles.secret_names import value_after_name
from bundles.secret_patterns import NAME_SUFFIX, NAMES, PLACES, SHAPES
from bundles.secret_positions import by_position
from bundles.secret_prose import in_prose
from bundles.secret_strings import by_randomness
from bundles.secret_values import Found, is_literal, is_password_like, is_placeholder, is_random

_ODD_SPACES = "[\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]"


def find_secrets(text: str) -> list[Found]:
    """Where two finders see the same value, the earlier one names its kind."""
    text = text if text.isascii() else re.sub(_ODD_SPACES, " ", text)
    folded = text.replace("İ", "I").lower()  # the one letter whose lower case is longer, which would shift positions
    # One emoji makes Python keep four bytes a character, and searching that much slower.
    narrow = text.encode("ascii", "replace").decode()
    narrow_folded = narrow.lower()
    return [
        *_by_shape(text, narrow),
        *_by_place(text, narrow_folded),
        *_by_name(text, folded, narrow_folded),
        *by_position(text, narrow_folded),
        *by_randomness(text, narrow),
        *in_prose(text, folded),
    ]


def _matches(text: str, searched: str, cues: tuple[str, ...], pattern: str, flags: int) -> Iterator[re.Match[str]]:
    """The pattern's matches in `text` at the places where `searched` has a cue."""
    for cue in cues:
        position = searched.find(cue)
        if position < 0:
            continue
        match_at = re.compile(pattern, flags).match
        while position >= 0:
            if match := match_at(text, position):
                yield match
            position = searched.find(cue, match.end() if match else position + 1)


def _by_shape(text: str, narrow: str) -> Iterator[Found]:
    for kind, cues, pattern in SHAPES:
        for match in _matches(text, narrow, cues, pattern, re.ASCII):
            start, end = match.span(match.lastgroup or 0)
            if kind == "private-key" or (_starts_word(text, start) and not is_placeholder(text[start:end])):
                yield start, end, kind


def _starts_word(text: str, position: int) -> bool:
    before = text[max(0, position - 6) : position]
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return True
    return bool(re.search(r"(?:\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)$", before))  # an escape is not part of a word


def _by_place(text: str, folded: str) -> Iterator[Found]:
    for kind, judge, cues, pattern in PLACES:
        for match in _matches(text, folded, cues, pattern, re.IGNORECASE | re.MULTILINE):
            value = match["value"]
            encoded = judge == "encoded" and value.endswith("=")
            looks_right = is_password_like(value) if judge == "like" else encoded or is_random(value)
            if is_literal(value) and (judge == "literal" or looks_right):
                yield *match.span("value"), kind


def _by_name(text: str, folded: str, narrow_folded: str) -> Iterator[Found]:
    for kind, cues, name in NAMES:
        resume, searched = 0, narrow_folded if cues[0].isascii() else folded
        for match in _matches(folded, searched, cues, rf"(?:{name}){NAME_SUFFIX}(?![a-z0-9_])", 0):
            if match.start() >= resume and (found := value_after_name(text, match.span(), kind)):
                resume = found[1]
                yield found
