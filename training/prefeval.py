"""An outside check on PrefEval, which nothing was trained on: python -m training.prefeval DATA_FOLDER

Each case is set into the middle of a real conversation of the corpus, which is then packed at 25%.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from bundles.model import Item
from parsers.model import Conversation, Turn
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.text.words import share_within, words_of

_HELD = 0.8  # of a text's words, in one item
_CHOICES = ("decision", "preference")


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
    return {item.kind for item in items if share_within(words, set(words_of(item.text))) >= _HELD}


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
        items = [item for item in packed(next(hosts), list(case["conversation"].values())) if item.kind in _CHOICES]
        others = [option for option in case["options"] if option != case["aligned_op"]]
        right, wrong = kinds_holding(items, case["aligned_op"]), any(kinds_holding(items, text) for text in others)
        picked.update({"cases": 1, "the picked option decided": bool(right), "another option decided": wrong})
    for name, counts in (("Stated outright", stated), ("Shown by a pick", picked)):
        total = counts.pop("cases")
        print(f"{name} ({total}): " + ", ".join(f"{what} {count / total:.1%}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
