import json
import subprocess
import sys
import time

import pytest

from bundles.tokens import count_tokens
from tests.parsers.agents.logs import assistant, claude, gemini, lines, message, user
from toffee_app.agents.connect.agents import TOFFEE
from toffee_app.agents.focus.knowledge import Knowledge
from toffee_app.agents.hooks import session_events
from toffee_app.agents.hooks.context import session_context
from toffee_app.agents.hooks.session_events import on_session_event
from toffee_app.agents.hooks.tools import after_tool
from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.project_memory import memory_for
from toffee_app.memory import projects, recall

OUTPUT = "\n".join([*(f"tests/test_cart.py::test_{n} PASSED" for n in range(200)), "=== 200 passed in 1.2s ==="])


def hook(*arguments, stdin=b"", python=()):
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    done = subprocess.run([TOFFEE[0], *python, *TOFFEE[1:], "hook", *arguments], input=data, capture_output=True)
    assert done.returncode == 0
    return done


def shell(response, command="pytest -v", **more):
    return {"tool_name": "Bash", "cwd": "/shop", "tool_input": {"command": command}, "tool_response": response, **more}


def stored(toffee_home):
    return ObservationStore(toffee_home / "observations").search()


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [([], b""), (["--nonsense"], b"{}"), (["SessionStart", "--home"], b"\xff{"), (["PostToolUse"], b"[" * 9999)],
    ids=["no event", "unknown event", "not JSON", "deep JSON"],
)
def test_wrong_usage_exits_0_and_answers_nothing(arguments, stdin):
    done = hook(*arguments, stdin=stdin)
    assert done.stdout == b"" and b"Traceback" not in done.stderr


def test_claude_codes_output_is_replaced_in_its_own_shape_without_any_dependency(toffee_home):
    response = {"stdout": OUTPUT, "stderr": "", "interrupted": False, "isImage": False}
    done = hook("PostToolUse", stdin=shell(response), python=["-X", "importtime"])
    reply = json.loads(done.stdout)["hookSpecificOutput"]
    (observation,) = stored(toffee_home)
    shown = reply["updatedToolOutput"]
    assert (reply["hookEventName"], shown.keys()) == ("PostToolUse", response.keys())
    assert "200 passed" in shown["stdout"] and f"toffee recall {observation.id}" in shown["stdout"]
    assert len(shown["stdout"]) < len(OUTPUT) / 5 and observation.text.strip() == OUTPUT
    after_start = done.stderr.decode().partition(" site\n")[2] or done.stderr.decode().partition(" site\r\n")[2]
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in after_start.splitlines()}
    assert loaded - sys.stdlib_module_names == {"toffee_app", "bundles"}


def test_output_is_left_alone_if_it_cannot_be_stored(toffee_home):
    toffee_home.mkdir()
    (toffee_home / "observations").write_text("in the way")
    done = hook("PostToolUse", stdin=shell({"stdout": OUTPUT}))
    assert (done.stdout, done.stderr) == (b"", b"")
    assert "PostToolUse: FileExistsError" in (toffee_home / "hooks.log").read_text()


@pytest.mark.parametrize(
    ("payload", "exit_code"),
    [
        (shell(None, error=f"Exit code 2\n{OUTPUT}"), 2),
        (shell(OUTPUT), None),
        (
            shell(
                {"llmContent": f"Output: {OUTPUT}\nExit Code: 1\nProcess Group PGID: 4"}, tool_name="run_shell_command"
            ),
            1,
        ),
    ],
    ids=["claude-code failure", "codex", "gemini"],
)
def test_what_cannot_be_replaced_cleanly_is_only_stored(toffee_home, payload, exit_code):
    assert after_tool(payload, str(toffee_home)) is None
    (observation,) = stored(toffee_home)
    assert OUTPUT in observation.text and observation.exit_code == exit_code


@pytest.mark.parametrize(
    "payload",
    [
        shell({"stdout": OUTPUT}, "cd x && /bin/toffee recall 0123abcd"),
        shell({"stdout": OUTPUT, "isImage": True}),
        shell({"stdout": OUTPUT}, tool_name="Read"),
        shell({"stdout": "ok"}),
    ],
)
def test_what_must_arrive_as_it_is(toffee_home, payload):
    assert (after_tool(payload, str(toffee_home)), stored(toffee_home)) == (None, [])


def test_output_that_the_agent_saved_is_stored_whole(toffee_home, tmp_path):
    (tmp_path / "full.txt").write_text(OUTPUT)
    response = {"stdout": OUTPUT[:2000], "persistedOutputPath": str(tmp_path / "full.txt"), "persistedOutputSize": 9}
    shown = after_tool(shell(response), str(toffee_home))["updatedToolOutput"]
    assert shown.keys() == {"stdout", "stderr"} and stored(toffee_home)[0].text.strip() == OUTPUT


def test_memory_and_knowledge_share_the_budget_and_follow_the_task(project):
    name = memory_for(project)
    projects.add(name, "Refunds go through the ledger queue")
    for number in range(40):
        projects.add(name, f"Page {number} has " + " ".join(f"widget{number}x{n}" for n in range(12)))
        Knowledge.of_project(project).complete(f"Finding {number}: " + "the cache is cold " * 8)
    log = project / "log.jsonl"
    log.write_text(lines(claude(user("Why do refunds skip the ledger?"))))
    done = hook("SessionStart", stdin={"cwd": str(project), "source": "compact", "transcript_path": str(log)})
    reply = json.loads(done.stdout)["hookSpecificOutput"]
    text = reply["additionalContext"]
    assert reply["hookEventName"] == "SessionStart" and 1300 < count_tokens(text) <= 1500
    assert "ledger queue" in text and "Finding 39" in text


def test_nothing_is_said_without_memory_or_on_resume(project):
    assert on_session_event("sessionstart", {"cwd": str(project), "transcript_path": None}) is None
    Knowledge.of_project(project).complete("The port is 8123")
    assert on_session_event("sessionstart", {"cwd": str(project), "source": "resume"}) is None


def test_damaged_memory_does_not_cost_the_knowledge_block(project, toffee_home):
    Knowledge.of_project(project).complete("The port is 8123")
    (toffee_home / "memory.json").write_text("{")
    assert "8123" in session_context(project)


def test_a_session_is_imported_after_the_hook_has_returned(project, toffee, toffee_home):
    log = project / "log.jsonl"
    said = [user("Always use tabs for indentation."), assistant("Yes."), user("I want to add icons to the cart page.")]
    log.write_text(lines(claude(*said, cwd=str(project))))
    assert hook("SessionEnd", stdin={"cwd": str(project), "transcript_path": str(log)}).stdout == b""
    deadline = time.monotonic() + 30
    while not recall.for_directory(project) and time.monotonic() < deadline:
        assert not (toffee_home / "hooks.log").exists(), (toffee_home / "hooks.log").read_text()
        time.sleep(0.2)
    assert "tabs" in session_context(project) and "icons" not in session_context(project)
    assert json.loads(toffee("list", "--json").stdout)["id"] == "s1"


def test_gemini_gets_its_knowledge_back_once_after_each_compression(project, monkeypatch):
    imports = []
    monkeypatch.setattr(session_events, "_import_in_background", lambda *given: imports.append(given))
    Knowledge.of_project(project).complete("The port is 8123")
    log = project / "session.jsonl"
    payload = {"cwd": str(project), "transcript_path": str(log)}

    def told_after(*sizes):
        log.write_text(lines(gemini(*(message(str(size), "gemini", "a", tokens={"input": size}) for size in sizes))))
        on_session_event("precompress", payload | {"trigger": "auto"})
        return "8123" in str(on_session_event("beforeagent", payload))

    assert told_after()
    assert [told_after(800, 900), told_after(800, 900, 300), told_after(800, 900, 300, 400)] == [False, True, False]
    assert len(imports) == 1
    on_session_event("precompress", payload | {"trigger": "manual"})
    assert [told_after(800, 900, 300, 400), told_after(800, 900, 300, 400, 100)] == [True, False]
    assert len(imports) == 2


def test_gemini_is_told_at_its_first_prompt_and_never_before_it(project):
    Knowledge.of_project(project).complete("Totals are List<int>")
    payload = {"cwd": str(project), "transcript_path": str(project / "chats" / "session-1.jsonl")}
    assert on_session_event("sessionstart", payload | {"source": "startup"}) is None
    text = on_session_event("beforeagent", payload)["additionalContext"]
    assert "List<int>" in text and text.count("<") == 1 and "angle brackets" in text
    assert on_session_event("beforeagent", payload) is None
