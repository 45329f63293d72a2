import re

from tests.real_agents.machine import AGENTS, RESUME

TASK = "Move the ledger to whole pence, and never use floats."
CHECK = "python3 -c 'import ledger; assert ledger.PENCE == 100, \"PENCE is wrong\"'"
SUMMARY = "## Goal\n- Move the ledger to whole pence\n## Preferences\n- Never use floats\n## Open\n- Port 4711 is shut"


def test_one_task_goes_through_all_three_and_back(machine):
    for agent in AGENTS:
        machine.connect(agent)

    first = {"write": ["ledger.py", "PENCE = 10\n"]}, {"shell": f"sleep 0; toffee run -- {CHECK}"}, {"limit": True}
    machine.ask("claude-code", TASK, *first)
    cut_off = machine.toffee("pack", "--last").stdout
    assert all(fact in cut_off for fact in (TASK, "usage limit", "ledger.py", "AssertionError: PENCE is wrong"))

    second = {"shell": "echo 'PENCE = 100' > ledger.py"}, {"shell": CHECK}, "The ledger is right. Refunds remain."
    assert "PENCE is wrong" in machine.ask("codex", cut_off, *second).sent(0)
    mended = machine.toffee("pack", "--last").stdout
    assert TASK in mended and "Refunds remain" in mended and mended.count("Toffee hand-off") == 1
    assert "still owed" not in mended and "TRIED" not in mended

    third = {"write": ["refunds.py", "import ledger\n"]}, "Refunds are begun."
    assert "never use floats" in machine.ask("gemini", mended, *third).sent(0)

    for agent, mark in zip(AGENTS, "/$/", strict=True):
        script = {"shell": "toffee --version"}, {"mcp": ["hand_off", {"summary": f"{SUMMARY} for {agent}"}]}, "Saved."
        asked = machine.ask(agent, f"{mark}toffee-handoff", *script, flags=RESUME[agent])
        assert "Hand this session over with Toffee" in asked.sent(0)
        assert "Not in the conversation: 4711" in asked.sent()
        text = machine.toffee("inject", re.findall(r"toffee inject (\S+) --copy", asked.sent())[-1]).stdout
        assert "Never use floats" in text and "--version" not in text and "toffee-handoff" not in text
        assert ("refunds.py" in text, "Refunds remain" in text) == (agent == "gemini", agent != "claude-code")
