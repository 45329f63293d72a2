"""Tokens saved and failures kept: `python benchmarks/squeeze.py CAPTURES LOGS [--show NAME]`.

CAPTURES is a folder made by squeeze_capture.py, and LOGS a folder of agents' logs. Only outputs above 500 tokens
count. Exits 1 if anything that must survive is lost.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from focus_replay_logs import read_sessions

from bundles.tokens import count_tokens
from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.output.observe import observe

SHELL_TOOLS = ("Bash", "shell", "exec_command", "run_shell_command")
# Sorted by the command, so that the squeezer's own idea of what it saw plays no part.
RUNS = re.compile(r"\b(?:pytest|mix |mise run|go (?:test|build)|npm |git commit)")
# The logs have no machine-readable reports. These follow the documented formats of the tools that appear in them.
LOGGED_FAILURES = re.compile(
    r"^\s*--- FAIL: (\S+)|^FAIL\t(\S+)|^\s*\d+\) test (.+)|^(?:FAILED|ERROR) (\S+\.py\S*)|^E   +(.{1,100})"
    r"|^\s*\*\* (\(.{1,100})|^\s*error: (.{1,100})|\[[FWRCD]\] . (.{1,100})"
    r"|(?<![\w/.-])(?!deps/)(\w[\w/.-]*\.(?:go|py|exs?):\d+)",
    re.MULTILINE,
)


def is_kept(wanted, summary):
    if isinstance(wanted, str):
        return " ".join(wanted.split()) in " ".join(summary.split())
    file, line = wanted
    return bool(re.search(rf"{re.escape(file)}(?::|\(|\", line ){line}\b", summary))


def logged_cases(folder):
    for session in read_sessions(folder):
        for number, (call, result) in enumerate(session.tool_results()):
            command = call["input"].get("command") or call["input"].get("cmd") or ""
            command = command[-1] if isinstance(command, list) else command
            is_shell = call["name"] in SHELL_TOOLS
            is_run = is_shell and bool(RUNS.search(command))
            failures = LOGGED_FAILURES.finditer(result["content"]) if is_run else ()
            yield {
                "name": f"{session.name}:{number}",
                "group": "tests, builds, linters" if is_run else "other shell commands" if is_shell else "other tools",
                "ran": {"command": command, "exit_code": int(result["is_error"])} if is_shell else None,
                "output": result["content"],
                "keep": list(dict.fromkeys(match[match.lastindex] for match in failures)),
            }


def measure(cases, store, outline, show):
    rows = []
    for case in cases:
        if (before := count_tokens(case["output"])) <= 500:
            continue
        summary = None  # An agent's own tools, such as Read, never go through `toffee run`.
        if outline or case["ran"]:
            summary = observe(case["output"], store, outline=outline, **({} if outline else case["ran"]))
        summary = summary or case["output"]
        lost = [wanted for wanted in case["keep"] if not is_kept(wanted, summary)]
        rows.append({**case, "before": before, "after": count_tokens(summary), "lost": lost})
        if lost:
            print(f"LOST in {case['name']}: {lost}")
        if case["name"] in show and not outline:
            print(f"$ {case['ran']}\n{summary}\n")
    return rows


def print_row(label, rows):
    before, after = sum(row["before"] for row in rows), sum(row["after"] for row in rows)
    median = statistics.median(1 - row["after"] / row["before"] for row in rows)
    wanted, lost = sum(len(row["keep"]) for row in rows), sum(len(row["lost"]) for row in rows)
    print(
        f"{label:26}{len(rows):4} outputs {before:8} -> {after:7} tokens  saved {1 - after / before:4.0%}"
        f"  median {median:4.0%}  kept {wanted - lost}/{wanted}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path)
    parser.add_argument("logs", type=Path)
    parser.add_argument("--show", nargs="*", default=[], metavar="NAME")
    arguments = parser.parse_args()
    captured = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(arguments.captures.glob("*.json"))]
    logged = list(logged_cases(arguments.logs))
    lost = False
    with tempfile.TemporaryDirectory() as folder:
        for outline in (False, True):
            print("\nAs `toffee squeeze`, with no command or exit code" if outline else "As `toffee run`")
            tools = measure(captured, ObservationStore(folder), outline, arguments.show)
            logs = measure(logged, ObservationStore(folder), outline, arguments.show)
            for row in () if outline else tools:
                print_row(row["name"], [row])
            print_row("captured: all", tools)
            print_row("captured: failed", [row for row in tools if row["ran"]["exit_code"]])
            for group in sorted({row["group"] for row in logs}):
                print_row(group, [row for row in logs if row["group"] == group])
            print_row("logs: all", logs)
            lost = lost or any(row["lost"] for row in tools + logs)
    sys.exit(lost)


if __name__ == "__main__":
    main()
