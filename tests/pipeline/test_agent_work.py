"""Where a coding agent's work stands, as its hand-off says it."""

import pytest

from bundles.render import render
from parsers.model import Conversation, ToolCall, Turn
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.text.commands import Command
from pipeline.text.errors import failure_reason

NOISE = "\n".join(f"compiling module number {n} of the shop" for n in range(30))


def call(command="", ok=True, output="", name="Bash", changed=(), cut_off=""):
    return Turn("tool", output, 0, tool=ToolCall(name, command, list(changed), ok), cut_off=cut_off)


def edit(path, diff="+x = 1"):
    return call(name="Edit", changed=[path], output=diff)


def said(role, text):
    return Turn(role, text, 0)


def session(*turns, directory="/shop"):
    turns = [said("user", "Move the ledger to whole pence."), *turns]
    for index, turn in enumerate(turns):
        turn.index = index
    return Conversation("session", "Ledger", "codex", turns, directory=directory)


def stated(kind, *calls, **fields):
    """What calls establish once the person has gone on to something else."""
    later = said("assistant", "Done."), said("user", "Thanks."), call("ls"), said("assistant", "Welcome.")
    items = extract(session(*calls, *later, **fields)).items
    return {item.text for item in items if item.origin == "tool" and item.kind == kind}


def packed(*turns, budget=None):
    return render(assemble([extract(session(*turns))], budget=budget))


@pytest.mark.parametrize(
    ("line", "text", "masked"),
    [
        ("cd /shop && pytest -q 2>&1", "pytest -q", False),
        ("sleep 2; toffee run -- pytest /shop/tests", "pytest tests", False),
        ("'/my tools/toffee' run --outline -- make", "make", False),
        ("cd web && npm test", "cd web && npm test", False),
        ("pytest 2>&1 | grep -v ok | tail -5", "pytest", True),
        ("pytest -k 'a|b'", "pytest -k 'a|b'", False),
        ("make || true", "make", True),
    ],
)
def test_a_command_without_its_wrapping(line, text, masked):
    assert Command.of(line, "/shop") == (text, masked)


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("Exit code 1\nsh: 1: vite: No such file", "sh: 1: vite: No such file"),
        (f'{NOISE}\nTraceback (most recent call last):\n  File "a.py", line 2\nKeyError: 3', "KeyError: 3"),
        (f"{NOISE}\ncart.go:31:4: undefined: total\n[test] ERROR task failed", "cart.go:31:4: undefined: total"),
        (f"{NOISE}\nerror[E0308]: mismatched types\n --> a.rs:4:9", "error[E0308]: mismatched types ⏎ --> a.rs:4:9"),
        (f"{NOISE}\nAssertion with == failed\nleft: 4\nright: 2", "Assertion with == failed ⏎ left: 4 ⏎ right: 2"),
        (f"{NOISE}\nthe oven is cold\n[exit 1; all 99 lines: toffee recall 0a1b2c3d]", "the oven is cold"),
    ],
)
def test_the_reason_for_a_failure(output, reason):
    assert failure_reason(output).endswith(reason) and len(failure_reason(output)) < 200


@pytest.mark.parametrize("again", ["pytest", "toffee run -- pytest", "make && pytest", "pytest | tail"])
def test_a_failure_does_not_outlive_a_later_run(again):
    assert stated("dead_end", call("toffee run -- pytest", False, "boom"), call(again)) == set()


@pytest.mark.parametrize(
    ("later", "remark"),
    [
        (call("make; ls"), ""),
        (call("CC=gcc make"), " (later, `CC=gcc make` worked)"),
        (edit("a.c"), " (not run again after later edits)"),
    ],
)
def test_a_failure_stands_with_what_followed(later, remark):
    failed = call("sleep 2; make", False, "cc: not found")
    assert stated("dead_end", call("make"), failed, later) == {f"TRIED: `make`, RESULT: cc: not found{remark}"}


def test_of_long_scripts_that_failed_earlier_only_the_last_is_kept():
    (failure,) = stated("dead_end", *(call(f"python - <<E\nimport {name}\nE", False, name) for name in ("one", "two")))
    assert failure.endswith("RESULT: two")


def test_only_an_unpiped_command_is_said_to_have_worked():
    runs = call("pytest", output=f"{NOISE}\n=== 9 passed in 1s ==="), call("npm test | tail", output="2 failed")
    assert stated("fact", *runs) == {"Worked: `pytest` → 9 passed in 1s", "Ran: `npm test` → 2 failed"}


@pytest.mark.parametrize(
    ("command", "ok"), [("ls -la", True), ("grep -r x", False), ("git status", True), ("make", None)]
)
def test_looking_around_and_unknown_results_establish_nothing(command, ok):
    assert stated("fact", call(command, ok)) | stated("dead_end", call(command, ok)) == set()


def test_a_file_written_by_a_redirection_is_no_mere_look():
    assert stated("fact", call("echo 100 > rate.txt"), call("echo '>a' > /dev/null")) == {
        "Worked: `echo 100 > rate.txt`"
    }


def test_a_command_that_was_stopped():
    stopped = call("git push", None, "Permission to use Bash has been denied.")
    assert stated("fact", stopped) == {"`git push` was stopped: Permission to use Bash has been denied."}


@pytest.mark.parametrize(("directory", "path"), [("/shop", "/shop/src/app.py"), ("C:\\shop", "C:\\shop\\src\\app.py")])
def test_changed_files_are_named_once_from_the_projects_folder(directory, path):
    refused = call(name="Edit", changed=["locked.py"], ok=False)
    calls = edit(path), edit("/etc/hosts"), edit(path), refused
    assert stated("fact", *calls, directory=directory) == {"Files changed: /etc/hosts, src/app.py"}


def test_files_are_told_apart_by_the_last_commit_of_this_repository():
    facts = stated(
        "fact",
        *(edit("a.py"), call("git commit -am 'Add a'", output="[main 1a2b3c4] Add a"), edit("b.py"), edit("c.py")),
        *(call("rm c.py"), call("cd /tmp/try && git commit -m x", output="[master 9f9f9f9] x")),
    )
    assert {fact for fact in facts if not fact.startswith("Worked")} == {
        "Files changed: a.py",
        "Committed 1a2b3c4 on main: Add a",
        "Files changed since the last commit: b.py",
    }


def test_a_question_asked_through_a_tool_is_a_decision_once_answered():
    assert stated("decision", call(name="ask_user", output="Which queue?\nCelery")) == {"Which queue? → Celery"}
    assert stated("decision", call(name="ask_user", output="Which queue?")) == set()


def test_a_to_do_list_of_an_earlier_request_is_kept_only_while_unfinished():
    assert stated("fact", call(name="TodoWrite", output="- [done] Round")) == set()
    (fact,) = stated("fact", call(name="TodoWrite", output="- [to do] Round"))
    assert "earlier request" in fact and "[to do] Round" in fact


def test_a_session_cut_off_says_where_the_work_stands_even_in_a_small_budget():
    turns = [
        call(name="update_plan", output="- [in progress] Convert\n- [to do] Refunds"),
        *(turn for n in range(30) for turn in (said("assistant", f"Now page {n * 7919}."), edit(f"page{n}.py"))),
        call(name="update_plan", output="- [done] Convert\n- [in progress] Refunds"),
        call("pytest", False, f"{NOISE}\nValueError: half a penny"),
        edit("refunds.py", "-rate = 0.5\n+rate = 50"),
        call("pytest", None, cut_off="usage limit"),
    ]
    text = packed(*turns, budget=500)
    facts = "whole pence", "[done] Convert; [in progress] Refunds", "half a penny", "refunds.py, adding: rate = 50"
    assert all(fact in text for fact in (*facts, "`pytest` has no result", "usage limit", "since the last edit"))
    assert "[to do]" not in text and "compiling" not in text


def test_an_earlier_interruption_is_not_why_the_session_ended():
    stopped = Turn("assistant", "First I will", 0, cut_off="interrupted")
    text = packed(stopped, said("user", "Use integers."), edit("a.py"))
    assert "interrupted" not in text and "middle of the work" in text


@pytest.mark.parametrize(("command", "stands"), [("pytest", False), ("make", True)])
def test_a_carried_failure_stands_until_the_next_agent_runs_it(command, stands):
    second = session(call(command), said("assistant", "Done."))
    second.turns[0].content = packed(call("pytest", False, "ValueError: half a penny"))
    assert ("TRIED: `pytest`" in render(assemble([extract(second)]))) == stands


def test_a_secret_in_an_edit_or_a_command_is_redacted():
    text = packed(edit("settings.py", '+DB_PASSWORD = "Zx9Qw3Er7Ty"'), call("API_TOKEN=Lk8Jh6Gf4Ds2Aq make", False))
    assert "Zx9Qw3Er7Ty" not in text and "Lk8Jh6Gf4Ds2Aq" not in text and "DB_PASSWORD" in text


def test_the_request_and_the_closing_report_go_in_before_older_steps():
    edits = [edit(f"page{n}.py", f"+total{n} = " + " + ".join(f"line{n}x{at}" for at in range(20))) for n in range(12)]
    text = packed(*edits, said("assistant", "Every page now counts whole pence."), budget=400)
    assert all(fact in text for fact in ("Move the ledger", "Every page now counts", "total11"))
    assert "total0" not in text


def test_a_command_with_output_and_no_exit_status_is_not_said_to_have_no_result():
    text = packed(call("pytest", None, "12 passed"), budget=400)
    assert "`pytest` gave no exit status, and printed: 12 passed" in text
