"""Times redaction and lists what it finds in conversations: JSON or JSON Lines records that have `messages`."""

import argparse
import json
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from bundles.redact import redact

PIECE = 120_000  # characters


def messages(path: Path) -> Iterator[str]:
    text = path.read_text(encoding="utf-8")
    for record in text.strip().split("\n") if path.suffix == ".jsonl" else [text]:
        yield from (message["content"] for message in json.loads(record)["messages"])


def milliseconds(text: str) -> float:
    start = time.process_time()
    redact(text)
    return (time.process_time() - start) * 1000


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    texts = [text for path in parser.parse_args().files for text in messages(path)]
    whole = "\n".join(texts)
    times = [milliseconds(whole[start : start + PIECE]) for start in range(0, len(whole), PIECE)]
    found = 0
    for clean, kinds in map(redact, texts):
        found += len(kinds)
        for mark in re.finditer(r"\[REDACTED:[\w-]+\]", clean) if kinds else ():
            print(repr(clean[max(0, mark.start() - 50) : mark.end() + 20]))
    print(f"{found} found in {len(texts):,} messages, {len(whole):,} characters")
    print(
        f"{PIECE:,} characters: median {statistics.median(times):.1f} ms, first {times[0]:.1f}, worst {max(times):.1f}"
    )
