"""The worth of each unit as an excerpt. The scorer's chance comes first; what better excerpts say lowers it."""

import heapq
from collections import defaultdict

import numpy as np

from bundles.budget import DEFAULT_CEILING
from pipeline.draft import Draft, Unit
from pipeline.scoring.features import column
from pipeline.scoring.usage import usage
from pipeline.stages.code.versions import linked_works, newest
from pipeline.stages.decisions.links import closing_question

LAST_EXCHANGE = 2.0  # above any chance

_SAID_BONUS = 0.25
_SHORT_PROMPT_TOKENS = 150  # what is pasted into a prompt this short counts as said
_DENSITY_POWER = 0.6
_INTERIM_SHARE = 0.5  # "Now the tests." is worth little once the agent has given its report
_FILLER_SHARE = 0.3
_REPLACED_SHARE = 0.3
_LAST_ANSWER_BONUS = 0.15
_REQUEST_UNITS = 3  # at each end of the last prompt
_REPEAT_FLOOR = 0.6  # the share of its worth that a unit keeps if better ones hold all its terms
_TURN_TOKENS = 100  # once so much of a turn is in, the rest of it is worth less than the start of another
_CLOSE_ENOUGH = 0.85  # to the next best, for a lowered unit to keep its place in the queue
_WORTHLESS = 0.02


def excerpt_values(draft: Draft, chances: np.ndarray, costs: np.ndarray) -> np.ndarray:
    if not draft.units:
        return chances
    values = _discounted(draft, _with_the_end(draft, _favoured(draft, chances, costs)), costs)
    return np.where(values < _WORTHLESS, 0, values * _freshness(draft, costs))


def _freshness(draft: Draft, costs: np.ndarray) -> np.ndarray:
    """The scorer learned from chats of one sitting. Far beyond that, old answers give way to recent ones."""
    tokens_after = costs.sum() - np.cumsum(costs)
    is_ageless = [unit.speaker == "user" or unit.exchange == len(draft.exchanges) - 1 for unit in draft.units]
    return np.where(is_ageless, 1, DEFAULT_CEILING / np.maximum(tokens_after, DEFAULT_CEILING))


def _favoured(draft: Draft, chances: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The person's own words nearly all; of the rest, what says most in fewest tokens and is not out of date."""
    density = (usage(draft).mass + 0.3) / (costs + 2)
    values = chances * (density / np.median(density)) ** _DENSITY_POWER
    values *= column(_INTERIM_SHARE if unit.interim else 1 for unit in draft.units)
    values *= column(_FILLER_SHARE if _is_filler(unit) else 1 for unit in draft.units)
    for work in linked_works(draft):
        if work.is_echo or work not in newest(work).parts:
            values[[unit.number for unit in work.units]] *= _REPLACED_SHARE
    turns = np.array([unit.turn for unit in draft.units])
    speakers = np.array([unit.speaker for unit in draft.units])
    is_short = np.bincount(turns, costs)[turns] <= _SHORT_PROMPT_TOKENS
    is_said = (speakers == "user") | ((speakers == "pasted") & is_short) | [unit.error for unit in draft.units]
    favoured: np.ndarray = np.where(is_said, chances + _SAID_BONUS, values)
    return favoured


def _is_filler(unit: Unit) -> bool:
    """A pleasantry, or a bare "Why:", which is printed anyway with anything that needs it."""
    is_bare = unit.form == "heading" or (unit.form == "sentence" and unit.text.endswith((":", "：")))
    return "chatter" in unit.cues or (is_bare and len(unit.terms) < 2)


def _with_the_end(draft: Draft, values: np.ndarray) -> np.ndarray:
    """The last exchange nearly whole, and its request, its answer's opening and any closing question for certain."""
    last = draft.exchanges[-1]
    report = [unit for unit in last.answer if unit.turn == last.answer[-1].turn]
    prose = [unit for unit in report if unit.is_prose]
    values[[unit.number for unit in prose]] += _LAST_ANSWER_BONUS
    opening = [unit for unit in prose if len(unit.terms) > 2 and "chatter" not in unit.cues][:1] or report[:1]
    request = (last.said or last.prompt)[:_REQUEST_UNITS] + last.said[-_REQUEST_UNITS:]
    values[[unit.number for unit in (*request, *opening, closing_question(last)) if unit]] = LAST_EXCHANGE
    return values


def _discounted(draft: Draft, values: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Best first; a unit loses worth for the share of its terms that an AI's brief or better units hold."""
    used = usage(draft)
    rarity = dict(zip(used.ids, used.rarity.tolist(), strict=True))
    masses, worths, tokens = used.mass.tolist(), values.tolist(), costs.tolist()
    held = set().union(*(draft.lexicon.terms(item.text) for item in draft.model_items if item.kind != "code"))
    seen: set[str] = set()
    taken: dict[int, float] = defaultdict(float)
    queue = [(-value, -number) for number, value in enumerate(worths)]  # of equals, the later first
    heapq.heapify(queue)
    while queue:
        number = -heapq.heappop(queue)[1]
        unit, value = draft.units[number], worths[number]
        if _WORTHLESS <= value < LAST_EXCHANGE and (unit.speaker != "user" or draft.model):
            fresh = sum(map(rarity.__getitem__, unit.terms - held)) / (masses[number] or 1)
            value *= 0 if unit.text in seen and len(unit.terms) > 2 else _REPEAT_FLOOR + (1 - _REPEAT_FLOOR) * fresh
            value /= (1 + taken[unit.turn] / _TURN_TOKENS) ** 0.5
            if queue and value < -queue[0][0] * _CLOSE_ENOUGH:
                heapq.heappush(queue, (-value, -number))
                continue
        values[number] = value
        held |= unit.terms
        taken[unit.turn] += tokens[number]
        seen.add(unit.text)
    return values
