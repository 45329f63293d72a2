"""Which of the person's sentences are likely to state something that lasts. Good enough to rank, not to assert."""

import numpy as np

from bundles.model import Kind
from pipeline.draft import Draft, Unit, once
from pipeline.scoring import scorer
from pipeline.scoring.features import features
from pipeline.stages.decisions.links import links

# For each kind: the most that review lists, and the chance below which one is not worth reading. The chance sets the
# length of most lists, so only a design session, which holds dozens of decisions, gets a long one.
_SHOWN: dict[Kind, tuple[int, float]] = {
    "decision": (60, 0.1),
    "preference": (5, 0.1),
    "goal": (2, 0.2),
    "fact": (4, 0.08),
}
_CHOOSING_BONUS = 0.3  # outright choices are too rare in the labelled chats for the scorer to put them first


def likeliest(draft: Draft, kind: Kind) -> dict[Unit, float]:
    return _candidates(draft)[kind]


@once
def _candidates(draft: Draft) -> dict[Kind, dict[Unit, float]]:
    """A sentence is listed once, under the likeliest kind that has room for it."""
    found: dict[Kind, dict[Unit, float]] = {kind: {} for kind in _SHOWN}
    said = [unit for exchange in draft.exchanges for unit in exchange.said]
    rows = np.array([unit.number for unit in said])
    guesses = [
        (round(chance + _CHOOSING_BONUS * (kind == "decision" and _chooses(draft, unit)), 4), unit.number, kind)
        for kind, (_, least) in (_SHOWN.items() if said else ())
        for unit, chance in zip(said, scorer.load(kind).predict(features(draft), rows).tolist(), strict=True)
        if chance >= least and not _only_asks(unit)
    ]
    listed: set[int] = set()
    for chance, number, kind in sorted(guesses, key=lambda guess: -guess[0]):
        if number not in listed and len(found[kind]) < _SHOWN[kind][0]:
            found[kind][draft.units[number]] = chance
            listed.add(number)
    return found


def _chooses(draft: Draft, unit: Unit) -> bool:
    return "commit" in unit.cues or {"choose", "change"} <= unit.cues or unit in links(draft).picks


def _only_asks(unit: Unit) -> bool:
    """Unlike "Can you add a header?", which is an order."""
    return (
        unit.text.endswith(("?", "？"))
        and "ask" in unit.cues
        and unit.cues.isdisjoint(("order", "imperative", "choose", "want"))
    )
