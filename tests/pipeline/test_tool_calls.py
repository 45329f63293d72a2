"""What a coding agent's tool calls establish."""

import pytest

from parsers.model import ToolCall
from pipeline.run import extract
from tests.pipeline.reading import OPENING, packed, session


def call(command="", ok=True, output="", name="Bash", changed=()):
    return "tool", output, {"tool": ToolCall(name, command, list(changed), ok)}


def agent(*calls, directory=""):
    return session(("user", OPENING), *calls, ("assistant", "Finished."), directory=directory)


def established(*calls, **fields):
    return {(item.kind, item.text) for item in extract(agent(*calls, **fields)).items if item.origin == "tool"}


def test_a_command_that_worked_is_kept_without_its_preamble():
    assert established(call("cd /srv/shop && pytest -q 2>&1")) == {("fact", "Worked: `pytest -q`")}


def test_a_failed_command_is_a_dead_end_with_its_error():
    failed = call("make build", False, "compiling\nerror: linker cc not found\nstopping")
    assert established(failed) == {("dead_end", "TRIED: `make build`, RESULT: error: linker cc not found")}


def test_only_the_last_run_counts():
    assert established(call("pytest", False), call("pytest")) == {("fact", "Worked: `pytest`")}
    assert established(call("pytest"), call("pytest", False)) == {("dead_end", "TRIED: `pytest`, RESULT: failed")}


@pytest.mark.parametrize(
    ("command", "ok"),
    [("ls -la", True), ("grep -r total", False), ("git status", True), ("pytest | tail", True), ("pytest", None)],
)
def test_looking_around_pipes_and_unknown_results_establish_nothing(command, ok):
    assert established(call(command, ok)) == set()


@pytest.mark.parametrize(
    ("directory", "path"), [("/srv/shop", "/srv/shop/src/app.py"), ("C:\\shop", "C:\\shop\\src\\app.py")]
)
def test_changed_files_are_named_once_from_the_projects_folder(directory, path):
    edits = [call(name="Edit", changed=[name]) for name in (path, "/etc/hosts", path)]
    refused = call(name="Edit", changed=["locked.py"], ok=False)
    assert established(*edits, refused, directory=directory) == {("fact", "Files changed: /etc/hosts, src/app.py")}


def test_a_question_asked_through_a_tool_is_a_decision_once_answered():
    assert established(call(name="ask_user", output="Which queue?\nCelery")) == {("decision", "Which queue? → Celery")}
    assert established(call(name="ask_user", output="Which queue?")) == set()


def test_output_stays_out_of_the_bundle():
    text = packed(agent(call("pytest", output="test_rye_loaf PASSED\n" * 50)))
    assert ("Worked: `pytest`" in text, "test_rye_loaf" in text) == (True, False)
