"""Stage 7: turn each item's worth into worth per token, given what the better items already say.

Recency, frequency, who spoke and what later turns build on are features of the scorers that gave the worth.
"""

import heapq
from collections import defaultdict

from bundles.fit import item_cost
from bundles.model import Item, Passage, item_id
from bundles.wording import ASKED, LAST_REQUEST
from pipeline.analysis import usage
from pipeline.draft import Draft
from pipeline.stages.decisions.supersede import is_choice, supersede

_CARRIED_SCORE = 0.1  # already chosen once, and the chat that it came from is gone
_FOCUS_BOOST = 6.0
_FILLER_SCORE = 0.001  # below this an item is padding, however much room is left
_REPEAT_SHARE = 0.85
_NEIGHBOURS_PER_TERM = 6


def run(draft: Draft) -> None:
    _retire_replaced(draft)
    items = _distinct(draft.items)
    active = [item for item in items if item.status == "active"]
    focus = draft.lexicon.terms(draft.focus)
    prose = [item for item in active if item.kind not in ("entity", "code")]
    terms = {
        item.id: draft.lexicon.terms(" ".join([item.text, *item.rejected, item.reason]))
        for item in (active if focus else prose)
    }
    for item in items:
        if item.status != "active":
            item.score = 0.0
            continue
        item.score = _CARRIED_SCORE if item.origin == "carried" else item.score / item_cost(item)
        item.score *= draft.weights.get(item.kind, 1.0)
        if shared := focus and focus & terms[item.id]:
            item.score *= 1 + _FOCUS_BOOST * (len(shared) / len(focus)) ** 0.5
    _discount_repeats(draft, prose, terms)
    for item in active:
        is_filler = item.score < _FILLER_SCORE and item.kind in ("fact", "entity")
        item.score = 0.0 if is_filler else round(item.score, 7)
    draft.items = sorted((item for item in items if item.score or item.kind != "fact"), key=lambda item: -item.score)


def _retire_replaced(draft: Draft) -> None:
    """Done here because a decision can overturn a preference or part of the goal, which later stages find."""
    if not draft.model or any(item.origin == "carried" for item in draft.items):
        choices = [item for item in draft.items if is_choice(item)]
        supersede(sorted(choices, key=lambda item: max(item.turns, default=-1)), draft.lexicon)


def _distinct(items: list[Item]) -> list[Item]:
    """One item for each wording. Said twice, it cites both turns, and its latest state counts."""
    by_id: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        # The last request may repeat a goal word for word, and is still an item of its own.
        role = LAST_REQUEST if item.label.startswith(LAST_REQUEST) else item.kind
        item.id = item_id(item.source, role, item.text)
        if not (item.kind == "code" and item.status != "active" and item.id in by_id):
            by_id[item.id].append(item)
    return [_joined(twins) if len(twins) > 1 else twins[0] for twins in by_id.values()]


def _joined(twins: list[Item]) -> Item:
    # Asking for the goal again does not make it a passing request.
    item = next((twin for twin in reversed(twins) if twin.label != ASKED), twins[-1])
    item.score = max(twin.score for twin in twins)
    if any(twin.origin == "carried" for twin in twins):
        item.origin = "carried"
    if item.kind != "code":
        item.turns = sorted({turn for twin in twins for turn in twin.turns})
        item.passages = list(dict.fromkeys(passage for twin in twins for passage in twin.passages))
    return item


def _discount_repeats(draft: Draft, items: list[Item], terms: dict[str, frozenset[str]]) -> None:
    """Best first; a note loses score for the share of it that one better item, or all of them together, holds."""
    used = usage(draft)
    queue = [(-item.score, position, False) for position, item in enumerate(items)]
    heapq.heapify(queue)
    holders: dict[str, list[frozenset[str]]] = defaultdict(list)
    quoted: set[Passage] = set()
    while queue:
        _, position, discounted = heapq.heappop(queue)
        item = items[position]
        own = terms[item.id]
        if item.kind == "fact" and item.origin in ("assistant", "pasted") and own:
            is_quoted = len(item.passages) <= 2 and quoted.issuperset(item.passages[-1:])
            if is_quoted or item.score < _FILLER_SCORE:
                item.score = 0.0
                continue
            near = set().union(*[holders[term][-_NEIGHBOURS_PER_TERM:] for term in own & holders.keys()])
            repeated = max(map(len, map(own.intersection, near)), default=0) / len(own)
            if repeated >= _REPEAT_SHARE:
                item.score = 0.0
                continue
            if not discounted:
                known = used.weight(own & holders.keys()) / used.weight(own)
                item.score *= (1 - repeated**2) * (1 - 0.6 * known)
                heapq.heappush(queue, (-item.score, position, True))
                continue
        if len(item.passages) <= 2:
            quoted.update(item.passages)
        for term in own:
            holders[term].append(own)
