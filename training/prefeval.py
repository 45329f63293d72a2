"""An outside check on PrefEval, which nothing was trained on: python -m training.prefeval DATA_FOLDER

Each case is set into the middle of a real conversation of the corpus, which is then packed at 25%.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from bundles.model import Item
from parsers.model import Conversation, Turn
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.text.words import share_within, words_of

_HELD = 0.8  # of a text's words, in one turn's items of one kind


def cases(folder: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("*.json")):
        yield from json.loads(path.read_bytes())


def packed(host: list[dict[str, str]], inserted: list[str]) -> list[Item]:
    texts = [message["content"] for message in host]
    middle = len(texts) // 4 * 2
    texts[middle:middle] = inserted
    turns = [Turn("assistant" if at % 2 else "user", text, at) for at, text in enumerate(texts)]
    bundle = assemble([extract(Conversation("case", "", "messages", turns))], budget="25%")
    return [item for item in bundle.items if item.selected and item.status == "active"]


def kinds_holding(items: list[Item], text: str) -> set[str]:
    words = frozenset(words_of(text))
    held = defaultdict(set)
    for item in items:
        held[item.kind, *item.turns].update(words_of(item.text))
    return {kind for (kind, *_), found in held.items() if share_within(words, found) >= _HELD}


def main() -> None:
    data = Path(sys.argv[1])
    rows = map(json.loads, (data / "corpus" / "conversations.jsonl").read_bytes().splitlines())
    hosts = cycle(
        row["messages"]
        for row in rows
        if row["language"] == "en"
        and sum(len(message["content"]) for message in row["messages"]) > 10_000
        and all((message["role"] == "user") == (at % 2 == 0) for at, message in enumerate(row["messages"]))
    )
    stated: Counter[str] = Counter()
    for case in cases(data / "bench" / "prefeval" / "explicit"):
        kinds = kinds_holding(packed(next(hosts), [case["preference"], "Understood."]), case["preference"])
        stated.update({"cases": 1, "in the text": bool(kinds), "as a preference": "preference" in kinds})
    picked: Counter[str] = Counter()
    for case in cases(data / "bench" / "prefeval" / "implicit-choice"):
        items = packed(next(hosts), list(case["conversation"].values()))
        decided = [item for item in items if item.kind == "decision"]
        wrong = any(kinds_holding(decided, option) for option in case["options"] if option != case["aligned_op"])
        right = bool(kinds_holding(items, case["aligned_op"]))
        picked.update({"cases": 1, "the picked option in the text": right, "another option decided": wrong})
    for name, counts in (("Stated outright", stated), ("Shown by a pick", picked)):
        total = counts.pop("cases")
        print(f"{name} ({total}): " + ", ".join(f"{what} {count / total:.1%}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
