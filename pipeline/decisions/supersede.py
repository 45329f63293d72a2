"""A later choice on the same subject replaces the earlier one.

Retiring a decision that still holds is as bad as keeping a dead one. So a decision is superseded only when a later
one overturns all of it; if only a part is overturned, it stays and points at the change.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from bundles.model import Item, item_id
from pipeline.cues import Lexicon
from pipeline.words import likeness, share_within, words_of

_RIVALS_PER_TERM = 12  # the latest decisions that share a term; keeps long chats linear
_SINGLE_SUBJECT_TERMS = 6
_SEVERAL_PARTS = r"[.!?;。；] ?\w|<and>|\+"


@dataclass
class _Choice:
    item: Item
    terms: frozenset[str]  # of what it chooses
    against: list[frozenset[str]]
    cues: frozenset[str]


def supersede(decisions: list[Item], lexicon: Lexicon, across_chats: bool = False) -> None:
    """`decisions` are in the order in which they were made."""
    by_term: dict[str, list[_Choice]] = defaultdict(list)
    for item in decisions:
        later = _choice(item, lexicon)
        subjects = sorted(later.terms.union(*later.against))
        rivals = {id(rival): rival for term in subjects for rival in by_term[term][-_RIVALS_PER_TERM:]}
        for earlier in rivals.values():
            is_rival = earlier.item.source != item.source if across_chats else _is_later(item, earlier.item)
            if earlier.item.status == "active" and is_rival:
                _compare(earlier, later, lexicon)
        for term in later.terms:
            by_term[term].append(later)


def _is_later(item: Item, other: Item) -> bool:
    if other.origin == "carried" and item.origin != "carried":
        return True
    return max(item.turns) > max(other.turns)


def _choice(item: Item, lexicon: Lexicon) -> _Choice:
    against = [terms for phrase in item.rejected if (terms := lexicon.terms(phrase))]
    chosen = item.text
    for phrase in (*item.rejected, item.reason):
        chosen = chosen.replace(phrase, " ") if phrase else chosen
    verbs = lexicon.pattern("<over>|<drop>|<dropped>|<choosing>")
    return _Choice(item, lexicon.terms(verbs.sub(" ", chosen)), against, lexicon.cues(words_of(item.text)))


def _compare(earlier: _Choice, later: _Choice, lexicon: Lexicon) -> None:
    refused = any(_overturns(terms - later.terms, earlier.terms) for terms in later.against)
    restored = any(terms <= later.terms for terms in earlier.against) and bool(later.cues & {"change", "choose"})
    if not (refused or restored or _same_slot(earlier, later)):
        return
    one_part = not lexicon.pattern(_SEVERAL_PARTS).search(earlier.item.text)
    if one_part and (len(earlier.terms) <= _SINGLE_SUBJECT_TERMS or earlier.item.origin == "assistant"):
        earlier.item.status = "superseded"
        earlier.item.superseded_by = later.item.id or item_id(later.item.source, later.item.kind, later.item.text)
        if not refused:
            later.item.rejected = [*later.item.rejected, earlier.item.text.rstrip(".")]
    elif earlier.item.source == later.item.source:
        earlier.item.label = f"partly changed in turn {max(later.item.turns)}"
    else:
        earlier.item.label = "partly changed in a later chat"


def _overturns(refused: frozenset[str], chosen: frozenset[str]) -> bool:
    return bool(refused) and (share_within(refused, chosen) >= 0.66 or chosen <= refused)


def _same_slot(earlier: _Choice, later: _Choice) -> bool:
    """The same words around another value: "limit it to 50 rows", then "limit it to 20 rows"."""
    shared, was, now = earlier.terms & later.terms, earlier.terms - later.terms, later.terms - earlier.terms
    if not (shared and was and now) or "additive" in later.cues:
        return False
    if all(re.search(r"\d", term) for term in was) and any(re.search(r"\d", term) for term in now):
        # "Add a test for case 1" and "add a test for case 2" are both wanted.
        return len(was) == 1 and ("change" in later.cues or (len(now) == 1 and len(shared) >= 2))
    return "change" in later.cues and len(was) <= 2 and likeness(earlier.terms, later.terms) >= 0.25
