"""What each scorer should have said about each candidate of a labelled conversation."""

from dataclasses import dataclass, field
from typing import Any

from matching import contains, holds, normalise

from pipeline import acts, statements
from pipeline.notes import note_evidence, notes
from pipeline.run import new_draft
from pipeline.scoring.scorer import Evidence
from pipeline.stages import entities
from pipeline.stages.code.evidence import latest_works, work_evidence
from pipeline.stages.parse import stage as parse
from pipeline.text.names import names
from training.dataset import Example

_CHOICES = ("decision", "preference", "goal")
Label = dict[str, Any]


@dataclass
class Rows:
    evidence: list[Evidence] = field(default_factory=list)
    targets: list[float] = field(default_factory=list)


def rows_of(example: Example) -> dict[str, Rows]:
    draft = new_draft(example.conversation)
    parse.run(draft)
    gold = example.gold
    said = statements.split_statements(draft)
    said_evidence = [acts.evidence(draft, statement) for statement in said]
    said_texts = [(normalise(statement.text), statement.units[0].turn) for statement in said]
    note_texts = [(normalise(note.text), note.units[-1].turn) for note in notes(draft)]
    worth = _worth(gold["items"], said_texts, note_texts)

    def states(kinds: tuple[str, ...], labels: list[Label] = gold["items"]) -> list[float]:
        wanted = [label for label in labels if label.get("kind", "decision") in kinds]
        return [float(any(turn in x["turns"] and holds(text, x["keys"]) for x in wanted)) for text, turn in said_texts]

    minor = states(("decision",), gold["minor_decisions"])
    choice = [
        (row, major or 0.5 * small) for row, major, small in zip(said_evidence, states(_CHOICES), minor, strict=True)
    ]
    found = names(draft)
    labelled_names = {normalise(name).strip().removesuffix("()") for name in gold["entities"]}
    return {
        "statement": Rows(said_evidence, worth[: len(said)]),
        "choice": Rows([row for row, _ in choice], [target for _, target in choice]),
        "preference": Rows(said_evidence, states(("preference",))),
        "goal": Rows(said_evidence, states(("goal",))),
        "note": Rows(note_evidence(draft), worth[len(said) :]),
        "entity": Rows(
            [entities.evidence(draft, name) for name in found],
            [float(normalise(name.text) in labelled_names) for name in found],
        ),
        "work": Rows(
            work_evidence(draft), [_latest_share(normalise(work.text), gold["work"]) for work in latest_works(draft)]
        ),
    }


def _latest_share(text: str, works: list[Label]) -> float:
    shares = [
        sum(contains(text, line) for line in work["final_lines"]) / len(work["final_lines"])
        for work in works
        if work["final_lines"]
    ]
    return min(1.0, sum(shares))


def _worth(labels: list[Label], said: list[tuple[str, int]], answered: list[tuple[str, int]]) -> list[float]:
    """Each label's point is shared by the excerpts that hold it, or else by those that hold part of it."""
    texts = said + answered
    worth = [0.0] * len(texts)
    for label in labels:
        keys, cited = label["keys"], label["turns"]
        whole = [at for at, (text, _) in enumerate(texts) if holds(text, keys)]
        by_person = sum(at < len(said) for at in whole)
        for at in whole:
            rivals = by_person if at < len(said) else len(whole)
            # The person's words nearly always go in, so the assistant's repeat of them adds little.
            repeat = 0.15 if by_person and at >= len(said) else 1.0
            worth[at] += repeat * (1.0 if texts[at][1] in cited else 0.4) / rivals**0.6
        if not whole:
            parts = {
                at: sum(holds(text, [group]) for group in keys) ** 3
                for at, (text, turn) in enumerate(texts)
                if turn in cited
            }
            for at, part in parts.items():
                worth[at] += 1.3 * part / (sum(parts.values()) or 1)
    return [min(value, 2.0) for value in worth]
