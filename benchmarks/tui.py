"""The terminal app's speed, measured from outside through a pseudo-terminal. Linux only.

    python benchmarks/tui.py [CONVERSATIONS]

"first" is from a key to the first output; "all" is to the last output that the key causes: list, preview, meter.
Background indexing of the library runs meanwhile, as it would after an import.
"""

import os
import pty
import random
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from msgspec.structs import replace

from parsers.model import Conversation, Turn
from toffee_app.handoff.sources import read, sample_export
from toffee_app.library.store import Library

QUIET = 0.5  # seconds without output, after which a key has had all its effect
WORDS = ("billing", "garden", "deploy", "recipe", "schema", "travel", "essay", "budget", "kernel", "guitar", "tax")
LONG_REPEATS = 15
REVIEW_IS_OPEN = "prompts whole"


def conversations(count):
    choose = random.Random(0)
    for number in range(count):
        title = f"{' '.join(choose.sample(WORDS, 3))} {number}"
        turns = [Turn(("user", "assistant")[n % 2], " ".join(choose.choices(WORDS, k=60)), n) for n in range(4)]
        yield Conversation(id=f"chat-{number}", title=title, platform="chatgpt", turns=turns, updated=1.7e9 + number)


def long_conversation():
    """The sample many times over. Numbering each copy's lines keeps the engine from merging them."""
    sample = next(read(sample_export()))
    copies = [
        replace(turn, content=turn.content.replace(" the ", f" the {WORDS[copy % len(WORDS)]}{copy} "), id="")
        for copy in range(LONG_REPEATS)
        for turn in sample.turns
    ]
    return replace(sample, id="long", updated=2e9, turns=[replace(turn, index=n) for n, turn in enumerate(copies)])


class Terminal:
    def __init__(self, *arguments):
        self.screen, side = pty.openpty()
        termios.tcsetwinsize(side, (36, 120))
        self.began = time.perf_counter()
        command = [sys.executable, "-m", "toffee_app", *arguments]
        self.process = subprocess.Popen(
            command, stdin=side, stdout=side, stderr=side, env=os.environ | {"TERM": "xterm-256color"}
        )
        os.close(side)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def wait_for(self, words):
        seen = b""
        while words.encode() not in seen:
            if not select.select([self.screen], [], [], 120)[0]:
                raise TimeoutError(f"{words!r} never appeared")
            seen += os.read(self.screen, 1 << 16)
        return time.perf_counter() - self.began

    def outputs(self):
        times = []
        while select.select([self.screen], [], [], QUIET)[0]:
            os.read(self.screen, 1 << 16)
            times.append(time.perf_counter())
        return times

    def press(self, key):
        began = time.perf_counter()
        os.write(self.screen, key.encode())
        times = self.outputs()
        return (times[0] - began, times[-1] - began) if times else None

    def close(self):
        os.write(self.screen, b"\x11")
        try:
            while os.read(self.screen, 1 << 16):
                pass
        except OSError:
            self.process.wait()


def report(name, terminal, keys):
    terminal.outputs()
    cpu = terminal.cpu_seconds()
    first, last = zip(*filter(None, map(terminal.press, keys)), strict=True)
    cpu = (terminal.cpu_seconds() - cpu) / len(keys)
    figures = (f"{statistics.median(times) * 1000:4.0f} ms (worst {max(times) * 1000:4.0f})" for times in (first, last))
    print("{:22} first {}   all {}   CPU {:.0f} ms a key".format(name, *figures, cpu * 1000))


def opened_by_name():
    terminal = Terminal("long")
    times = terminal.wait_for(REVIEW_IS_OPEN), terminal.cpu_seconds()
    terminal.close()
    return times


def opened_from_library():
    """From Enter, once the first screen has come to rest. The long conversation is the newest."""
    terminal = Terminal()
    terminal.wait_for("conversations")
    cpu = 0.0
    while terminal.cpu_seconds() - cpu > 0.05:
        cpu = terminal.cpu_seconds()
        terminal.outputs()
    cpu, terminal.began = terminal.cpu_seconds(), time.perf_counter()
    os.write(terminal.screen, b"\r")
    times = terminal.wait_for(REVIEW_IS_OPEN), terminal.cpu_seconds() - cpu
    terminal.close()
    return times


def main(count):
    long = long_conversation()
    with Library() as library:
        library.add([*conversations(count - 1), long])
    starts = []
    for _ in range(5):
        terminal = Terminal()
        starts.append((terminal.wait_for(f"{count:,} conversations"), terminal.cpu_seconds()))
        terminal.close()
    wall, cpu = map(statistics.median, zip(*starts, strict=True))
    print(f"first screen, {count:,} conversations: {wall:.2f} s, CPU {cpu:.2f} s (load {os.getloadavg()[0]:.1f})")

    terminal = Terminal()
    terminal.wait_for("conversations")
    report("move in the library", terminal, "j" * 15)
    terminal.press("/")
    report("filter", terminal, "garden tax 1" + "\x7f" * 12)
    terminal.close()

    for name, opened in (("from the shell", opened_by_name), ("from the library", opened_from_library)):
        wall, cpu = map(statistics.median, zip(*(opened() for _ in range(5)), strict=True))
        print(f"review of {len(long.turns)} turns, {name}: {wall:.2f} s, CPU {cpu:.2f} s")

    terminal = Terminal("long")
    terminal.wait_for(REVIEW_IS_OPEN)
    report("move in the review", terminal, "j" * 20)
    terminal.press("g")
    terminal.press("j")
    report("drop, restore, pin", terminal, "ddpp" * 4)
    terminal.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["TOFFEE_HOME"] = os.environ["TOFFEE_DOWNLOADS"] = home
        # An installed Toffee runs from cached bytecode. The first start fills the cache, and the median ignores it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(home) / "bytecode"))
        main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
