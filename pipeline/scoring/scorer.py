"""The learned scorers: small boosted trees over structural features, one of which is a weighted sum of words.

training/train.py writes their weights to assets/weights/.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain, repeat
from math import fsum, sqrt
from typing import Literal, NamedTuple

import msgspec
import numpy as np

WORD_SCORE = "word_score"


class Evidence(NamedTuple):
    features: dict[str, float]  # one that is absent is 0
    words: Sequence[str] = ()
    setting: dict[str, float] = {}  # noqa: RUF012  # features that many rows share, as one object


class Scorer(msgspec.Struct, dict=True):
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

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, ...]:
        children = np.array([self.left, self.right]).T.ravel()
        return np.array(self.roots), np.array(self.feature), np.array(self.threshold), children, np.array(self.value)

    def predict(self, evidence: Sequence[Evidence]) -> list[float]:
        if not evidence:
            return []
        table = feature_table(evidence, self.features)
        table[:, self.features.index(WORD_SCORE)] = [word_score(row.words, self.words) for row in evidence]
        roots, feature, threshold, children, value = self._arrays
        starts = np.arange(len(evidence))[:, None] * len(self.features)
        nodes = roots[None, :]
        for _ in range(self.depth):
            nodes = children.take(2 * nodes + (table.take(starts + feature.take(nodes)) > threshold.take(nodes)))
        raw = self.base + value.take(nodes).sum(axis=1)
        scores: list[float] = (np.exp(raw) if self.link == "log" else 1 / (1 + np.exp(-raw))).tolist()
        return scores


def feature_table(evidence: Sequence[Evidence], names: list[str]) -> np.ndarray:
    settings = {id(row.setting): row.setting for row in evidence}
    places = {key: place for place, key in enumerate(settings)}
    shared = _table(list(settings.values()), names)[[places[id(row.setting)] for row in evidence]]
    table: np.ndarray = shared + _table([row.features for row in evidence], names)
    return table


def _table(rows: list[dict[str, float]], names: list[str]) -> np.ndarray:
    columns = defaultdict(lambda: len(names), {name: column for column, name in enumerate(names)})
    table = np.zeros((len(rows), len(names) + 1))  # the last column takes the features that are not asked for
    cell_rows = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    cell_columns = np.fromiter(map(columns.__getitem__, chain.from_iterable(rows)), int)
    table[cell_rows, cell_columns] = np.fromiter(chain.from_iterable(map(dict.values, rows)), float)
    return table[:, :-1]


def word_score(words: Sequence[str], weights: dict[str, float]) -> float:
    distinct = set(words)
    # Summed exactly, so that the order of a set cannot change the result.
    return fsum(map(weights.get, distinct, repeat(0.0))) / sqrt(len(distinct) + 1)


def predict(name: str, evidence: Sequence[Evidence]) -> list[float]:
    return load(name).predict(evidence)


@cache
def load(name: str) -> Scorer:
    return msgspec.json.decode((files("toffee_assets") / "weights" / f"{name}.json").read_bytes(), type=Scorer)
