"""Replacing API keys, tokens, private keys and passwords with `[REDACTED:kind]`. Standard library only."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from bundles.secret_search import find_secrets
from bundles.secret_values import DOUBTFUL, Found, is_distinctive

HIDDEN = "hidden"  # the kind of a value that the person marked
MARK = r"\[REDACTED:[\w-]{1,40}\]"

_BETWEEN_TEXTS = "\n\0\n"
_ROUNDS = 3  # removing one secret can lay bare its neighbour
_REREAD = 800  # characters on either side of a secret
_SHORT = 6  # a shorter value is likely to be part of other words by chance
_FEW = 100  # values; for more, one slow pass over the text beats a quick pass for each


# Plain classes, since importing `typing` or `dataclasses` would slow every hook.
class Span:
    """Characters start:end of the redacted text, and the value that they stand for."""

    def __init__(self, start: int, end: int, kind: str, value: str) -> None:
        self.start, self.end, self.kind, self.value = start, end, kind, value


class Cleaned:
    """A text without its secrets. The doubtful values are still in it."""

    def __init__(self, text: str, secrets: list[Span], doubtful: list[Span]) -> None:
        self.text, self.secrets, self.doubtful = text, secrets, doubtful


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
    found = [each for each in _find_around(whole, secrets) if not _within(each, restored)]
    doubtful = [each for each in found if each[2] == DOUBTFUL]
    for _ in range(_ROUNDS):
        if not (found := [each for each in found if each[2] != DOUBTFUL and not _within(each, restored)]):
            break
        repeats = [each for each in _occurrences(whole, _repeats_of(whole, found)) if not _within(each, restored)]
        doubtful += [each for each in repeats if each[2] == DOUBTFUL]
        found += [each for each in repeats if each[2] != DOUBTFUL]
        secrets = _merged([*secrets, *found])
        found = _find_beside(whole, secrets, found)
    doubtful = _merged(each for each in doubtful if not _touches(each, secrets))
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


def _repeats_of(text: str, found: list[Found]) -> dict[str, str]:
    """What to look for in the rest of the text. The repeat of a value that is also a word is only doubtful."""
    kinds: dict[str, str] = {}
    for value, kind in {text[start:end]: kind for start, end, kind in found}.items():
        if is_distinctive(value):
            kinds |= dict.fromkeys(_spellings(value), kind)
        elif len(value) >= _SHORT:
            kinds.setdefault(value, DOUBTFUL)
    return kinds


def _spellings(value: str) -> set[str]:
    """The value as it is typed, as a URL carries it, and without the spaces between its groups."""
    decoded = re.sub(r"%([2-7][0-9A-Fa-f])", lambda code: chr(int(code[1], 16)), value)
    encoded = re.sub(r"[ -,/:-@\[-^`{-}]", lambda sign: f"%{ord(sign[0]):02X}", decoded)
    return {value, *filter(is_distinctive, (decoded, encoded, "".join(value.split())))}


def _find_beside(text: str, secrets: list[Found], new: list[Found]) -> list[Found]:
    """What removing the new secrets lays bare. Only the lines around them are read again."""
    found = []
    for start, end, _ in _merged((max(0, start - _REREAD), end + _REREAD, "") for start, end, _ in new):
        first = bisect_right(secrets, start, key=lambda each: each[1])
        inside = secrets[first : bisect_right(secrets, end, key=lambda each: each[0])]
        start, end = min(start, inside[0][0]), max(end, inside[-1][1])
        shifted = [(one - start, other - start, kind) for one, other, kind in inside]
        for one, other, kind in _find_around(text[start:end], shifted):
            # At a cut edge, the words that show a value to be harmless may be missing.
            if (not start or one > _REREAD // 2) and (end >= len(text) or other < end - start - _REREAD // 2):
                found.append((one + start, other + start, kind))
    return [each for each in found if not _within(each, secrets)]


def _find_around(text: str, secrets: list[Found]) -> list[Found]:
    """What is found once `secrets` are gone, with places in the original text."""
    clean = _replaced(text, secrets)
    found, marks = find_secrets(clean.text), clean.secrets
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
