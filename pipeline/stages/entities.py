"""Stage 2: the exact names that the work goes on with, typed."""

import string
from collections import Counter

from bundles.model import Item, Passage
from bundles.wording import ATTACHMENT
from pipeline.analysis import once
from pipeline.draft import Draft
from pipeline.scoring import scorer
from pipeline.scoring.scorer import Evidence
from pipeline.text.names import Name, lower_case_words, names

ENTITY_WORTH = 0.5
_MIN_CHANCE = 0.025
_MOST_ENTITIES = 150
_MOST_IN_SERIES = 2  # of asset1, asset2, asset3 and so on
# A name takes the type of its first mark here.
_TYPES = {
    "url": "url",
    "file": "file",
    "route": "api",
    "table": "table",
    "library": "library",
    "function": "function",
    "called": "function",
    "constant": "config",
    "flag": "config",
    "path": "file",
}


def run(draft: Draft) -> None:
    found = names(draft)
    chances = scorer.predict("entity", [evidence(draft, name) for name in found])
    series: Counter[str] = Counter()
    for name, chance in sorted(zip(found, chances, strict=True), key=lambda pair: -pair[1])[:_MOST_ENTITIES]:
        stem = name.text.rstrip(string.digits)
        series[stem] += 1
        if chance >= _MIN_CHANCE and (series[stem] <= _MOST_IN_SERIES or name.typed):
            label = next((label for mark, label in _TYPES.items() if mark in name.marks), "concept")
            origin = "user" if name.typed else "assistant"
            draft.add("entity", name.text, [name.first, name.last], ENTITY_WORTH * chance, label=label, origin=origin)
    _add_attachments(draft)
    draft.add_from_model("entity")


def _add_attachments(draft: Draft) -> None:
    turns = draft.conversation.turns[draft.turns.start : draft.turns.stop]
    attached = {name: turn.index for turn in turns if turn.role != "tool" for name in turn.files}
    attached |= {unit.text: unit.turn for unit in draft.units if unit.upload}
    for name, turn in attached.items():
        item = Item(
            kind="entity", text=name, label=ATTACHMENT, source=draft.source.id, turns=[turn], score=ENTITY_WORTH
        )
        item.passages = [Passage(turn, 0, 0)]
        draft.items.append(item)


def evidence(draft: Draft, name: Name) -> Evidence:
    first, last = draft.units[0].turn, draft.units[-1].turn
    span = last - first + 1
    features: dict[str, float] = {f"mark_{mark}": 1 for mark in name.marks}
    said = _said(draft)
    features |= {
        "chars": len(name.text),
        "words": name.text.count(" ") + 1,
        "capitalised": name.text[:1].isupper(),
        "also_lower_case": name.text.istitle() and name.text.lower() in lower_case_words(draft),
        "typed": name.typed,
        "said": name.text.lower() in said,
        "explained": name.explained,
        "in_blocks": name.in_blocks,
        "turns": len(name.turns),
        "turn_share": len(name.turns) / span,
        "first": (name.first.turn - first) / span,
        "last": (name.last.turn - first) / span,
        "turns_since": last - name.last.turn,
        "introduced_by_person": name.first.speaker != "assistant",
        "first_in_log": name.first.form == "log",
        "in_title": name.text.lower() in draft.conversation.title.lower(),
        "rivals": len(names(draft)),
        "code_share": _code_share(draft),
    }
    return Evidence(features, name.text.lower().split())


@once
def _said(draft: Draft) -> str:
    text = "\n".join(unit.text for unit in draft.units if unit.speaker == "user").lower()
    return text if len(text) <= 12_000 else text[:6000] + text[-6000:]


@once
def _code_share(draft: Draft) -> float:
    return sum(len(unit.text) for unit in draft.units if unit.form == "code") / sum(
        len(unit.text) for unit in draft.units
    )
