"""Times Toffee beside json.load, mempalace and convoviz, and prints Markdown tables.

    python benchmarks/speed.py DATA_FOLDER

The exports are DATA_FOLDER/corpus/conversations.jsonl, repeated in ChatGPT's format. Every figure is for a whole
process. Needs a POSIX system, and uv to install each peer in an environment of its own.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

HERE = Path(__file__).parent
TOFFEE = Path(sys.executable).with_name("toffee")
PEERS = {"mempalace": "3.11.0", "convoviz": "0.7.6"}
START_UP_RUNS = 7

JSON_LOAD = "import json, sys; print(len(json.load(open(sys.argv[1]))))"
MEMPALACE_PARSE = """
import sys
from mempalace.normalize import normalize_conversations
texts = normalize_conversations(sys.argv[1])
print(len(texts))
"""
MEMPALACE_EXTRACT = f"""{MEMPALACE_PARSE}
from mempalace.general_extractor import extract_memories
for text in texts:
    extract_memories(text)
"""

LOAD = "`json.load`"
READ = "`toffee read --json`"
IMPORT = "`toffee import`, keyword index included"
SAME_FILE = "`toffee import`, the same file again"
SAME_CHATS = "`toffee import`, the same chats in another file"
PARSE = "mempalace, parse"
CONVOVIZ = "convoviz, zip to Markdown"
STAGES = "Toffee, all eight stages on all cores"
EXTRACT = "mempalace, parse and extract"
HELP = "`toffee --help`"
PEER_HELP = "`mempalace --help`"
PACK = "`toffee pack`, the longest conversation"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Timings:
    """Runs commands, and gives the median cost of each by its name."""

    def __init__(self, folder):
        self.folder = folder
        self.output = folder / "stdout"
        self.home = folder / "home"
        self.runs = defaultdict(list)

    def __getitem__(self, name):
        return Cost(*map(statistics.median, zip(*self.runs[name], strict=True)))

    def run(self, name, *command):
        """Returns what it wrote to stderr. A child starts with this process's peak memory, so this one stays small."""
        environment = {**os.environ, "TOFFEE_HOME": str(self.home)}
        with self.output.open("wb") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            errors.seek(0)
            said = errors.read()
        if status:
            raise SystemExit(f"{name} failed:\n{said}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        self.runs[name].append(Cost(wall, usage.ru_utime + usage.ru_stime, peak))
        print(f"{wall:7.2f} s  {name}", file=sys.stderr)
        return said


class Export(Timings):
    """One size of export. Each command must account for all of its conversations."""

    def __init__(self, corpus, folder, megabytes):
        super().__init__(folder)
        folder.mkdir()
        self.size = f"{megabytes:g} MB"
        self.file = folder / "conversations.json"
        made = subprocess.check_output([sys.executable, HERE / "speed_exports.py", corpus, folder, str(megabytes)])
        self.facts = json.loads(made)
        self.count = self.facts["conversations"]
        (folder / "renamed.json").hardlink_to(self.file)

    def counting(self, name, *command):
        self.run(name, *command, self.file)
        self._expect(name, int(self.output.read_text()) == self.count)

    def time_toffee(self):
        shutil.rmtree(self.home, ignore_errors=True)
        self.counting(LOAD, sys.executable, "-c", JSON_LOAD)
        self.run(READ, TOFFEE, "read", self.file, "--json")
        with self.output.open("rb") as lines:
            self._expect(READ, sum(1 for _ in lines) == self.count)
        for name, file, outcome in (
            (IMPORT, self.file, "new"),
            (SAME_FILE, self.file, "unchanged"),
            (SAME_CHATS, self.folder / "renamed.json", "unchanged"),
        ):
            self._expect(name, f" {self.count:,} {outcome}" in self.run(name, TOFFEE, "import", file))

    def time_peers(self, peers):
        self.counting(PARSE, peers["mempalace"] / "python", "-c", MEMPALACE_PARSE)
        with tempfile.TemporaryDirectory(dir=self.folder) as pages:
            options = ["-z", self.folder / "export.zip", "-o", pages, "--outputs", "markdown", "-I", "-q"]
            self.run(CONVOVIZ, peers["convoviz"] / "convoviz", *options)
            self._expect(CONVOVIZ, sum(1 for _ in Path(pages).rglob("*.md")) >= self.count)

    def time_extraction(self, peers):
        shutil.rmtree(self.home)
        self.counting(STAGES, sys.executable, HERE / "speed_stages.py")
        self.counting(EXTRACT, peers["mempalace"] / "python", "-c", MEMPALACE_EXTRACT)

    def _expect(self, name, held):
        if not held:
            raise SystemExit(f"{name} did not account for all {self.count:,} conversations.")


def install(name, python, cache):
    """The folder of the peer's programs."""
    folder = cache / f"{name}-{PEERS[name]}"
    if not (folder / "bin" / name).exists():
        subprocess.run(["uv", "venv", "-q", "--clear", "--python", python, folder], check=True)
        wanted = ["--compile-bytecode", f"{name}=={PEERS[name]}"]
        subprocess.run(["uv", "pip", "install", "-q", "--python", folder, *wanted], check=True)
    return folder / "bin"


def time_start_up(folder, peers):
    timings = Timings(folder)
    for _ in range(START_UP_RUNS):
        timings.run("`python -c pass`", sys.executable, "-c", "pass")
        timings.run(HELP, TOFFEE, "--help")
        timings.run(PEER_HELP, peers["mempalace"] / "mempalace", "--help")
        timings.run("`convoviz --help`", peers["convoviz"] / "convoviz", "--help")
        timings.run(PACK, TOFFEE, "pack", folder / "long.json")
    return timings


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def print_costs(title, timings, baseline):
    rows = []
    for name, runs in timings.runs.items():
        wall, cpu, megabytes = timings[name]
        ratio = wall / timings[baseline].wall
        rows.append([name, f"{wall:.2f} s", f"{ratio:.1f}", f"{cpu:.2f} s", f"{megabytes:,.0f} MB", str(len(runs))])
    print_table(title, ["Command", "Wall", f"Times {baseline}", "CPU", "Peak memory", "Runs"], rows)


def targets(small, large, start_up):
    """Each target: its name, the figure, and the most that it may be."""
    for export in (small, large):
        for name, most in ((READ, 3), (IMPORT, 7), (SAME_FILE, 3), (SAME_CHATS, 3)):
            yield f"{name}, {export.size}: times {LOAD}", export[name].wall / export[LOAD].wall, most
        if PARSE in export.runs:
            yield f"{IMPORT}, {export.size}: times mempalace's parse", export[IMPORT].wall / export[PARSE].wall, 1
        for name in (READ, IMPORT):
            yield f"{name}, {export.size}: peak MB", export[name].megabytes, 150
    for name in (READ, IMPORT):
        yield f"{name}: {large.size} over {small.size}", large[name].wall / small[name].wall, 11
    yield f"{STAGES}: times mempalace's parse and extract", small[STAGES].wall / small[EXTRACT].wall, 1 / 3
    yield f"{HELP}: times mempalace's", start_up[HELP].wall / start_up[PEER_HELP].wall, 1
    yield f"{PACK}: seconds", start_up[PACK].wall, 1


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--megabytes", type=float, default=50, help="the smaller export; the larger is ten times that")
    parser.add_argument("--runs", type=int, default=3, help="for reading and importing the smaller export")
    parser.add_argument("--skip-large-peers", action="store_true", help="mempalace needs gigabytes for 500 MB")
    parser.add_argument("--convoviz-python", default="3.12", help="a version or an interpreter, 3.12 or later")
    parser.add_argument("--cache", type=Path, default=user_cache_path("toffee-benchmarks"), help="holds the peers")
    return parser.parse_args()


def main():
    options = parse_options()
    corpus = options.data / "corpus" / "conversations.jsonl"
    if not corpus.is_file():
        raise SystemExit(f"There is no {corpus}.")
    pythons = {"mempalace": sys.executable, "convoviz": options.convoviz_python}
    peers = {name: install(name, python, options.cache.absolute()) for name, python in pythons.items()}
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, "
        f"Python {platform.python_version()}, {', '.join(map(' '.join, PEERS.items()))}. "
        "Figures are medians. Peak memory is that of the largest process."
    )
    with tempfile.TemporaryDirectory() as work:
        small = Export(corpus, Path(work, "small"), options.megabytes)
        start_up = time_start_up(small.folder, peers)
        longest = "{turns} turns, {characters:,} characters".format_map(small.facts)
        print_costs(f"From the shell (the longest conversation has {longest})", start_up, "`python -c pass`")

        for _ in range(options.runs):
            small.time_toffee()
            small.time_peers(peers)
        small.time_extraction(peers)
        print_costs(f"{small.size}, {small.count:,} conversations", small, LOAD)

        large = Export(corpus, Path(work, "large"), options.megabytes * 10)
        large.time_toffee()
        if not options.skip_large_peers:
            large.time_peers(peers)
        print_costs(f"{large.size}, {large.count:,} conversations", large, LOAD)
    rows = [
        [name, f"{figure:.3g}", f"{most:.3g}", "yes" if figure <= most else "**no**"]
        for name, figure, most in targets(small, large, start_up)
    ]
    print_table("Targets", ["Target", "Measured", "At most", "Met"], rows)


if __name__ == "__main__":
    main()
