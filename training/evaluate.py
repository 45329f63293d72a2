"""Cross-validate the whole engine by conversation: python -m training.evaluate DATA_FOLDER [--ablations]

Every conversation is packed with weights that were trained without it, and judged by the data folder's scorer.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from unittest.mock import patch

import msgspec
from score import SLACK, Verdict, count, head, judge_decisions, judge_text

from bundles.model import Bundle
from bundles.render import render
from pipeline.draft import Draft
from pipeline.run import extract
from pipeline.scoring.scorer import Scorer
from pipeline.stages.bundle import assemble
from training.ablations import ABLATIONS
from training.dataset import Example, examples
from training.targets import rows_of
from training.train import train

FOLDS = 4
FIGURES = {
    "context_recall": "context",
    "context_at_10": "at 10%",
    "entity_coverage": "entities",
    "latest_work": "latest",
    "stale_work_left_out": "no stale",
    "decision_recall": "recall",
    "stated_as_decided": "as decided",
    "implicit": "implicit",
    "decision_precision": "precision",
    "rejected_and_reason": "why",
    "traps_avoided": "traps",
}
Scorers = dict[str, Scorer]


def fold_scorers(data: list[Example]) -> list[Scorers]:
    rows = {position: rows_of(example) for position, example in enumerate(data) if example.trainable}
    return [train([chat for position, chat in rows.items() if position % FOLDS != fold]) for fold in range(FOLDS)]


def drafted(example: Example, scorers: Scorers) -> Draft:
    with patch("pipeline.scoring.scorer.load", scorers.__getitem__):
        return extract(example.conversation)


def judged(example: Example, draft: Draft) -> tuple[list[Verdict], Bundle]:
    size = sum(count(turn.content) for turn in example.conversation.turns)

    def text_verdicts(percent: int) -> tuple[list[Verdict], Bundle]:
        bundle = assemble([draft], budget=max(80, draft.source.tokens * percent // 100))
        return judge_text(head(render(bundle), int(size * percent / 100 * SLACK)), example.gold), bundle

    verdicts, bundle = text_verdicts(25)
    verdicts += [("context_at_10", good, "") for figure, good, _ in text_verdicts(10)[0] if figure == "context_recall"]
    items = [msgspec.to_builtins(item) for item in bundle.items if item.selected]
    # The scorer's recall also counts goals and preferences; this figure counts only what is printed as DECIDED.
    decided = judge_decisions([item for item in items if item["kind"] == "decision"], example.gold)
    verdicts += [("stated_as_decided", good, "") for figure, good, _ in decided if figure == "decision_recall"]
    return verdicts + judge_decisions(items, example.gold), bundle


def cross_validated(data: list[Example], folds: list[Scorers]) -> list[list[Verdict]]:
    return [judged(example, drafted(example, folds[at % FOLDS]))[0] for at, example in enumerate(data)]


def table_row(name: str, results: Iterable[list[Verdict]]) -> str:
    marks = defaultdict(list)
    for verdicts in results:
        for figure, good, _ in verdicts:
            marks[figure.strip()].append(good)
    shares = (f"{100 * sum(marks[figure]) / len(marks[figure]):.1f}" if marks[figure] else "-" for figure in FIGURES)
    return f"| {name:<22} | {' | '.join(f'{share:>8}' for share in shares)} |"


def print_table(data: list[Example], results: list[list[Verdict]], fields: tuple[str, ...] = ("group", "kind")) -> None:
    print(f"| {'':<22} | {' | '.join(f'{name:>8}' for name in FIGURES.values())} |")
    print(table_row(f"all ({len(data)})", results))
    for field in fields:
        for value in sorted({getattr(example, field) for example in data}):
            part = [
                verdicts for example, verdicts in zip(data, results, strict=True) if getattr(example, field) == value
            ]
            print(table_row(f"{value} ({len(part)})", part))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ablations", action="store_true", help="also score with each idea switched off")
    options = parser.parse_args()
    data = examples(options.data)
    folds = fold_scorers(data)
    print_table(data, cross_validated(data, folds))
    if options.ablations:
        for name, (target, stand_in) in ABLATIONS.items():
            with patch(target, stand_in):
                print(table_row(f"no {name}", cross_validated(data, folds)), flush=True)


if __name__ == "__main__":
    main()
