import numpy as np
import pytest

from pipeline.scoring.scorer import Scorer


@pytest.fixture
def even_scores(monkeypatch):
    """Takes the learned weights out: every unit is worth as much as any other, and every sentence is a candidate."""
    monkeypatch.setattr(
        Scorer, "predict", lambda self, columns, rows=slice(None): np.full(len(columns["chars"][rows]), 0.5)
    )
