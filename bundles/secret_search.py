"""Finding the secrets in one text."""

import re
from collections.abc import Iterator

from bundles.secret_names import value_after_name
from bundles.secret_patterns import NAME_SUFFIX, NAMES, PLACES, SHAPES
from bundles.secret_values import is_literal, is_placeholder, is_random

Found = tuple[int, int, str]  # start, end, kind
DOUBTFUL = "doubtful"  # the kind of a value that may be a secret, and is left in


def find_secrets(text: str) -> list[Found]:
    folded = text.replace("İ", "I").lower()  # the one letter whose lower case is longer, which would shift positions
    return [*_by_shape(text), *_by_place(text, folded), *_by_name(text, folded)]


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


def _by_shape(text: str) -> Iterator[Found]:
    for kind, cues, pattern in SHAPES:
        for match in _matches(text, text, cues, pattern, re.ASCII):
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
            if is_literal(value) and (judge == "literal" or encoded or is_random(value)):
                yield *match.span("value"), kind


def _by_name(text: str, folded: str) -> Iterator[Found]:
    for kind, cues, name in NAMES:
        resume = 0
        for match in _matches(folded, folded, cues, rf"(?:{name}){NAME_SUFFIX}(?![a-z0-9_])", 0):
            if match.start() >= resume and (span := value_after_name(text, match.span(), kind)):
                resume = span[1]
                yield *span, kind
