"""What squeezing costs a hook, and how it scales: `python benchmarks/squeeze_speed.py CAPTURES`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from toffee_app.agents.observations import MAX_COUNT, ObservationStore
from toffee_app.agents.observe import observe

HOOK = """import json, sys
from toffee_app.agents.observe import ObservationStore, observe
case = json.load(sys.stdin)
observe(case["output"], ObservationStore(sys.argv[1]), **case["ran"])"""
SIZE = 4_900_000
REPEATED = (
    "a",
    " ",
    "a.",
    "a:1",
    "_ ",
    "=",
    "[",
    "error ",
    "\x1b[",
    "a/",
    "1",
    "| ",
    "\n",
    "error: 1\n",
    "  at a.js:1\n",
)


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        # As in an installed copy, modules are compiled once.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        store = ObservationStore(folder)
        for _ in range(MAX_COUNT):
            store.add("A full store.")
        for name in ("pytest-passing", "pytest", "cargo-test", "ls", "server-log"):
            case = (Path(sys.argv[1]) / f"{name}.json").read_bytes()
            bare, hook = [], []
            for _ in range(15):
                bare.append(seconds(subprocess.run, [sys.executable, "-c", "pass"], check=True))
                hook.append(seconds(subprocess.run, [sys.executable, "-c", HOOK, folder], input=case, check=True))
            cost, floor = statistics.median(hook), statistics.median(bare)
            print(f"{name:16}{cost * 1000:5.0f} ms, {cost / floor:.1f} times a bare start of {floor * 1000:.0f} ms")
        log = "".join(f"2025-03-01 10:00:{n % 60:02} INFO served order {n} in {n % 97} ms\n" for n in range(SIZE // 55))
        print(f"{'5 MB log':16}{seconds(observe, log, store):5.1f} s")
        for piece in REPEATED:
            print(f"{json.dumps(piece):16}{seconds(observe, piece * (SIZE // len(piece)), store, exit_code=1):5.1f} s")


if __name__ == "__main__":
    main()
