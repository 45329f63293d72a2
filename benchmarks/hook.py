"""The cost of the hook after a tool call, as a multiple of `python -c pass`. The target is at most 3.

Usage: python benchmarks/hook.py [--runs N] [CLAUDE_CODE_LOG ...]

Each case is a whole process, started as `toffee connect` installs it and taking turns with the bare one. With logs,
every shell result in them goes through the hook too. The store starts full, as it is after a few days' use.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from toffee_app.agents.connect.agents import TOFFEE
from toffee_app.agents.output.observations import MAX_COUNT
from toffee_app.agents.output.observe import SHORT

TARGET = 3


def payload(command: str, response: object) -> bytes:
    fields = {"cwd": "/project", "tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}
    return json.dumps({"session_id": "s" * 36, "transcript_path": "/logs/" + "s" * 120, **fields}).encode()


def cases() -> dict[str, bytes]:
    def tests(count: int) -> str:
        lines = (f"tests/test_cart.py::test_total_{n} PASSED [{n * 100 // count:3}%]" for n in range(count))
        return "\n".join(["=== test session starts ===", *lines, f"=== {count} passed in 2.31s ==="])

    return {
        "short output": payload("git status", {"stdout": "nothing to commit", "stderr": ""}),
        "5 kB, replaced": payload("pytest -v", {"stdout": tests(100), "stderr": ""}),
        "30 kB, replaced": payload("pytest -v", {"stdout": tests(600), "stderr": ""}),
        "30 kB, only stored": payload("pytest -v", tests(600)),
    }


def shell_results(log: Path) -> Iterator[bytes]:
    commands = {}
    for line in log.read_bytes().splitlines():
        record = json.JSONDecoder().raw_decode(line.decode())[0]
        content = record.get("message", {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("name") == "Bash":
                commands[block["id"]] = block["input"]["command"]
            elif block.get("tool_use_id") in commands:
                yield payload(commands[block["tool_use_id"]], record.get("toolUseResult"))


def seconds(command: list[str], stdin: bytes) -> float:
    start = time.perf_counter()
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def compare(name: str, payloads: list[bytes], home: str, tries: int) -> float:
    """Each payload counts with its fastest try, which is the one least disturbed by other processes."""
    commands = [sys.executable, "-c", "pass"], [*TOFFEE, "hook", "PostToolUse", "--home", home]
    fastest = []
    for stdin in payloads:
        times = [[seconds(command, stdin) for command in commands] for _ in range(tries)]
        fastest.append([min(column) for column in zip(*times, strict=True)])
    bare, hook = (statistics.mean(column) for column in zip(*fastest, strict=True))
    print(f"{name:32} {hook * 1000:5.1f} ms against {bare * 1000:4.1f} ms: {hook / bare:.2f}x")
    return hook / bare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "observations").mkdir()
        for number in range(MAX_COUNT):
            (Path(home) / "observations" / f"{number:08x}.txt").write_text("{}\n")
        ratios = [compare(name, [stdin], home, options.runs) for name, stdin in cases().items()]
        if real := [stdin for log in options.logs for stdin in shell_results(log)]:
            long = [stdin for stdin in real if len(stdin) > SHORT]
            ratios.append(compare(f"all {len(real)} real results", real, home, 3))
            ratios.append(compare(f"the {len(long)} long ones", long, home, 3))
        if (Path(home) / "hooks.log").exists():
            sys.exit(f"The hook failed:\n{(Path(home) / 'hooks.log').read_text()}")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
