"""Gives every item its id and its score. An excerpt's is a chance, so whatever must go in before those is above 1."""

from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from bundles.fit import item_cost
from bundles.model import Item, Passage, item_id
from pipeline.draft import Draft, Unit
from pipeline.merge import retire_replaced
from pipeline.scoring.features import column
from pipeline.scoring.worth import worth
from pipeline.stages.ranking.excerpts import LAST_EXCHANGE, excerpt_values

_CLAIMS = ("goal", "decision", "preference", "dead_end", "open")
_WHAT_IS_OWED = 4.0
_BRIEF = 3.0
_BRIEFS_FACT = 2.5
_CHOSEN_WORK = 1.8  # by an AI's brief
_CARRIED = 1.2  # chosen once already, and the chat that it came from is gone
_ATTACHMENT = 1.0
_LEAST_WORK = 0.15  # anything less likely is an example, and stays in the dialogue
_WHOLENESS = 1.3  # a whole piece is worth more than its lines
_LIFT = 0.2
_NAME_SHARE = 0.9  # of the chance of its last mention
_KIND_CUES = {
    "goal": {"goal", "want"},
    "decision": {"commit", "choose", "adopt", "change", "recommend"},
    "preference": {"standing", "lasting"},
    "dead_end": {"failure", "tried", "cause", "fix"},
    "open": {"later", "unsettled", "offer"},
}


def run(draft: Draft) -> None:
    scores = _Scores(draft)
    items: dict[str, Item] = {}
    for found in draft.found:
        score = round(scores.of(found), 5) if found.status == "active" else 0.0
        if found.kind == "code" and found.status == "active" and not score:
            continue
        item = replace(found, id=found.id or _id(found), score=score)
        if item.status == "active" or item.id not in items:
            items[item.id] = item
    claimed = {
        item.passages[0] for item in items.values() if item.kind in _CLAIMS and item.passages and not item.likely
    }
    kept = [
        item
        for item in items.values()
        if (not item.superseded_by or item.superseded_by in items) and not (item.likely and item.passages[0] in claimed)
    ]
    draft.items = sorted(retire_replaced(kept, draft), key=lambda item: -item.score)


def _id(item: Item) -> str:
    return item_id(item.source, item.kind, f"{item.passages[0]}" if item.excerpt else item.text)


class _Scores:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._units: dict[int, list[Unit]] = defaultdict(list)
        for unit in draft.units:
            self._units[unit.turn].append(unit)
        self._chances = worth(draft)
        self._costs = column(item_cost(item) for item in draft.found if item.excerpt and item.origin != "carried")
        values = excerpt_values(draft, self._chances, self._costs)
        weights = self._learned_weights()
        # A kind that was missed is lifted too, as no weight would bring in a line that is worth next to nothing.
        weighted = np.minimum(values * weights + _LIFT * np.maximum(weights - 1, 0), _CHOSEN_WORK)
        self._excerpts = np.where(values < LAST_EXCHANGE, weighted, values).tolist()
        whole = [
            item for item in draft.found if (item.kind, item.status, item.origin) == ("code", "active", "assistant")
        ]
        self._largest_work = max(
            (item for item in whole if not item.part), key=lambda item: len(item.text), default=None
        )

    def of(self, item: Item) -> float:
        if item.likely:
            return item.score
        if item.place and item.origin != "carried":
            return float(self._excerpts[item.place.number])
        score = self._of_work(item) if item.kind == "code" else self._of_statement(item)
        return score * self._draft.weights.get(item.kind, 1.0)

    def _of_work(self, work: Item) -> float:
        if work.origin in ("carried", "model"):
            return _CARRIED
        rows = self._rows(work.passages)
        chance = float(np.average(self._chances[rows], weights=self._costs[rows]))
        if work.score:
            return _CHOSEN_WORK + work.score * chance / 10
        if work is self._largest_work:
            chance = max(chance, _LEAST_WORK)
        return _WHOLENESS * chance if chance >= _LEAST_WORK else 0.0

    def _of_statement(self, item: Item) -> float:
        if item.origin == "carried":
            return _CARRIED if item.kind in ("fact", "entity") else _BRIEF
        if item.role == "attachment":
            return _ATTACHMENT
        if item.role == "stop":
            return item.score or _WHAT_IS_OWED
        if item.kind == "entity":
            return _NAME_SHARE * float(self._chances[self._rows(item.passages[-1:])].max())
        if item.origin == "model":
            return _BRIEFS_FACT if item.kind == "fact" else _BRIEF
        return item.score or _BRIEF

    def _learned_weights(self) -> np.ndarray:
        """An excerpt counts as each kind that was drawn from it or that its wording suggests: the heaviest of them."""
        draft = self._draft
        weights = np.ones(len(draft.units))
        for kind, weight in sorted(draft.weights.items(), key=lambda pair: pair[1]):
            drawn = [at for item in draft.found if item.kind == kind and not item.excerpt for at in item.passages]
            worded = [unit.number for unit in draft.units if _suggests(unit, kind)]
            # Scores are spread widely, so a small weight alone would move nothing across the budget's edge.
            weights[[*self._rows(drawn), *worded]] = weight**3
        return weights

    def _rows(self, passages: list[Passage]) -> list[int]:
        return [
            unit.number
            for at in passages
            for unit in self._units[at.turn]
            if unit.start < at.end and at.start < unit.end
        ]


def _suggests(unit: Unit, kind: str) -> bool:
    if kind == "code":
        return unit.form == "code"
    if kind == "fact":
        return unit.is_prose and any(map(str.isdigit, unit.text))
    return not unit.cues.isdisjoint(_KIND_CUES.get(kind, ()))
