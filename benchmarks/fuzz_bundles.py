"""Feeds the bundle loader mutated files. Exits 1 on a crash, or if a file with other content is accepted."""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unittest.mock import patch

from bundles import sealing
from bundles.errors import BundleError
from bundles.model import Bundle, Item, Passage, Source
from bundles.signing import sign
from toffee_app.keys.bundle_files import dumps, loads
from toffee_app.keys.store import signing_key

PASSPHRASE = "open sesame"
BUNDLE = Bundle(
    title="Café 商店",
    sources=[Source(id="c1", platform="claude", tokens=900, updated=1.7e9)],
    items=[Item(kind="decision", text="Use PostgreSQL", rejected=["MongoDB"], passages=[Passage(0, 1, 2)], score=0.5)],
)
SNIPPETS = [
    b'"',
    b"\\",
    b"\\ud800",
    b"\0",
    b"\xff\xfe",
    b"NaN",
    b"1e999",
    b"9" * 5000,
    b"[" * 2000,
    b'"sealed":0,',
    b" ",
]
VALUES = [None, True, -1, 2**70, 1e308, float("nan"), "", "\ud800", "\x1b[2J\n", "toffee/9", "0" * 16, [], [[]], {}]


def mutate_bytes(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 3)):
        start, other = chance.randint(0, len(data)), chance.randint(0, len(data))
        insert = chance.choice([b"", chance.randbytes(1), chance.choice(SNIPPETS), data[other : other + 40]])
        data = data[:start] + insert + data[start + chance.choice([0, 1, 1, 8, len(data)]) :]
    return data


def mutate_structure(data: bytes, chance: random.Random) -> dict:
    document = node = json.loads(data)
    while True:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list) and chance.random() < 0.8):
            break
        node = node[key]
    if chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(VALUES)
    return document


def next_case(seeds: dict[bytes, Bundle], chance: random.Random) -> tuple[bytes, Bundle | None]:
    """A mutated file, and the only bundle it may load as (None if it was signed again, and so may hold anything)."""
    data, original = chance.choice(list(seeds.items()))
    if chance.random() < 0.5:
        return mutate_bytes(data, chance), original
    document = mutate_structure(data, chance)
    if chance.random() < 0.3:  # reaches the code behind the signature check
        with suppress(BundleError):
            return json.dumps(sign(document, signing_key())).encode(), None
    return json.dumps(document).encode(), original


def fuzz(seconds: float, seed: int) -> int:
    plain = dumps(BUNDLE)
    seeds = {
        data: loads(data, PASSPHRASE) for data in (plain, plain.decode().encode("utf-16"), dumps(BUNDLE, PASSPHRASE))
    }
    chance, outcomes, deadline = random.Random(seed), Counter(), time.monotonic() + seconds
    while time.monotonic() < deadline:
        data, expected = next_case(seeds, chance)
        try:
            loaded = loads(data, PASSPHRASE)
            fault = "accepted with other content" if expected and loaded != expected else ""
            outcomes["accepted"] += 1
        except BundleError as error:
            fault = "" if str(error).isprintable() else f"not one printable line: {error!r}"
            outcomes[type(error).__name__] += 1
        except Exception as error:
            fault = repr(error)
        if fault:
            descriptor, name = tempfile.mkstemp(".toffee")
            os.close(descriptor)
            Path(name).write_bytes(data)
            print(f"{fault}; the input is in {name}")
            return 1
    print(f"{outcomes.total():,} files, no fault: {dict(outcomes)}")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # Deriving the same keys again and again would take nearly all the time.
    with tempfile.TemporaryDirectory() as home, patch.object(sealing, "_keys", lru_cache(64)(sealing._keys)):
        os.environ["TOFFEE_HOME"] = home
        sys.exit(fuzz(options.seconds, options.seed))
