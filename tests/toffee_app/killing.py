"""Runs one job many times, each in a copy of the released data folder, and kills each run at a random call.

    python -m tests.toffee_app.killing JOB FOLDER

The runs are forks, so that Python starts once. Each leaves its folder, with a line in `done` for each finished step.
"""

import itertools
import os
import random
import signal
import sys
from pathlib import Path

from bundles.model import Passage
from tests.chats import chat
from tests.toffee_app.released import copy_home
from toffee_app.keys import store
from toffee_app.library.store import Library
from toffee_app.review.session import Review

RUNS = 12
STEPS = 4


def importing():
    with Library() as library:
        for step in range(STEPS):
            yield library.add([chat("common ask", "reply", id=f"new-{step}-{n}") for n in range(3)])


def reviewing():
    with Library() as library:
        review = Review.open(library, ["session"])
        for step in range(STEPS):
            yield review.add(Passage(0, 0, 10 + step))


def rotating():
    for _ in range(STEPS):
        yield store.rotate()


def run(job, home, fatal_call=None):
    """Returns the number of calls into C, where all writing happens, from the end of the first step."""
    os.environ["TOFFEE_HOME"] = str(copy_home(home))
    calls = itertools.count()

    def watch(frame, event, called):
        if event == "c_return" and next(calls) == fatal_call:
            os.kill(os.getpid(), signal.SIGKILL)

    with (home / "done").open("wb", buffering=0) as done:
        for _ in job():
            done.write(b"\n")
            sys.setprofile(watch)
    sys.setprofile(None)
    return next(calls)


if __name__ == "__main__":
    job, folder = globals()[sys.argv[1]], Path(sys.argv[2])
    run(job, folder / "warm-up")
    for call in random.Random(0).sample(range(run(job, folder / "whole")), RUNS):
        if not os.fork():
            run(job, folder / f"killed-{call}", call)
            os._exit(0)
        os.wait()
