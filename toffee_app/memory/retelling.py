"""Whether an AI's line from a later conversation tells an earlier line's subject differently.

Each summary words things afresh, and none knows what it overturns, so the exact tests of `rivals` miss most changes.
Shared words cannot prove one either: this finds conflicts, and never retires a line.
"""

import re
from functools import lru_cache

from bundles.model import Item
from pipeline.text.cues import lexicon_for
from pipeline.text.words import terms_of, words_of

_COMPARED_CHARS = 600
_STEM_CHARS = 5
_LEAST_SHARED, _LEAST_SHARE = 3, 0.6  # of the terms of the shorter line
_LEAST_REFUSED = 2
_DOUBLED = re.compile(r"(?<=([a-z]))\1$")  # what "running" leaves beyond "run"


def retells(earlier: Item, later: Item) -> bool:
    was, now = terms_in(earlier.text), terms_in(later.text)
    if later.kind == "dead_end":
        return _mostly_shared(was, now, _LEAST_SHARED)
    refusals = (tuple(set(terms_in(phrase)) - set(now)) for phrase in later.rejected)
    if any(_mostly_shared(was, refused, _LEAST_REFUSED) for refused in refusals):
        return True
    # Lines of one project share its vocabulary, so they must also open with the same subject.
    is_alike = was[:1] == now[:1] and _mostly_shared(was, now, _LEAST_SHARED)
    return is_alike and not (_is_within(was, now) or _is_within(now, was))


@lru_cache(maxsize=4096)
def terms_in(text: str) -> tuple[str, ...]:
    """In order, since a list may change in nothing else."""
    text = text[:_COMPARED_CHARS]
    stop = lexicon_for([text]).stop
    stems = ([word] if word.isdigit() else sorted(terms_of([word], stop)) for word in words_of(text))
    return tuple(dict.fromkeys(_DOUBLED.sub("", stem[:_STEM_CHARS]) for each in stems for stem in each))


def _mostly_shared(one: tuple[str, ...], other: tuple[str, ...], least: int) -> bool:
    return len(set(one) & set(other)) >= max(least, _LEAST_SHARE * min(len(one), len(other)))


def _is_within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    return part == tuple(term for term in whole if term in part)
