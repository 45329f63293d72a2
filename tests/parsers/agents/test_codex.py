import json

import pytest

from tests.parsers.agents.logs import calls, codex, endings, prompt, read, said

PATCH = "*** Begin Patch\n*** Update File: /shop/a.py\n@@\n*** Add File: b.py\n+x\n*** End Patch"


def seen(role, *texts):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text} for text in texts]}


def item(text):
    return {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"type": "text", "text": text}]}}


def call(name, output, id="c", **given):
    return (
        {"type": "function_call", "name": name, "call_id": id, "arguments": json.dumps(given)},
        {"type": "function_call_output", "call_id": id, "output": output},
    )


@pytest.mark.parametrize(
    "events", [lambda t: [prompt(t)], lambda t: [item(t)], lambda t: [prompt(t), item(t)], lambda t: []]
)
def test_each_prompt_counts_once_in_every_generation(events):
    answer = [{"type": "agent_message", "message": "Sure?"}, seen("assistant", "Sure?")]
    injected = seen("user", "# AGENTS.md instructions for /shop", "<environment_context></environment_context>")
    compacted = {"type": "compacted", "replacement_history": [seen("user", "yes")]}
    log = codex(injected, seen("user", "yes"), *events("yes"), *answer, compacted, seen("user", "yes"), *events("yes"))
    assert (said(log), said(log, "assistant")) == (["yes", "yes"], ["Sure?"])


def test_a_plan_is_read_without_its_tags():
    log = codex(prompt("Plan it."), seen("assistant", "<proposed_plan>\n# Shed\nSaw first.\n</proposed_plan>"))
    assert said(log, "assistant") == ["# Shed\nSaw first."]


def test_the_oldest_form_has_no_envelopes():
    context = seen("user", "<environment_context><cwd>/old</cwd></environment_context>")
    log = [{"id": "o1", "timestamp": "2025-08-01T10:00:00Z", "instructions": None}, context, seen("user", "Hi")]
    (conversation,) = read([*log, {"record_type": "state"}, seen("assistant", "Hello")])
    assert (conversation.id, conversation.platform, conversation.directory) == ("o1", "codex", "/old")
    assert [turn.content for turn in conversation.turns] == ["Hi", "Hello"]


@pytest.mark.parametrize(
    ("output", "ok", "text"),
    [
        (json.dumps({"output": "2 passed", "metadata": {"exit_code": 0}}), True, "2 passed"),
        (json.dumps({"output": "1 failed", "metadata": {"exit_code": 1}}), False, "1 failed"),
        ("Chunk ID: 1\nProcess exited with code 2\nOutput:\nboom", False, "boom"),
        ("Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1", True, "Exit code: 1"),
        ("failed in sandbox X with execution error: denied, exit code: 1, stdout: boom", False, "boom"),
        ("exec command rejected by user", None, "exec command rejected by user"),
    ],
)
def test_a_commands_outcome(output, ok, text):
    log = codex(prompt("Test"), *call("shell", output, command=["bash", "-lc", "pytest -q"]))
    assert (calls(log), said(log, "tool")) == ([("pytest -q", [], ok)], [text])


def test_a_long_command_ends_in_a_later_call():
    started = call("exec_command", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nfirst\n", "a", cmd="make")
    ended = call("write_stdin", "Chunk ID: 2\nProcess exited with code 1\nOutput:\nlast", "b", session_id=7)
    log = codex(prompt("Build"), *started, *ended)
    assert (calls(log), said(log, "tool")) == ([("make", [], False)], ["first\nlast"])


def test_edits_by_tool_and_by_shell():
    log = codex(
        prompt("Edit"),
        {"type": "custom_tool_call", "name": "apply_patch", "call_id": "a", "input": PATCH},
        {"type": "custom_tool_call_output", "call_id": "a", "output": "Success."},
        *call("shell", "Success.", "b", command=["bash", "-lc", f"apply_patch <<'P'\n{PATCH}\nP"]),
        *call("shell", "error: Failed to find expected lines", "c", command=["apply_patch", PATCH]),
        *call("exec_command", "Exit code: 0\nOutput:\n", "d", cmd="cat <<'E' > c.md\nhi\nE"),
    )
    assert [changed for _, changed, _ in calls(log)] == [["a.py", "b.py"], ["a.py", "b.py"], [], ["c.md"]]


def test_only_the_typed_part_of_an_expanded_prompt():
    saved = "\n## User Input\n\n```text\nstory 4\n```\n\nAlways follow the checklist."
    ide = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nrename it\n"
    assert said(codex(prompt(saved), prompt(ide))) == ["story 4", "rename it"]


def test_rolled_back_turns_go():
    log = codex(
        prompt("A"), prompt("B"), seen("assistant", "b"), {"type": "thread_rolled_back", "num_turns": 1}, prompt("C")
    )
    assert [turn.content for turn in read(log)[0].turns] == ["A", "C"]


def test_subagents_and_reasoning_are_left_out():
    assert read(codex(prompt("Explore"), source={"subagent": "review"})) == []
    assert len(read(codex(prompt("Hi"), {"type": "reasoning", "encrypted_content": "gAAAA"}))[0].turns) == 1


def test_a_missing_first_page_is_said():
    warnings = []
    read(codex(item("Go on"), history_base={"thread_id": "earlier"}), warnings)
    assert "earlier rollout" in warnings[0]


def script(text, output=None, *items, id="s"):
    done = [{"type": "custom_tool_call_output", "call_id": id, "output": [{"text": output}]}] if output else []
    ran = [{"type": "item_completed", "item": item} for item in items]
    return {"type": "custom_tool_call", "name": "exec", "call_id": id, "input": text}, *ran, *done


def test_a_scripts_calls_count_once_and_an_unfinished_one_keeps_its_command():
    ran = {"type": "CommandExecution", "id": "e", "command": ["sh", "-c", "make"], "status": "failed", "exit_code": 2}
    log = codex(
        prompt("Build"),
        *script("text(await tools.exec_command({cmd: 'make'}))", "Script running with cell ID 1", ran),
        *call("wait", "Script completed\nOutput:\nboom", "w", cell_id="1"),
        *script('await tools.exec_command({cmd: "make \\"a b\\""})', id="t"),
        {"type": "turn_aborted", "reason": "interrupted"},
    )
    assert (calls(log), endings(log)) == ([("make", [], False), ('make "a b"', [], None)], [("", "interrupted")])


def test_the_plan_from_a_call_and_from_a_script():
    log = codex(
        prompt("Build"),
        *call("update_plan", "Plan updated", plan=[{"step": "Add tax", "status": "in_progress"}]),
        *script("await tools.update_plan({plan: [{status: 'completed', step: 'Add Bo\\'s tax'}]})", "Script completed"),
    )
    assert said(log, "tool") == ["- [in progress] Add tax", "- [done] Add Bo's tax"]


@pytest.mark.parametrize(("summary", "answers"), [("Here is the summary:\nSo far", []), ("", ["So far"])])
def test_the_summary_before_a_compaction_is_no_answer(summary, answers):
    log = codex(prompt("Go"), seen("assistant", "So far"), {"type": "compacted", "message": summary})
    assert said(log, "assistant") == answers


@pytest.mark.parametrize(("code", "reason"), [("usage_limit_exceeded", "usage limit"), ("other", "error")])
def test_a_failed_request_is_on_the_last_turn(code, reason):
    log = codex(prompt("Go"), {"type": "task_complete", "error": {"message": "No.", "codex_error_info": code}})
    assert endings(log) == [("Go", reason)]


def test_a_goal_is_a_prompt_once():
    goals = [{"type": "thread_goal_updated", "goal": {"objective": "Port it", "status": each}} for each in "ab"]
    assert said(codex(goals[0], seen("assistant", "Done"), item("Thanks"), goals[1])) == ["Port it", "Thanks"]


def goal(objective):
    return {"type": "thread_goal_updated", "goal": {"objective": objective}}


GOAL_CONTEXT = seen(
    "user", "<goal_context>\nGo on.\n<untrusted_objective>\nA &amp; B\n</untrusted_objective>\n</goal_context>"
)


@pytest.mark.parametrize(
    "records", [(prompt("/goal A & B"), goal("A & B")), (GOAL_CONTEXT, seen("assistant", "Hm"), GOAL_CONTEXT)]
)
def test_a_goal_is_read_once_wherever_it_is_recorded(records):
    assert said(codex(*records)) == ["A & B"]


def test_a_goal_that_the_model_set_is_not_the_persons():
    log = codex(prompt("Set a goal."), *call("create_goal", "ok", objective="Oak"), goal("Oak"), goal("Larch"))
    assert (said(log), said(log, "assistant")) == (["Set a goal.", "Larch"], ["Goal: Oak"])


@pytest.mark.parametrize("kind", ["Plan", "Callout"])
def test_an_item_with_words_is_kept(kind):
    log = codex(item("Plan it."), {"type": "item_completed", "item": {"type": kind, "text": "Copy overnight."}})
    assert said(log, "assistant") == ["Copy overnight."]
