"""Search and distillation on real chats with an AI, whose answers are far longer than LoCoMo's.

    python benchmarks/search_chats.py DATA_FOLDER

The text of each model-labelled item in eval/gold is a query, and the turns that it cites are the answer. The chats
of corpus/ are in the library too, as distractions.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import get_args

import msgspec

from bundles.tokens import count_tokens
from parsers.model import Conversation, Turn
from pipeline.distil.keywords import keywords
from pipeline.distil.model import Distilled
from pipeline.distil.vectors import length_of
from toffee_app.library.store import Library
from toffee_app.search.ranking import Mode
from toffee_app.search.searcher import Searcher

DISTRACTIONS = 300


def conversation_of(chat):
    turns = [Turn(message["role"], message["content"], at) for at, message in enumerate(chat["messages"])]
    return Conversation(chat["id"], chat["title"] or "", "messages", turns)


def corpus(shared):
    with (shared / "corpus" / "conversations.jsonl").open("rb") as lines:
        return [conversation_of(json.loads(line)) for line in lines]


def figures(searcher, shared, mode):
    ranks = []
    for path in sorted((shared / "eval" / "gold").glob("*.json")):
        gold = json.loads(path.read_bytes())
        for item in gold["items"]:
            if item.get("turns") and item.get("text"):
                hits = searcher.search(item["text"], mode=mode)
                right = [hit.conversation == gold["id"] and bool({*hit.turns} & {*item["turns"]}) for hit in hits]
                ranks.append(right.index(True) + 1 if any(right) else float("inf"))
    return f"{len(ranks)} queries, MRR {mean(1 / r for r in ranks):.3f}, hit@5 {mean(r <= 5 for r in ranks):.3f}"


def decision_figures(searcher, shared):
    """The query asks what was decided about the three most telling words of a decision."""
    ranks, times = [], []
    for path in sorted((shared / "eval" / "gold").glob("*.json")):
        gold = json.loads(path.read_bytes())
        for item in (item for item in gold["items"] if item["kind"] == "decision"):
            words = sorted(dict.fromkeys(keywords(item["text"])), key=length_of, reverse=True)[:3]
            start = time.process_time()
            hits = searcher.search(f"What did I decide about {' '.join(words)}?")
            times.append(1000 * (time.process_time() - start))
            right = [hit.conversation == gold["id"] and bool({*hit.turns} & {*item["turns"]}) for hit in hits]
            ranks.append(right.index(True) + 1 if any(right) else float("inf"))
    cpu = f"CPU median {median(times):.0f} ms, slowest {max(times):.0f} ms"
    return f"{len(ranks)} queries, MRR {mean(1 / r for r in ranks):.3f}, hit@5 {mean(r <= 5 for r in ranks):.3f}, {cpu}"


def main():
    shared = Path(sys.argv[1])
    chats = [conversation_of(json.loads(path.read_bytes())) for path in sorted((shared / "eval" / "conv").iterdir())]
    chats += corpus(shared)[:DISTRACTIONS]
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "library.db")) as library:
        library.add(chats)
        searcher = Searcher(library)
        exchanges = searcher.index()
        with library.database.read() as connection:
            rows = connection.execute("SELECT json FROM distilled").fetchall()
        before = sum(count_tokens(turn.content) for chat in chats for turn in chat.turns) / exchanges
        after = mean(count_tokens(msgspec.json.decode(row[0], type=Distilled).text) for row in rows)
        print(f"{exchanges} exchanges: {before:.0f} tokens each, {after:.1f} distilled")
        for mode in get_args(Mode):
            print(f"{mode}: {figures(searcher, shared, mode)}")
        print(f"decisions: {decision_figures(searcher, shared)}")


if __name__ == "__main__":
    main()
