"""Times `toffee import` against a plain json.load, and listing and filtering at 20,000 conversations.

    python benchmarks/library.py ../shared/corpus/conversations.jsonl [--megabytes 50] [--runs 3]

The export is the corpus, repeated in ChatGPT's format. Needs a POSIX system, for the memory figures.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

CONVERSATIONS_LISTED = 20_000


def chatgpt_conversation(source, number):
    ids = [str(uuid.uuid5(uuid.NAMESPACE_OID, f"{number}/{turn}")) for turn in range(len(source["messages"]) + 1)]
    start = 1_700_000_000 + number * 3600
    mapping = {}
    for turn, message in enumerate(source["messages"]):
        body = {
            "id": ids[turn],
            "author": {"role": message["role"], "name": None, "metadata": {}},
            "create_time": start + turn,
            "content": {"content_type": "text", "parts": [message["content"]]},
            "status": "finished_successfully",
            "weight": 1.0,
            "metadata": {"model_slug": "gpt-4o"},
            "recipient": "all",
        }
        parent = ids[turn - 1] if turn else None
        mapping[ids[turn]] = {"id": ids[turn], "message": body, "parent": parent, "children": ids[turn + 1 : -1][:1]}
    return {
        "title": source["title"],
        "create_time": start,
        "update_time": start + len(mapping),
        "mapping": mapping,
        "current_node": ids[-2],
        "conversation_id": ids[-1],
    }


def write_export(corpus, path, megabytes):
    with path.open("w", encoding="ascii") as file:
        for number, source in enumerate(itertools.cycle(corpus)):
            file.write(("," if number else "[") + json.dumps(chatgpt_conversation(source, number)))
            if file.tell() >= megabytes * 1e6:
                break
        file.write("]")


def run(arguments, home):
    """Wall seconds, CPU seconds and peak megabytes of one process."""
    started = time.perf_counter()
    environment = {**os.environ, "TOFFEE_HOME": str(home)}
    process = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def time_imports(export, work, runs):
    renamed = export.with_name("renamed.json")
    renamed.hardlink_to(export)
    commands = {
        "json.load": ["-c", "import json, sys; json.load(open(sys.argv[1]))", export],
        "import": ["-m", "toffee_app", "import", export],
        "same file again": ["-m", "toffee_app", "import", export],
        "same chats, other file": ["-m", "toffee_app", "import", renamed],
    }
    rounds = [[run(command, work / f"home{n}") for command in commands.values()] for n in range(runs)]
    medians = [[statistics.median(each) for each in zip(*tries, strict=True)] for tries in zip(*rounds, strict=True)]
    for name, (wall, cpu, megabytes) in zip(commands, medians, strict=True):
        ratios = wall / medians[0][0], cpu / medians[0][1]
        print(
            f"{name:24} wall {wall:6.2f} s {ratios[0]:4.1f}x   CPU {cpu:6.2f} s {ratios[1]:4.1f}x {megabytes:6.0f} MB"
        )


def time_listing(corpus, work):
    from parsers.model import Conversation, Turn
    from toffee_app.library.store import Library

    def timed(name, action):
        started = time.perf_counter()
        result = action()
        print(f"{name:24} {(time.perf_counter() - started) * 1000:6.1f} ms")
        return result

    with Library(work / "listing.db") as library:
        library.add(
            Conversation(
                str(n), source["title"], "chatgpt", [Turn("user", source["title"], 0)], updated=1.7e9 + n * 900
            )
            for n, source in zip(range(CONVERSATIONS_LISTED), itertools.cycle(corpus))
        )
    with Library(work / "listing.db") as library:
        catalogue = timed(f"list {CONVERSATIONS_LISTED:,}", library.catalogue)
        timed("filter, first key", lambda: catalogue.filter("p"))
        timed("filter, later key", lambda: catalogue.filter("python t"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--megabytes", type=int, default=50)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with options.corpus.open("rb") as lines:
        corpus = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_export(corpus, work / "conversations.json", options.megabytes)
        time_imports(work / "conversations.json", work, options.runs)
        time_listing(corpus, work)


if __name__ == "__main__":
    main()
