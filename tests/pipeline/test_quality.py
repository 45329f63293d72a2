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

# For each budget, in percent of the tokens: about four points under what the engine reaches.
FLOORS = {
    25: {
        "context_recall": 0.835,
        "entity_coverage": 0.92,
        "latest_work": 0.70,
        "stale_work_left_out": 0.86,
        "decision_recall": 0.66,
        "decision_precision": 0.78,
        "implicit": 0.19,
        "traps_avoided": 0.95,
    },
    10: {"context_recall": 0.62, "entity_coverage": 0.78},
}


def test_no_figure_falls_below_its_floor(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "eval")
    score = importlib.import_module("score")
    marks = defaultdict(list)
    for labels in sorted((shared / "eval" / "gold").glob("*.json")):
        path = shared / "eval" / "conv" / labels.name
        gold, [conversation] = json.loads(labels.read_bytes()), read(path)
        size = sum(score.count(message["content"]) for message in json.loads(path.read_bytes())["messages"])
        draft = extract(conversation)
        for percent in FLOORS:
            bundle = assemble([draft], budget=f"{percent}%")
            text = score.head(render(bundle), int(size * percent // 100 * score.SLACK))
            items = msgspec.to_builtins([item for item in bundle.items if item.selected])
            for figure, is_good, _ in score.judge_text(text, gold) + score.judge_decisions(items, gold):
                marks[percent, figure.strip()].append(is_good)
    below = {
        (percent, figure): (round(reached, 3), floor)
        for percent, floors in FLOORS.items()
        for figure, floor in floors.items()
        if (reached := mean(marks[percent, figure])) < floor
    }
    assert below == {}
