"""Two passes: keywords and distilled vectors over every exchange, then a word-by-word look at the best."""

import json
import sqlite3
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from pipeline.distil.keywords import is_joined
from pipeline.distil.vectors import Vector, summed, unit
from toffee_app.search.query import Query, as_fts_phrase
from toffee_app.search.sketch import Likeness, Sketch, compare
from toffee_app.search.snapshot import Mask, Rows, Snapshot

Mode = Literal["fused", "verbatim", "distilled"]

# What each signal adds to a score. docs/search.md says what they are and how the weights were chosen.
WEIGHTS = {
    "keywords": 0.25,
    "phrases": 0.5,
    "distilled": 0.25,
    "coverage": 1.0,
    "sentence": 0.5,
    "whole": 0.5,
    "previous": 0.25,
    "opening": 0.15,
    "time": 0.2,
}
_CANDIDATES = 80
_LENGTH_PENALTY = 0.4  # BM25's b·k1/(k1+1), for a word that occurs once
_UNSEEN_WORD_SHARE = 0.7
_WORD_FLOOR = 0.2  # unrelated words reach this likeness by chance
_EXACT_FLOOR = 0.95  # for numbers, Chinese and Japanese, whose vectors tell only whether the spelling is the same
_RELATED_WORDS, _RELATED_VECTOR = 0.4, 0.45  # what an exchange that holds no word of the query has to reach

_decode_sketch = msgspec.msgpack.Decoder(Sketch).decode


class Ranked(NamedTuple):
    row: int
    score: float
    coverage: float  # the share of the query, weighted by rarity, that the exchange or the one before it holds


class Ranking:
    def __init__(self, connection: sqlite3.Connection, snapshot: Snapshot, query: Query) -> None:
        self._connection, self._snapshot, self._query = connection, snapshot, query
        self.holds = np.array([self._holding(word) for word in query.words])  # word x exchange
        counts = np.count_nonzero(self.holds, axis=1)
        rarity = np.log1p((len(snapshot) - counts + 0.5) / (counts + 0.5)) * np.where(counts, 1, _UNSEEN_WORD_SHARE)
        self.weights: Vector = (rarity / rarity.sum()).astype(np.float32)
        self._word_vectors = np.array([summed([word]) for word in query.words])
        self._vector = unit(self.weights @ self._word_vectors)
        self._has_meaning = np.array([not (is_joined(word) or word.isdigit()) for word in query.words])

    def best(self, allowed: Mask, mode: Mode, wanted: int) -> list[Ranked]:
        """At least the `wanted` best, if so many are related to the query at all."""
        if mode == "distilled":
            cosines = self._cosines()
            return [Ranked(row, float(cosines[row]), 0.0) for row in _top(cosines, allowed & (cosines > 0), wanted)]
        rows, signals = self.signals(allowed, mode, wanted)
        scores = np.array(list(WEIGHTS.values())) @ np.array([signals[name] for name in WEIGHTS])
        return [
            Ranked(int(rows[place]), float(scores[place]), float(signals["coverage"][place]))
            for place in _top(scores, signals["related"] > 0, len(rows))
        ]

    def signals(self, allowed: Mask, mode: Mode, wanted: int) -> tuple[Rows, dict[str, Vector]]:
        snapshot = self._snapshot
        held = np.einsum("w,we->e", self.weights, self.holds)
        sizes = np.where(snapshot.sizes > 0, snapshot.sizes / max(snapshot.sizes.mean(), 1), 1)
        broad = {
            "keywords": held / (1 + _LENGTH_PENALTY * (np.sqrt(sizes) - 1)),
            "phrases": self._phrases_held(),
            "distilled": self._cosines() if mode == "fused" else np.zeros_like(held),
        }
        follows = np.roll(held, 1) * ~snapshot.opens
        first_pass = held + follows / 2 + sum(broad.values())
        rows = _top(first_pass, allowed & (first_pass > 0), max(_CANDIDATES, 2 * wanted))
        signals = {name: values[rows] for name, values in broad.items()} | self._closer_look(rows)
        meaning = self.weights @ self._has_meaning
        related = (held[rows] > 0) | (meaning * signals["distilled"] >= _RELATED_VECTOR)
        signals["related"] = related | (signals["own"] >= _RELATED_WORDS) | (follows[rows] > 0) & (len(self.holds) > 1)
        return rows, signals

    def _cosines(self) -> Vector:
        # Not `@`: on large arrays it starts threads, which double the time when the other cores are busy.
        return np.asarray(np.vecdot(self._snapshot.vectors, self._vector))

    def _closer_look(self, rows: Rows) -> dict[str, Vector]:
        snapshot = self._snapshot
        involved, places = np.unique([*rows, *snapshot.before(rows)], return_inverse=True)
        own, previous = places[: len(rows)], places[len(rows) :]
        likeness, mentions_time = self._likeness(involved.astype(np.intp))
        words = np.maximum(likeness.words, self.holds[:, involved.astype(np.intp)])
        return {
            "own": self.weights @ words[:, own],
            # A reply seldom repeats the subject that the exchange before it named.
            "coverage": self.weights @ np.maximum(words[:, own], words[:, previous]),
            "sentence": likeness.sentence[own],
            "whole": likeness.whole[own],
            "previous": likeness.whole[previous],
            "opening": snapshot.opens[rows].astype(np.float32),
            "time": mentions_time[own] * self._query.asks_when,
        }

    def _likeness(self, rows: Rows) -> tuple[Likeness, Vector]:
        """Zero for an exchange that has not been distilled yet."""
        place_of = {id: place for place, id in enumerate(self._snapshot.ids[rows].tolist())}
        stored = self._connection.execute(
            "SELECT exchange, sketch FROM sketches WHERE exchange IN (SELECT value FROM json_each(?))",
            (json.dumps(list(place_of)),),
        ).fetchall()
        sentence, whole, mentions_time = np.zeros((3, len(rows)), np.float32)
        likeness = Likeness(np.zeros((len(self.weights), len(rows)), np.float32), sentence, whole)
        if stored:
            places, sketches = [place_of[id] for id, _ in stored], [_decode_sketch(sketch) for _, sketch in stored]
            floors = np.where(self._has_meaning, _WORD_FLOOR, _EXACT_FLOOR).astype(np.float32)
            found = compare(sketches, unit(self._word_vectors), self.weights, floors, self._vector)
            for values, known in zip(likeness, found, strict=True):
                values[..., places] = known
            mentions_time[places] = [sketch.mentions_time for sketch in sketches]
        return likeness, mentions_time

    def _phrases_held(self) -> Vector:
        held = np.zeros(len(self._snapshot), np.float32)
        for phrase in self._query.phrases:
            held += self._holding(phrase) / len(self._query.phrases)
        return held

    def _holding(self, text: str) -> Mask:
        return self._snapshot.select(
            self._connection, "SELECT rowid AS id FROM exchange_text WHERE exchange_text MATCH ?", [as_fts_phrase(text)]
        )


def _top(scores: Vector, allowed: Mask, count: int) -> Rows:
    rows = np.flatnonzero(allowed)
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-scores[rows], count)[:count]])
    return rows[np.argsort(-scores[rows], kind="stable")]
