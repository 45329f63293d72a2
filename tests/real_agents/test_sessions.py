"""Whole sessions of the real agents. Starting one takes seconds, so each test follows one story to its end."""

import json
import re

import pytest

from tests.real_agents.machine import AGENTS, RESUME
from tests.real_agents.scripted_model import SUMMARY

MEMORY = "Refunds go through the ledger queue"
TASK = "Move the ledger to whole pence."
TESTS = """
for n in range(300):
    print(f"test_ledger.py::test_{n} PASSED")
print("test_ledger.py::test_rounding FAILED" if FAILING else "300 passed")
raise SystemExit(FAILING)
"""
TODO = {
    "claude-code": ["TaskCreate", {"subject": "Convert refunds", "description": "All of them"}],
    "codex": ["update_plan", {"plan": [{"step": "Convert refunds", "status": "pending"}]}],
    "gemini": ["write_todos", {"todos": [{"description": "Convert refunds", "status": "pending"}]}],
}


def dialogue(turns):
    return [content for role, content, _ in turns if role != "tool"]


@pytest.mark.parametrize("agent", AGENTS)
def test_hooks_and_tools_then_a_resume_into_a_usage_limit(machine, agent):
    machine.remember(MEMORY)
    machine.connect(agent, "--run-hint")
    machine.write("shop/passing.py", f"FAILING = 0{TESTS}")
    machine.write("shop/failing.py", f"FAILING = 1{TESTS}")
    (hint,) = machine.home.glob(".*/[A-Z]*.md")
    hinted = re.search(r"`(.+? run --) COMMAND`", hint.read_text())[1]

    work = machine.ask(
        agent,
        TASK,
        {"say": "Starting.", "tool": TODO[agent]},
        {"write": ["ledger.py", "PENCE = 100\n"]},
        {"shell": "python3 passing.py"},
        {"shell": f"PATH=/usr/bin:/bin {hinted} python3 failing.py"},
        {"mcp": ["recall", {"query": "test_150"}]},
        "One test fails.",
    )
    assert MEMORY in work.sent(0) and hinted in work.sent(0)
    assert ("test_150 PASSED" not in work.sent(3)) == (agent == "claude-code")  # the one that lets a hook replace it
    assert agent != "codex" or "mcp__toffee" in work.sent(0)
    machine.wait_for_import()

    resumed = machine.ask(agent, "Now the refunds.", {"limit": True}, flags=RESUME[agent])
    assert TASK in resumed.sent() and resumed.sent().count(MEMORY) == 1

    turns = machine.last_session(agent)
    assert dialogue(turns) == [TASK, "Starting.", "One test fails.", "Now the refunds."]
    assert turns[-1][2] == ("error" if agent == "gemini" else "usage limit")  # headless, it logs no reason
    *_, todo, edit, _, failure, recalled = calls = [content for role, content, _ in turns if role == "tool"]
    assert (len(calls), todo, edit) == (5, "- [to do] Convert refunds", "+PENCE = 100")
    assert "test_rounding FAILED" in failure and "toffee recall" in failure and "test_150" not in failure
    assert "python3 passing.py" in recalled and "python3 failing.py" in recalled
    assert "untrusted_context" not in json.dumps(calls)
    assert not (machine.data / "hooks.log").exists()


def test_claude_code_compacts_and_forks(machine):
    machine.connect("claude-code")
    machine.ask("claude-code", TASK, "Moved.")
    machine.remember(MEMORY)
    machine.ask("claude-code", "/compact", flags=["-c"])
    assert dialogue(machine.last_session("claude-code")) == [TASK, "Moved."]

    fork = machine.ask("claude-code", "Now the refunds.", "Done.", flags=["-c", "--fork-session"])
    assert MEMORY in fork.sent()
    turns = machine.last_session("claude-code")
    assert turns[0][0] == "attachment" and SUMMARY in turns[0][1]
    assert dialogue(turns)[-2:] == ["Now the refunds.", "Done."]


def test_codex_compacts_and_forks(machine):
    machine.remember(MEMORY)
    machine.connect("codex")
    work = machine.ask("codex", TASK, {"shell": "echo moved", "tokens": 60_000}, "Moved.")
    assert SUMMARY in work.sent() and MEMORY in work.sent()

    id = re.search(r"session id: (\S+)", work.output)[1]
    machine.ask("codex", "Now the refunds.", "Done.", flags=["fork", id])
    contents = [content for _, content, _ in machine.last_session("codex")]
    assert contents == [TASK, "moved", "Moved.", "Now the refunds.", "Done."]


def test_gemini_compresses(machine):
    machine.remember(MEMORY)
    machine.connect("gemini")
    long = " ".join(f"Account {n * 7919} holds {n * n} pence." for n in range(400))
    machine.ask("gemini", TASK, long)
    script = {"say": "Looking.", "shell": "echo moved", "tokens": 900_000}, "Done."
    assert SUMMARY in machine.ask("gemini", "Now the refunds.", *script, flags=RESUME["gemini"]).sent()
    assert MEMORY in machine.ask("gemini", "Thanks.", "Welcome.", flags=RESUME["gemini"]).sent()
    contents = [content for _, content, _ in machine.last_session("gemini")]
    assert contents == [TASK, long, "Now the refunds.", "Looking.", "moved", "Done.", "Thanks.", "Welcome."]
