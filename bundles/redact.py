"""Replacing API keys, tokens, private keys and passwords with `[REDACTED:kind]`. Standard library only."""

import re
from collections.abc import Iterator, Sequence

from bundles.secret_names import value_after_name
from bundles.secret_patterns import NAME_SUFFIX, NAMES, PLACES, SHAPES
from bundles.secret_values import is_literal, is_placeholder, is_random, is_word

Finding = tuple[int, int, str]  # start, end, kind

_MOST_ECHOED = 200  # each costs one more pass over the text


def redact(text: str) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each one removed. Redacting again changes nothing."""
    (clean,), kinds = redact_together([text])
    return clean, kinds


def redact_together(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Redacts the turns of one conversation. A secret found in one also goes wherever another repeats it bare."""
    findings = [_find(text) for text in texts]
    known = {text[start:end]: kind for text, found in zip(texts, findings, strict=True) for start, end, kind in found}
    echoed = [(secret, kind) for secret, kind in known.items() if _is_distinctive(secret)][:_MOST_ECHOED]
    cleaned: list[str] = []
    kinds: list[str] = []
    for text, found in zip(texts, findings, strict=True):
        found.extend(_echoes(text, echoed))
        for _ in range(3):  # removing one secret can lay bare its neighbour
            if not found:
                break
            text = _replace(text, found, kinds)
            found = _find(text)
        cleaned.append(text)
    return cleaned, kinds


def _find(text: str) -> list[Finding]:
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


def _by_shape(text: str) -> Iterator[Finding]:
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


def _by_place(text: str, folded: str) -> Iterator[Finding]:
    for kind, judge, cues, pattern in PLACES:
        for match in _matches(text, folded, cues, pattern, re.IGNORECASE | re.MULTILINE):
            value = match["value"]
            encoded = judge == "encoded" and value.endswith("=")
            if is_literal(value) and (judge == "literal" or encoded or is_random(value)):
                yield *match.span("value"), kind


def _by_name(text: str, folded: str) -> Iterator[Finding]:
    for kind, cues, name in NAMES:
        resume = 0
        for match in _matches(folded, folded, cues, rf"(?:{name}){NAME_SUFFIX}(?![a-z0-9_])", 0):
            if match.start() >= resume and (span := value_after_name(text, match.span(), kind)):
                resume = span[1]
                yield *span, kind


def _is_distinctive(secret: str) -> bool:
    """A password such as "postgres" or "123456" means something else everywhere else."""
    plain = is_word(secret.replace("_", "-")) or secret.isdigit()
    return 7 <= len(secret) <= 500 and not plain and secret not in "[REDACTED:"


def _echoes(text: str, secrets: list[tuple[str, str]]) -> Iterator[Finding]:
    for secret, kind in secrets:
        start = text.find(secret)
        while start >= 0:
            end = start + len(secret)
            yield start, end, kind
            start = text.find(secret, end)


def _replace(text: str, findings: list[Finding], kinds: list[str]) -> str:
    """Overlapping findings become one mark, named by the first, whose kind is added to `kinds`."""
    pieces: list[str] = []
    done = 0
    for start, end, kind in sorted(findings, key=lambda finding: finding[0]):
        if start >= done:
            pieces += [text[done:start], f"[REDACTED:{kind}]"]
            kinds.append(kind)
        done = max(done, end)
    return "".join(pieces) + text[done:]
