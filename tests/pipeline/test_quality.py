"""Floors under the local engine's figures on the model-labelled conversations in ../shared/eval."""

import importlib
import json
from collections import defaultdict
from statistics import mean

import msgspec

from bundles.render import render
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from toffee_app import read

# For each budget: a few points under what the engine reaches.
FLOORS = {
    None: {"context_recall": 0.93, "entity_coverage": 0.92, "latest_work": 0.90, "traps_avoided": 0.99},
    "25%": {"context_recall": 0.78, "entity_coverage": 0.81, "latest_work": 0.62, "stale_work_left_out": 0.82},
}


def test_no_figure_falls_below_its_floor(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "eval")
    score = importlib.import_module("score")
    marks = defaultdict(list)
    for labels in sorted((shared / "eval" / "gold").glob("*.json")):
        path = shared / "eval" / "conv" / labels.name
        gold, [conversation] = json.loads(labels.read_bytes()), read(path)
        draft = extract(conversation)
        for budget in FLOORS:
            bundle = assemble([draft], budget=budget)
            text = render(bundle)
            items = msgspec.to_builtins([item for item in bundle.items if item.selected])
            for figure, is_good, _ in score.judge_text(text, gold) + score.judge_decisions(items, gold):
                marks[budget, figure.strip()].append(is_good)
    below = {
        (budget, figure): (round(reached, 3), floor)
        for budget, floors in FLOORS.items()
        for figure, floor in floors.items()
        if (reached := mean(marks[budget, figure])) < floor
    }
    assert below == {}
