"""Stage 7: one worth per token for every item. The scorer's chance comes first; what better items say lowers it."""

import heapq
from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from bundles.fit import item_cost
from bundles.model import Item, Passage, item_id
from pipeline.draft import Draft
from pipeline.merge import retire_replaced
from pipeline.scoring.features import column
from pipeline.scoring.usage import usage
from pipeline.scoring.worth import worth
from pipeline.stages.code.versions import linked_works, newest
from pipeline.stages.decisions.links import closing_question

# Scores are chances, so whatever must go in before any excerpt is above 1.
_STATE, _BRIEF, _STOP, _CHOSEN_WORK = 4.0, 3.0, 2.0, 1.8
_CARRIED = 1.2  # chosen once already, and the chat that it came from is gone
_SAID_BONUS = 0.25
_LAST_ANSWER_BONUS = 0.15
_WORK_FAVOUR = 1.2  # a piece of work is of use only whole
_LEAST_WORK = 0.25  # anything less likely is an example, and stays in the dialogue
_NAME_SHARE = 0.9
_WORTHLESS = 0.02
_REPEAT_FLOOR = 0.6  # the share of its worth that a unit keeps if better ones hold all its terms
_REQUEST_UNITS = 3  # at each end of the last prompt
_INTERIM_SHARE = 0.5  # "Now the tests." is worth little once the agent has given its report
_REPLACED_SHARE = 0.3
_DENSITY_POWER = 0.6


def run(draft: Draft) -> None:
    excerpts = [item for item in draft.found if item.excerpt and item.origin != "carried"]
    costs = column(map(item_cost, excerpts))
    chances = worth(draft)
    places = _Places(draft)
    scores = {id(item): _work_score(item, chances, costs, places) for item in draft.found if item.kind == "code"}
    values = chances
    if draft.units:
        values = _discounted(draft, _with_the_end(draft, _favoured(draft, chances, costs))) * _learned_weights(
            draft, places
        )
    for excerpt, value in zip(excerpts, values.tolist(), strict=True):
        scores[id(excerpt)] = value if value >= _WORTHLESS else 0.0
    items: dict[str, Item] = {}
    for found in draft.found:
        score = scores[id(found)] if id(found) in scores else _statement_score(found, chances, places)
        if found.kind == "code" and found.status == "active" and not score:
            continue
        weight = 1.0 if found.excerpt or found.likely else draft.weights.get(found.kind, 1.0)
        item = replace(found, id=found.id or _id(found), score=round(score * weight, 5) * (found.status == "active"))
        if item.status == "active" or item.id not in items:
            items[item.id] = item
    kept = [item for item in items.values() if item.kind != "code" or item.superseded_by in ("", *items)]
    draft.items = sorted(retire_replaced(kept, draft), key=lambda item: -item.score)


def _id(item: Item) -> str:
    return item_id(item.source, item.kind, f"{item.passages[0]}" if item.excerpt else item.text)


class _Places:
    """Finds the units in a passage."""

    def __init__(self, draft: Draft) -> None:
        self._units = defaultdict(list)
        for unit in draft.units:
            self._units[unit.turn].append(unit)

    def rows(self, passages: list[Passage]) -> list[int]:
        return [
            unit.number
            for passage in passages
            for unit in self._units.get(passage.turn, ())
            if unit.start < passage.end and passage.start < unit.end
        ]


def _work_score(work: Item, chances: np.ndarray, costs: np.ndarray, places: _Places) -> float:
    if work.origin in ("carried", "model"):
        return _CARRIED
    rows = places.rows(work.passages)
    chance = float(np.average(chances[rows], weights=costs[rows]))
    if work.score:  # an AI's brief chose it
        return _CHOSEN_WORK + chance / 10
    return chance * _WORK_FAVOUR if chance >= _LEAST_WORK else 0.0


def _statement_score(item: Item, chances: np.ndarray, places: _Places) -> float:
    if item.origin == "carried":
        return _CARRIED if item.excerpt or item.kind in ("fact", "entity") else _BRIEF
    if item.role in ("stop", "attachment"):
        return _STATE if item.role == "stop" else 1.0
    if item.kind == "entity":
        return _NAME_SHARE * float(chances[places.rows(item.passages[-1:])].max())
    if item.origin == "model":
        return _BRIEF - 0.5 * (item.kind == "fact")
    return item.score or _BRIEF


def _favoured(draft: Draft, chances: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The person's own words nearly all; of the rest, what says most in fewest tokens and is not out of date."""
    density = (usage(draft).mass + 0.3) / (costs + 2)
    values = chances * (density / np.median(density)) ** _DENSITY_POWER
    values *= column(_INTERIM_SHARE if unit.interim else 1 for unit in draft.units)
    for work in linked_works(draft):
        if work.is_echo or work not in newest(work).parts:
            values[[unit.number for unit in work.units]] *= _REPLACED_SHARE
    favoured: np.ndarray = np.where([unit.speaker == "user" for unit in draft.units], chances + _SAID_BONUS, values)
    return favoured


def _with_the_end(draft: Draft, values: np.ndarray) -> np.ndarray:
    """The last exchange nearly whole, and its request, its answer's opening and any closing question for certain."""
    last = draft.exchanges[-1]
    report = [unit for unit in last.answer if unit.turn == last.answer[-1].turn]
    prose = [unit for unit in report if unit.is_prose]
    values[[unit.number for unit in prose]] += _LAST_ANSWER_BONUS
    opening = [unit for unit in prose if len(unit.terms) > 2 and "chatter" not in unit.cues][:1] or report[:1]
    request = (last.said or last.prompt)[:_REQUEST_UNITS] + last.said[-_REQUEST_UNITS:]
    values[[unit.number for unit in (*request, *opening, closing_question(last)) if unit]] = _STOP
    return values


def _learned_weights(draft: Draft, places: _Places) -> np.ndarray:
    """An excerpt counts as the kind of statement that was drawn from it, and otherwise as a fact."""
    weights = np.full(len(draft.units), draft.weights.get("fact", 1.0))
    for item in draft.found:
        if item.kind in draft.weights and item.kind != "fact":
            weights[places.rows(item.passages)] = draft.weights[item.kind]
    return weights


def _discounted(draft: Draft, values: np.ndarray) -> np.ndarray:
    """Best first; a unit loses worth for the share of its terms that the brief or better units hold."""
    used = usage(draft)
    rarity = dict(zip(used.ids, used.rarity.tolist(), strict=True))
    masses, worths = used.mass.tolist(), values.tolist()
    held = set().union(*(draft.lexicon.terms(item.text) for item in draft.model_items if item.kind != "code"))
    seen: set[str] = set()
    queue = [(-value, -number) for number, value in enumerate(worths)]
    heapq.heapify(queue)
    result = values.copy()
    while queue:
        _, number = heapq.heappop(queue)
        unit, value = draft.units[-number], worths[-number]
        if value < _STOP and unit.speaker != "user":
            fresh = sum([rarity[term] for term in sorted(unit.terms - held)]) / (masses[-number] or 1)
            value *= 0 if unit.text in seen and len(unit.terms) > 2 else _REPEAT_FLOOR + (1 - _REPEAT_FLOOR) * fresh
            if queue and value < -queue[0][0] * 0.95:
                heapq.heappush(queue, (-value, number))
                continue
        result[-number] = value
        held |= unit.terms
        seen.add(unit.text)
    return result
