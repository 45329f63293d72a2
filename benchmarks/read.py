"""Times `toffee read --json` against a plain json.load of the same export.

    python benchmarks/read.py ../shared/corpus/conversations.jsonl [--megabytes 50] [--runs 5] [--no-baseline]

The export is the corpus, repeated in ChatGPT's format. Needs a POSIX system, for the memory figures.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from library import run, write_export

LOAD = "import json, sys; json.load(open(sys.argv[1]))"
READ = "import os, sys; from toffee_app.entry import main; os.dup2(os.open(os.devnull, os.O_WRONLY), 1); main()"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--megabytes", type=int, default=50)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-baseline", action="store_true", help="json.load needs four times the export in memory")
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8") as lines:
        corpus = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as work:
        export = Path(work) / "conversations.json"
        write_export(corpus, export, options.megabytes)
        commands = {"json.load": ["-c", LOAD, export], "toffee read": ["-c", READ, "read", export, "--json"]}
        if options.no_baseline:
            del commands["json.load"]
        rounds = [[run(command, work) for command in commands.values()] for _ in range(options.runs)]
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:12} {wall:6.2f} s wall {cpu:6.2f} s CPU {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
