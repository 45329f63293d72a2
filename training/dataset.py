"""Labelled conversations.

The labels in training/labels/ are model-labelled. They hold positions only: each key is [turn, start, end] in the
conversation, which for outside text is read from the data folder.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parsers.model import Conversation, Turn

HERE = Path(__file__).parent
# Kept unread, and out of the weights, as a check against overfitting.
HELD_OUT = frozenset(
    {
        "architecture-03",
        "architecture-07",
        "data-05",
        "debugging-07",
        "learning-07",
        "research-03",
        "writing-03",
        "writing-07",
    }
)
_PERMISSIVE_LICENCES = ("MIT", "CC-BY-4.0", "ODC-BY", "Unlicense")
_PERMISSIVE_OWNERS = ("pkuppens/", "szpnygo/", "cybersaksham/", "closup/", "kekyo/", "syntaxandempathy/")


@dataclass
class Example:
    group: str  # "eval", "held-out", "corpus" or "written"
    kind: str
    conversation: Conversation
    gold: dict[str, Any]
    trainable: bool


def examples(data: Path) -> list[Example]:
    found = []
    rows = [line.split("\t") for line in (data / "eval" / "SOURCES.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    for name, *_, licence in rows:
        chat, gold = (json.loads((data / "eval" / part / f"{name}.json").read_bytes()) for part in ("conv", "gold"))
        trainable = licence.startswith(_PERMISSIVE_LICENCES) and name not in HELD_OUT
        found.append(
            Example("held-out" if name in HELD_OUT else "eval", chat["kind"], _conversation(chat), gold, trainable)
        )
    corpus = {
        row["id"]: row for row in map(json.loads, (data / "corpus" / "conversations.jsonl").read_bytes().splitlines())
    }
    for path in sorted((HERE / "labels").glob("*.json")):
        chat = corpus.get(path.stem) or json.loads((HERE / "written" / path.name).read_bytes())
        origin = chat.get("origin", "")
        labels = json.loads(path.read_bytes())
        trainable = not origin or origin.startswith(_PERMISSIVE_OWNERS) or "wildchat" in origin
        gold = _spelled_out(labels, [message["content"] for message in chat["messages"]])
        found.append(Example("corpus" if origin else "written", labels["kind"], _conversation(chat), gold, trainable))
    return found


def _conversation(chat: dict[str, Any]) -> Conversation:
    turns = [Turn(message["role"], message["content"], index) for index, message in enumerate(chat["messages"])]
    return Conversation(chat["id"], chat["title"] or "", "messages", turns)


def _spelled_out(labels: dict[str, Any], turns: list[str]) -> dict[str, Any]:
    """Positions back to words, in the form that the scorer takes."""

    def words(spans: list[list[int]]) -> list[str]:
        return [turns[turn][start:end] for turn, start, end in spans]

    def entry(label: dict[str, Any]) -> dict[str, Any]:
        keys = {
            name: [words(group) for group in label[name]] for name in ("keys", "rejected", "reason") if name in label
        }
        return label | keys | {"text": " + ".join(group[0] for group in keys["keys"])}

    return {
        **{part: [entry(label) for label in labels[part]] for part in ("items", "minor_decisions", "not_decisions")},
        "entities": words(labels["entities"]),
        "work": [
            work | {name: words(work[name]) for name in ("final_lines", "stale_lines")} for work in labels["work"]
        ],
    }
