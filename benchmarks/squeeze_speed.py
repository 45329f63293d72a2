"""How long 5 MB of output takes to shorten, as a log and as pieces that could slow a pattern down.

python benchmarks/squeeze_speed.py
"""

import json
import tempfile
import time

from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.output.observe import observe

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
        store = ObservationStore(folder)
        log = "".join(f"2025-03-01 10:00:{n % 60:02} INFO served order {n} in {n % 97} ms\n" for n in range(SIZE // 55))
        print(f"{'5 MB log':16}{seconds(observe, log, store):5.1f} s")
        for piece in REPEATED:
            print(f"{json.dumps(piece):16}{seconds(observe, piece * (SIZE // len(piece)), store, exit_code=1):5.1f} s")


if __name__ == "__main__":
    main()
