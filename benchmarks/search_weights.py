"""Chooses the ranking weights on LoCoMo's even samples, and reports them on the odd ones.

    python benchmarks/search_weights.py DATA_FOLDER/eval [--choose]

Each weight takes one of a few round values. Without --choose, the weights that ship are reported, and then what is
lost without each.
"""

import argparse
import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

from parsers.model import Conversation, Turn
from toffee_app.library.store import Library
from toffee_app.search.query import parse_query
from toffee_app.search.ranking import WEIGHTS, Ranking
from toffee_app.search.searcher import Searcher
from toffee_app.search.snapshot import Snapshot

CHOICES = (0.1, 0.15, 0.25, 0.5, 0.75, 1.0)


def questions_of(sample, sessions):
    """For each question, its candidates' signals and which of them hold labelled evidence."""
    places = {message["id"]: (title, at) for title, messages in sessions.items() for at, message in enumerate(messages)}
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "library.db")) as library:
        library.add(
            Conversation(title, title, "messages", [Turn(m["role"], m["content"], at) for at, m in enumerate(messages)])
            for title, messages in sessions.items()
        )
        Searcher(library).index()
        with library.database.read() as connection:
            snapshot = Snapshot(connection)
            snapshot.load_new_vectors(connection)
            rows = connection.execute("SELECT conversation, first_turn FROM exchanges ORDER BY 1, 2").fetchall()
            for question in sample["qa"]:
                evidence = {(title, at - at % 2) for key, (title, at) in places.items() if key in question["evidence"]}
                if question["category"] != 5 and evidence:
                    ranking = Ranking(connection, snapshot, parse_query(question["question"]))
                    found, signals = ranking.signals(np.ones(len(rows), bool), "fused", 10)
                    yield np.array([signals[name] for name in WEIGHTS]), np.array([rows[r] in evidence for r in found])


def figures(questions, weights):
    vector = np.array(list(weights.values()))
    ranks = []
    for signals, right in questions:
        scores = vector @ signals
        ranks.append((scores >= scores[right].max()).sum() if right.any() else np.inf)
    ranks = np.array(ranks)
    return round(float(np.where(ranks <= 10, 1 / ranks, 0).mean()), 3), round(float((ranks <= 5).mean()), 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval", type=Path, help="the folder that holds score_search.py")
    parser.add_argument("--choose", action="store_true")
    options = parser.parse_args()
    sys.path.append(str(options.eval))
    scorer = import_module("score_search")
    halves = [], []
    for number, sample in enumerate(json.loads(scorer.LOCOMO.read_bytes())):
        halves[number % 2].extend(questions_of(sample, scorer.sessions_of(sample)))
    weights = dict(WEIGHTS)
    for name in [*weights] * 2 * options.choose:
        # A weight moves only for a clear gain, so that it does not chase noise.
        best = max(CHOICES, key=lambda value: sum(figures(halves[0], weights | {name: value})))
        if sum(figures(halves[0], weights | {name: best})) > sum(figures(halves[0], weights)) + 0.005:
            weights[name] = best
    print(weights)
    for label, tried in [("all", weights), *((f"no {name}", weights | {name: 0}) for name in weights)]:
        print(f"{label:14} MRR and hit@5: even {figures(halves[0], tried)}, odd {figures(halves[1], tried)}")


if __name__ == "__main__":
    main()
