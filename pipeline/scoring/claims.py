"""Which of the person's sentences are likely to state something that lasts. Good enough to rank, not to assert."""

import numpy as np

from bundles.model import Kind
from pipeline.draft import Draft, Unit
from pipeline.scoring import scorer
from pipeline.scoring.features import features

# For each kind: how many a person can read in review, and the chance below which one is not worth reading.
_SHOWN: dict[Kind, tuple[int, float]] = {
    "decision": (20, 0.05),
    "preference": (5, 0.08),
    "goal": (2, 0.15),
    "fact": (4, 0.08),
}


def likeliest(draft: Draft, kind: Kind) -> dict[Unit, float]:
    said = [unit for exchange in draft.exchanges for unit in exchange.said]
    if not said:
        return {}
    chances = scorer.load(kind).predict(features(draft), np.array([unit.number for unit in said]))
    most, least = _SHOWN[kind]
    best = np.argsort(-chances, kind="stable")[:most]
    return {said[at]: round(float(chances[at]), 4) for at in best if chances[at] >= least}
