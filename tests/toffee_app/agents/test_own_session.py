import os
import re

import pytest

from tests.parsers.agents.logs import assistant, claude, lines, user
from toffee_app.agents.own_session import hand_off
from toffee_app.errors import ToffeeError

SUMMARY = "## Goal\n- Move the ledger to whole pence\n## Facts\n- The suite needs `ledger_fixtures`"
COMMAND = user("<command-message>toffee-handoff</command-message>\n<command-name>/toffee-handoff</command-name>")


def call(id, name, output=None, error=False, **given):
    result = [user([{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}])]
    return assistant([{"type": "tool_use", "id": id, "name": name, "input": given}]), *(result if output else [])


WORK = (
    user("Move the ledger to whole pence."),
    *call("a", "Bash", "Exit code 1\nImportError: ledger_fixtures", error=True, command="pytest"),
    assistant("The suite cannot start."),
)


def save(home, project, session, *records, age=0):
    path = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / f"{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(lines(claude(*records, cwd=str(project), session=session)))
    os.utime(path, (0, path.stat().st_mtime - age))


@pytest.mark.parametrize("asked", [COMMAND, user("Please pass this on to Codex.")], ids=["command", "own words"])
def test_the_callers_own_session_is_checked_and_saved_without_the_request(home, project, toffee, asked):
    first = (
        *call("b", "mcp__toffee__hand_off", "Not in the conversation: 4711", summary="Port 4711"),
        assistant("Again."),
    )
    save(home, project, "own", *WORK, asked, *first, *call("c", "mcp__toffee__hand_off", summary=SUMMARY), age=5)
    save(home, project, "other", user("Paint the shed."), assistant("Done."))

    reply = hand_off(project, f"{SUMMARY}\n- The port is 4711", "Mend the import")
    advice, _, text = reply.partition("\n\n")
    assert "Not in the conversation: 4711" in advice and "ledger_fixtures" not in advice
    assert "ImportError: ledger_fixtures" in text and "Mend the import" in text
    assert not re.search("shed|pass this on|Again|owed|middle of the work", text)
    assert toffee("inject", re.search(r"inject '?(.+?)'? --copy", advice)[1]).stdout.strip() == text
    assert "ImportError" in toffee("turns", "own", 1).stdout


def test_work_after_a_handoff_is_read_again(home, project):
    save(home, project, "own", *WORK, COMMAND, assistant("Saved it."), user("Now the refunds."), assistant("Refunded."))
    text = hand_off(project, SUMMARY)
    assert "Refunded." in text and "Saved it" not in text


@pytest.mark.parametrize(("summary", "cause"), [(" ", "empty"), (SUMMARY, "no session")])
def test_what_cannot_be_handed_over(project, summary, cause):
    with pytest.raises(ToffeeError, match=cause):
        hand_off(project, summary)
