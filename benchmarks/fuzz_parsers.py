"""Feeds the importers damaged copies of real exports, and 5 MB texts made to slow a pattern down.

    python benchmarks/fuzz_parsers.py FILE_OR_FOLDER... [--seconds 180] [--seed 0] [--keep FOLDER]
    python benchmarks/fuzz_parsers.py --slow

A fault is any exception but a one-line ParseError, a conversation that breaks the model's promises, or a time
that grows faster than the input.
"""

import argparse
import gzip
import io
import json
import random
import sys
import time
import traceback
import zipfile
from pathlib import Path

import msgspec

from parsers.errors import ParseError
from parsers.reader import read_source

SEED_BYTES = 130_000
WORST_GROWTH = 30  # for ten times the input: linear is 10, quadratic 100
ODD_VALUES = [
    None,
    "",
    0,
    -1,
    1e308,
    10**30,
    float("nan"),
    True,
    [],
    {},
    [[]],
    [None],
    {"": None},
    "\ud800",
    "\r\0",
    "²",
]
ODD_BYTES = [
    b"```", b"\n## User\n", b"\nChatGPT said:\n", b"<pre>", b"</div>", b"<br>", b"&#1;", b"&#xD800;", b"\xff", b"\0",
    b'"', b"[", b"}", b"\\", b"<antArtifact>", b"<table>", b"\nCopy code\n", b"99:99:99", "\ue200".encode(), b"<x:y>",
]  # fmt: skip
REPEATED = [
    ' ', 'a', '1', '\n', '[', '<', '`', '*', '#', '-', '\\', '"', '{', 'a ', '```\n', '```a\n', '<a ', '<div>',
    '<pre>', '<p>a', '<!--', '<br>', '\ue200', '【', '【1†', '[cite:', '<antArtifact ', '<antArtifact>',
    '<grok:render', '<think>', 'User: a\n', '## chat-1\n', '## chat-1\n> a\n', 'python\nCopy code\n', 'EditA',
    'Retry Claude', '\n-----\n', '> a\n', '<div class="outer-cell">', '<p class="user">', '<p class="katex">',
    '<pre>a</pre>', '<b><i>', '{"a":', '{"a"}\n',
    '<ul><li>a', '<table><tr><td>a', '<blockquote>a',
    'Claude responded: a', 'You said: aa\n', '9:14 AM\n', 'a\nb\n9:14 AM\n', 'New chat\n', 'Weighed a', ':::writing\n',
    '```\n:::writing\n:::\n```\n', '<system-reminder>', 'a<think></think>', '<tool-use ', '⏺ a(\n', '  ⎿ a\n', '─',
]  # fmt: skip
CARD = '<div class="outer-cell">Gemini<div class="content-cell">Prompted a<br>'


def read_all(data):
    try:
        for conversation in read_source(io.BytesIO(data), lambda warning: None):
            msgspec.json.decode(msgspec.json.encode(conversation), type=type(conversation))
            assert conversation.id and conversation.title
            assert [turn.index for turn in conversation.turns] == list(range(len(conversation.turns)))
            assert not any("\r" in turn.content for turn in conversation.turns)
    except ParseError as error:
        assert "\n" not in str(error)


def with_odd_values(data, chance):
    document = json.loads(data)
    places, pending = [], [document]
    while pending:
        node = pending.pop()
        keys = list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        places += [(node, key) for key in keys]
        pending += [node[key] for key in keys]
    for node, key in chance.choices(places, k=chance.randint(1, 2 + len(places) // 30)):
        node[key] = chance.choice(ODD_VALUES)
    return json.dumps(document).encode()


def with_odd_bytes(data, chance):
    for _ in range(chance.randint(1, 8)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 1, 1, 20, 500, 0, 1, len(data)])
        data = data[:start] + chance.choice([b"", chance.randbytes(1), data[start:end] * 2, *ODD_BYTES]) + data[end:]
    return data


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/chat.txt", data)
    return buffer.getvalue()


def mutated(data, chance):
    if chance.random() < 0.15:
        return with_odd_bytes(chance.choice([zipped, gzip.compress])(data[:2_000]), chance)
    if chance.random() < 0.7:
        try:
            return with_odd_values(data, chance)
        except ValueError:
            pass
    return with_odd_bytes(data, chance)


def fuzz(paths, seconds, seed, keep):
    files = [file for path in paths for file in ([path] if path.is_file() else sorted(path.rglob("*.*")))]
    seeds = [file.read_bytes()[:SEED_BYTES] for file in files if file.is_file()]
    chance, faults, runs = random.Random(seed), set(), 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        data, runs = mutated(chance.choice(seeds), chance), runs + 1
        try:
            read_all(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (frame.filename, frame.lineno) not in faults:
                faults.add((frame.filename, frame.lineno))
                print(f"input {runs}:", "".join(traceback.format_exception(error, limit=-3)), flush=True)
                if keep:
                    (keep / f"fault-{runs}").write_bytes(data)
    print(f"{runs} inputs, {len(faults)} faults")
    return len(faults)


def slow_inputs(piece, size):
    text = piece * (size // len(piece))
    yield "alone", text
    yield "in copied text", f"You said:\nHi\nChatGPT said:\n{text}"
    yield "in unlabelled text", f"Why?\n{text}"
    yield (
        "in a page",
        f'<div data-message-author-role="user">a</div><div data-message-author-role="assistant"><p>{text}',
    )
    yield "in Takeout", CARD + text
    yield "in a prompt", json.dumps([{"role": "user", "content": f"{text}</a>"}])
    yield "on Claude Code's screen", f"❯ Hi\n⏺ {text}"
    yield "in SpecStory", f"_**User**_\nHi\n_**Agent**_\n{text}"
    messages = [{"sender": "human", "text": "Hi"}, {"sender": "assistant", "message": text, "text": text}]
    yield "in Grok", json.dumps({"conversation": {}, "responses": messages})


def seconds_for(text):
    started = time.process_time()
    read_all(text.encode())
    return time.process_time() - started


def find_slow(pieces):
    times, faults = [], 0
    for piece in pieces:
        for (place, text), (_, tenth) in zip(slow_inputs(piece, 5_000_000), slow_inputs(piece, 500_000), strict=True):
            times.append(seconds := seconds_for(text))
            if seconds > 2:
                growth = seconds / max(seconds_for(tenth), 0.001)
                faults += growth > WORST_GROWTH
                print(f"{seconds:5.1f} s, {growth:.0f} times a tenth of it: {piece!r} {place}", flush=True)
    print(f"{len(times)} inputs of 5 MB, the slowest {max(times):.1f} s, {faults} faults")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that fail")
    parser.add_argument("--slow", action="store_true")
    options = parser.parse_args()
    if not options.slow and not options.paths:
        parser.error("name some exports, or pass --slow")
    faults = find_slow(REPEATED) if options.slow else fuzz(options.paths, options.seconds, options.seed, options.keep)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
