"""Times redaction and lists what it finds in conversations: JSON or JSON Lines records that have `messages`."""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from bundles.redact import clean_together

PIECE = 120_000  # characters, or about 30,000 tokens


def conversations(path: Path) -> Iterator[list[str]]:
    text = path.read_text(encoding="utf-8")
    for record in text.strip().split("\n") if path.suffix == ".jsonl" else [text]:
        yield [message["content"] for message in json.loads(record)["messages"]]


def milliseconds(text: str) -> float:
    start = time.process_time()
    clean_together([text])
    return (time.process_time() - start) * 1000


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    chats = [chat for path in parser.parse_args().files for chat in conversations(path)]
    whole = "\n".join(text for chat in chats for text in chat)
    times = [milliseconds(whole[start : start + PIECE]) for start in range(0, len(whole), PIECE)]
    secrets, doubtful = set(), set()
    for cleaned in (each for chat in chats for each in clean_together(chat)):
        doubtful.update(span.value for span in cleaned.doubtful)
        for span in cleaned.secrets:
            secrets.add(span.value)
            print(repr(cleaned.text[max(0, span.start - 50) : span.end + 20]))
    print(
        f"{len(secrets)} values redacted, {len(doubtful)} doubtful, in {len(chats)} chats of {len(whole):,} characters"
    )
    print(
        f"{PIECE:,} characters: median {statistics.median(times):.1f} ms, first {times[0]:.1f}, worst {max(times):.1f}"
    )
