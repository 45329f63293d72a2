"""Conversations with model-labelled spans, from the data folder, as rows for the scorers."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from parsers.model import Conversation, Turn
from pipeline.draft import Draft
from pipeline.redacted import Redacted
from pipeline.run import new_draft
from pipeline.scoring.worth import worth_features
from pipeline.stages.parse import stage as parse

CLAIMS = ("decision", "preference", "goal", "fact")
_TIERS = {"tier1": 1.0, "tier2": 0.7, "tier3": 0.4}


@dataclass
class Example:
    owner: str  # conversations of one owner resemble each other, so they share a fold
    is_for_evaluation: bool
    conversation: Conversation
    spans: dict[str, Any]


@dataclass
class Rows:
    columns: dict[str, np.ndarray]
    targets: dict[str, np.ndarray]


def conversation_of(chat: dict[str, Any]) -> Conversation:
    turns = [Turn(message["role"], message["content"], index) for index, message in enumerate(chat["messages"])]
    return Conversation(chat["id"], chat["title"] or "", "messages", turns)


def examples(data: Path) -> Iterator[Example]:
    """Without LMSYS's conversations, whose licence allows no weights."""
    evaluated = [
        json.loads(path.read_bytes()) for part in ("conv", "recent") for path in (data / "eval" / part).iterdir()
    ]
    corpus = [
        json.loads(line)
        for name in ("conversations", "recent")
        for line in (data / "corpus" / f"{name}.jsonl").read_bytes().splitlines()
    ]
    chats, kept_out = {chat["id"]: chat for chat in evaluated + corpus}, {chat["id"] for chat in evaluated}
    for spans in map(json.loads, (data / "corpus" / "spans.jsonl").read_bytes().splitlines()):
        chat = chats[spans["id"]]
        origin = chat.get("origin", "")
        if "Convo-topo" not in origin or "wildchat" in origin:
            owner = origin.partition("/")[0] if chat["id"].startswith("recent") else chat["id"]
            yield Example(owner, chat["id"] in kept_out, conversation_of(chat), spans)


def rows_of(example: Example) -> Rows:
    draft = new_draft(Redacted(example.conversation))  # redaction would move the labelled spans
    parse.run(draft)
    targets = {kind: covered(draft, example.spans[kind]).round() for kind in CLAIMS}
    targets["worth"] = np.minimum(1, sum(value * covered(draft, example.spans[tier]) for tier, value in _TIERS.items()))
    return Rows(worth_features(draft), targets)


def covered(draft: Draft, spans: list[list[int]]) -> np.ndarray:
    """For each unit, the share of it that lies in the spans."""
    by_turn = defaultdict(list)
    for turn, start, end in spans:
        by_turn[turn].append((start, end))
    return np.array(
        [
            sum(max(0, min(end, unit.end) - max(start, unit.start)) for start, end in by_turn[unit.turn])
            / max(1, unit.end - unit.start)
            for unit in draft.units
        ]
    ).clip(0, 1)
