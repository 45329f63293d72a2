"""Replacing API keys, tokens, private keys and passwords with `[REDACTED:kind]`. Standard library only."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from bundles.secret_search import DOUBTFUL, Found, find_secrets
from bundles.secret_values import is_distinctive

HIDDEN = "hidden"  # the kind of a value that the person marked
MARK = r"\[REDACTED:[\w-]{1,40}\]"

_BETWEEN_TEXTS = "\n\0\n"
_ROUNDS = 3  # removing one secret can lay bare its neighbour
_SHORT = 6  # a shorter value is likely to be part of other words by chance
_FEW = 100  # values; for more, one slow pass over the text beats a quick pass for each


class Span(NamedTuple):
    """Characters start:end of the redacted text, and the value that they stand for."""

    start: int
    end: int
    kind: str
    value: str


class Cleaned(NamedTuple):
    text: str
    secrets: list[Span]
    doubtful: list[Span]  # still in the text


def redact(text: str) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each one removed. Redacting again changes nothing."""
    (clean,), kinds = redact_together([text])
    return clean, kinds


def redact_together(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Redacts related texts. A secret found in one also goes wherever another repeats it bare."""
    cleaned = clean_together(texts)
    return [each.text for each in cleaned], [secret.kind for each in cleaned for secret in each.secrets]


def clean_together(
    texts: Sequence[str], restore: Collection[str] = (), hide: Mapping[str, str] | None = None
) -> list[Cleaned]:
    """As `redact_together`, with places. Values in `restore` stay; those in `hide` go, as the kind they map to."""
    whole = _BETWEEN_TEXTS.join(texts)
    starts = list(accumulate((len(text) + len(_BETWEEN_TEXTS) for text in texts), initial=0))
    restored = _merged(_occurrences(whole, dict.fromkeys(restore, "")))
    secrets = _merged(_occurrences(whole, hide or {}))
    doubtful: list[Found] = []
    for round_number in range(_ROUNDS):
        found = [each for each in _find_around(whole, secrets) if not _within(each, restored)]
        if not round_number:
            doubtful = [each for each in found if each[2] == DOUBTFUL]
        if not (found := [each for each in found if each[2] != DOUBTFUL]):
            break
        hunted = {whole[start:end]: kind for start, end, kind in found if is_distinctive(whole[start:end])}
        echoes = [each for each in _occurrences(whole, hunted) if not _within(each, restored)]
        secrets = _merged([*secrets, *found, *echoes])
    doubtful = [each for each in _merged(doubtful) if not _touches(each, secrets)]
    shares: list[list[Found]] = [[] for _ in texts]
    for start, end, kind in sorted(secrets + doubtful):
        index = bisect_right(starts, start) - 1
        while index < len(texts) and starts[index] < end:
            first, last = max(start - starts[index], 0), min(end - starts[index], len(texts[index]))
            shares[index] += [(first, last, kind)] if first < last else []
            index += 1
    return [_replaced(text, share) for text, share in zip(texts, shares, strict=True)]


def original_position(position: int, secrets: Sequence[Span], is_end: bool = False) -> int:
    """Where a place in the redacted text was in the original. A place inside a mark moves out to its edge."""
    return _original_positions([position], secrets, is_end)[0]


def _original_positions(positions: Iterable[int], secrets: Sequence[Span], is_end: bool) -> list[int]:
    shifts = list(accumulate((len(each.value) - (each.end - each.start) for each in secrets), initial=0))
    ends = [each.end for each in secrets]
    originals = []
    for position in positions:
        passed = bisect_right(ends, position)
        if passed < len(secrets) and secrets[passed].start < position:
            position, passed = (ends[passed], passed + 1) if is_end else (secrets[passed].start, passed)
        originals.append(position + shifts[passed])
    return originals


def _find_around(text: str, secrets: list[Found]) -> list[Found]:
    """What is found once `secrets` are gone, with places in the original text."""
    clean, marks, _ = _replaced(text, secrets)
    found = find_secrets(clean)
    starts = _original_positions([each[0] for each in found], marks, False)
    ends = _original_positions([each[1] for each in found], marks, True)
    return list(zip(starts, ends, [each[2] for each in found], strict=True))


def _occurrences(text: str, kinds: Mapping[str, str]) -> list[Found]:
    """Every place of each value, outside the marks that the text already has."""
    found = [(start, start + len(value), kinds[value]) for start, value in _places(text, kinds.keys() - {""})]
    marks = [(*mark.span(), "") for mark in re.finditer(MARK, text)] if found else []
    return [each for each in found if not _within(each, marks)]


def _places(text: str, values: set[str]) -> Iterator[tuple[int, str]]:
    long = {value for value in values if len(value) >= _SHORT}
    for value in values - long:
        literal = re.escape(value)
        as_words = list(re.finditer(rf"{literal}(?<![A-Za-z0-9]{literal})(?![A-Za-z0-9])", text))
        yield from ((match.start(), value) for match in as_words or re.finditer(literal, text))
    if len(long) <= _FEW:
        for value in long:
            start = text.find(value)
            while start >= 0:
                yield start, value
                start = text.find(value, start + len(value))
        return
    lengths: dict[str, set[int]] = {}
    for value in long:
        lengths.setdefault(value[:_SHORT], set()).add(len(value))
    for start in range(len(text)):
        for length in lengths.get(text[start : start + _SHORT], ()):
            if (value := text[start : start + length]) in long:
                yield start, value


def _merged(found: Iterable[Found]) -> list[Found]:
    """In order. Overlapping places become one, of the first one's kind."""
    merged: list[Found] = []
    for start, end, kind in sorted(found, key=lambda each: each[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged


def _within(found: Found, ordered: list[Found]) -> bool:
    index = bisect_right(ordered, found[0], key=lambda each: each[0])
    return index > 0 and found[1] <= ordered[index - 1][1]


def _touches(found: Found, ordered: list[Found]) -> bool:
    index = bisect_right(ordered, found[1] - 1, key=lambda each: each[0])
    return index > 0 and found[0] < ordered[index - 1][1]


def _replaced(text: str, ordered: list[Found]) -> Cleaned:
    pieces: list[str] = []
    secrets: list[Span] = []
    doubtful: list[Span] = []
    done = shift = 0
    for start, end, kind in ordered:
        value = text[start:end]
        shown = value if kind == DOUBTFUL else f"[REDACTED:{kind}]"
        (doubtful if kind == DOUBTFUL else secrets).append(Span(start + shift, start + shift + len(shown), kind, value))
        pieces += [text[done:start], shown]
        done, shift = end, shift + len(shown) - len(value)
    return Cleaned("".join(pieces) + text[done:], secrets, doubtful)
