"""The learned scorers: small boosted trees over structural features, one of which is a weighted sum of words.

training/train.py writes their weights to assets/weights/.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import msgspec
import numpy as np

WORD_SCORE = "word_score"


class Evidence(NamedTuple):
    features: dict[str, float]  # one that is absent is 0
    words: Sequence[str] = ()


class Scorer(msgspec.Struct):
    """The trees share flat node arrays. A leaf is its own child, so that all trees can be walked in step."""

    features: list[str]
    words: dict[str, float]
    link: Literal["logit", "log"]
    base: float
    depth: int
    roots: list[int]
    feature: list[int]
    threshold: list[float]
    left: list[int]
    right: list[int]
    value: list[float]

    def predict(self, evidence: Sequence[Evidence]) -> list[float]:
        if not evidence:
            return []
        table = feature_table(evidence, self.features)
        table[:, self.features.index(WORD_SCORE)] = [word_score(row.words, self.words) for row in evidence]
        feature, threshold = np.array(self.feature), np.array(self.threshold)
        children = np.array([self.left, self.right]).T.ravel()
        starts = np.arange(len(evidence))[:, None] * len(self.features)
        nodes = np.tile(self.roots, (len(evidence), 1))
        for _ in range(self.depth):
            nodes = children[2 * nodes + (table.take(starts + feature[nodes]) > threshold[nodes])]
        raw = self.base + np.array(self.value)[nodes].sum(axis=1)
        scores: list[float] = (np.exp(raw) if self.link == "log" else 1 / (1 + np.exp(-raw))).tolist()
        return scores


def feature_table(evidence: Sequence[Evidence], names: list[str]) -> np.ndarray:
    return np.array([[row.features.get(name, 0.0) for name in names] for row in evidence], dtype=float)


def word_score(words: Sequence[str], weights: dict[str, float]) -> float:
    distinct = dict.fromkeys(words)
    return float(sum([weights.get(word, 0.0) for word in distinct]) / (len(distinct) + 1) ** 0.5)


def predict(name: str, evidence: Sequence[Evidence]) -> list[float]:
    return load(name).predict(evidence)


@cache
def load(name: str) -> Scorer:
    return msgspec.json.decode((files("toffee_assets") / "weights" / f"{name}.json").read_bytes(), type=Scorer)
