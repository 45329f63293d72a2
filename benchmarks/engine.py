"""CPU time of all eight stages, after start-up: python benchmarks/engine.py DATA_FOLDER"""

import json
import sys
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from bundles.render import render
from bundles.tokens import count_tokens
from parsers.model import Conversation, Turn
from pipeline.run import extract
from pipeline.stages.bundle import assemble

TOKENS = 30_000
RUNS = 5


def long_conversation(data: Path, tokens: int, skip: int = 0) -> Conversation:
    """The evaluation's real English conversations, end to end, until they reach that many tokens."""
    chats = [json.loads(path.read_bytes()) for path in sorted((data / "eval" / "conv").glob("*.json"))]
    chats = [chat for chat in chats if chat["language"] == "en"]
    messages = (message for chat in cycle(chats[skip:] + chats[:skip]) for message in chat["messages"])
    turns: list[Turn] = []
    while tokens > 0:
        message = next(messages)
        turns.append(Turn(message["role"], message["content"], len(turns)))
        tokens -= count_tokens(message["content"])
    return Conversation(f"long-{skip}", "A long conversation", "messages", turns)


def seconds(conversation: Conversation) -> float:
    started = time.process_time()
    render(assemble([extract(conversation)]))
    return time.process_time() - started


def main() -> None:
    data = Path(sys.argv[1])
    seconds(long_conversation(data, 5000, skip=19))  # loads the weights, the vocabulary and the patterns
    # Each run takes other text, so that none profits from what an earlier one cached.
    short = [seconds(long_conversation(data, TOKENS, skip=4 * run)) for run in range(RUNS)]
    long = seconds(long_conversation(data, 10 * TOKENS))
    print(f"{TOKENS:,} tokens: median {median(short):.2f} s of CPU, from {min(short):.2f} to {max(short):.2f}")
    print(f"{10 * TOKENS:,} tokens: {long:.2f} s, {long / (sum(short) / RUNS):.1f} times the mean")


if __name__ == "__main__":
    main()
