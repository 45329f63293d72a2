"""How far a conversation is about a query. Its words may stand in the title, and in different exchanges."""

import sqlite3
from collections import defaultdict

import numpy as np

from pipeline.distil.keywords import keywords
from pipeline.text.words import terms_of
from toffee_app.search.places import places_of
from toffee_app.search.query import Query
from toffee_app.search.ranking import Ranking
from toffee_app.search.snapshot import Mask, Snapshot

_CANDIDATES = 300  # exchanges
_COVERAGE = 0.7  # of the query, by one exchange or by the conversation's subjects
_SHARE = 0.7  # of the best conversation's worth
_MENTIONED = 0.5  # the strength of a word that one exchange of many holds
_RECURRING = 4  # exchanges that make a word a subject of their conversation
_SCORE_WEIGHT = 0.2


def closest(connection: sqlite3.Connection, snapshot: Snapshot, query: Query, allowed: Mask) -> list[str]:
    """The ids of the conversations that are about the query, the closest first."""
    ranking = Ranking(connection, snapshot, query)
    ranked = ranking.best(allowed, "fused", _CANDIDATES)
    found = defaultdict(list)
    for each, place in zip(ranked, places_of(connection, snapshot, ranked), strict=True):
        found[place.conversation].append(each)
    conversation_of_row = snapshot.opens.cumsum()
    stems = [terms_of([word], frozenset()) for word in query.words]
    worth = {}
    for id, title in connection.execute("SELECT id, title FROM conversations"):
        title_stems = terms_of(keywords(title), frozenset())
        titled = np.array([bool(stem) and stem <= title_stems for stem in stems])
        if id not in found and not titled.any():
            continue
        first = connection.execute("SELECT min(id) FROM exchanges WHERE conversation = ?", (id,)).fetchone()[0]
        if first is None:
            continue
        number = conversation_of_row[snapshot.row_of(first)]
        rows = slice(*np.searchsorted(conversation_of_row, [number, number + 1]))
        if not allowed[rows].any():
            continue
        counts = (ranking.holds[:, rows] & allowed[rows]).sum(axis=1)
        recurrence = np.minimum(counts / min(_RECURRING, rows.stop - rows.start), 1)
        strength = float(
            ranking.weights @ np.maximum(titled, (counts > 0) * _MENTIONED + recurrence * (1 - _MENTIONED))
        )
        has_all = float(ranking.weights @ (titled | (counts > 0)))
        covering = [each.score for each in found.get(id, ()) if each.coverage >= _COVERAGE]
        if covering or (strength >= _COVERAGE and has_all > _COVERAGE):
            worth[id] = (
                strength + _SCORE_WEIGHT * max(covering, default=0) + _MENTIONED * float(ranking.weights @ titled)
            )
    best = sorted(worth, key=worth.__getitem__, reverse=True)
    return [id for id in best if worth[id] >= _SHARE * worth[best[0]]]
