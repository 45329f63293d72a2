import pytest

from pipeline.scoring import scorer


@pytest.fixture
def even_scores(monkeypatch):
    """Takes the learned weights out: everything is worth keeping, and nothing is a choice unless a rule says so."""
    acts = {"choice": 0.25, "preference": 0.1, "goal": 0.1}
    monkeypatch.setattr(scorer, "predict", lambda name, rows: [acts.get(name, 0.5)] * len(rows))
