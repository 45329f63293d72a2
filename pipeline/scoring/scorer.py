"""Small boosted trees over a table of features. training/train.py writes their weights to assets/weights/."""

from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files

import msgspec
import numpy as np

Columns = Mapping[str, np.ndarray]
_ROWS_AT_ONCE = 96  # so few that the arrays of one step stay in the processor's cache


class Scorer(msgspec.Struct, dict=True):
    """The trees share flat node arrays. A leaf is its own child, so that all trees can be walked in step."""

    features: list[str]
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
        places = (np.array(self.roots), np.array(self.feature))
        return *places, np.array(self.threshold, np.float32), children, np.array(self.value)

    def predict(self, columns: Columns, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A chance between 0 and 1 for each row."""
        table = np.column_stack([columns[name][rows] for name in self.features]).astype(np.float32)
        parts = [self._walk(table[start : start + _ROWS_AT_ONCE]) for start in range(0, len(table), _ROWS_AT_ONCE)]
        chances: np.ndarray = 1 / (1 + np.exp(-self.base - np.concatenate([[], *parts])))
        return chances

    def _walk(self, table: np.ndarray) -> np.ndarray:
        roots, feature, threshold, children, value = self._arrays
        starts = np.arange(len(table))[:, None] * len(self.features)
        nodes = roots[None, :]
        for _ in range(self.depth):
            nodes = children.take(2 * nodes + (table.take(starts + feature.take(nodes)) > threshold.take(nodes)))
        sums: np.ndarray = value.take(nodes).sum(axis=1)
        return sums


@cache
def load(name: str) -> Scorer:
    return msgspec.json.decode((files("toffee_assets") / "weights" / f"{name}.json").read_bytes(), type=Scorer)
