import pytest

from tests.parsers.agents.logs import assistant, calls, claude, endings, lines, read, said, user


def use(id, name, **given):
    return assistant([{"type": "tool_use", "id": id, "name": name, "input": given}])


def result(id, content, error=False, **flags):
    return user([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": error}], **flags)


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def queued(text, kind="human"):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text, "origin": {"kind": kind}}}


@pytest.mark.parametrize(
    "record",
    [
        user("Skill text", isMeta=True),
        user("Search the repo", isSidechain=True),
        user("Earlier, we...", isCompactSummary=True),
        user("Implement the following plan:\n\n# Plan", planContent="# Plan"),
        user("<task-notification>done</task-notification>\nRead the output file"),
        user("<command-name>/compact</command-name><command-args>keep the API</command-args>"),
        user("<local-command-stdout>ok</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user([{"type": "text", "text": "[Request interrupted by user]"}]),
        user("<system-reminder>Be brief</system-reminder>"),
        user("Stop hook feedback:\nrun the tests"),
        user("Review this", origin={"kind": "peer"}),
        queued("Build finished", "task-notification"),
        queue("enqueue", "/mcp"),
    ],
)
def test_injected_text_is_not_the_person(record):
    assert said(claude(user("Fix the cart"), assistant("On it"), record)) == ["Fix the cart"]


def test_a_prompt_survives_the_blocks_that_share_its_record():
    blocks = [
        "<ide_opened_file>a.py</ide_opened_file>",
        "Why is <system-reminder> shown?",
        "<ide_selection>x</ide_selection>",
    ]
    assert said(claude(user([{"type": "text", "text": text} for text in blocks]))) == [blocks[1]]


def test_words_typed_elsewhere_are_the_person():
    log = claude(
        user("<command-name>/plan</command-name><command-args>a cache</command-args>"),
        use("t", "Bash", command="rm -r data"),
        result("t", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nkeep data", True),
    )
    assert said(log) == ["/plan a cache", "keep data"]
    assert calls(log) == [("rm -r data", [], None)]


@pytest.mark.parametrize(
    ("records", "typed"),
    [
        ([queue("enqueue", "stop"), queue("remove")], ["stop"]),
        ([queue("enqueue", "stop"), queue("popAll")], []),
        ([queue("enqueue", "stop"), queue("dequeue"), user("stop")], ["stop"]),
        ([queue("enqueue", "stop"), queue("remove"), queued("stop")], ["stop"]),
        ([queued([{"type": "text", "text": "stop"}])], ["stop"]),
        ([queue("enqueue", "a"), queue("enqueue", "b"), queue("dequeue"), user("a\nb")], ["a\nb"]),
        ([queue("enqueue", "yes"), queue("remove"), assistant("More?"), user("yes")], ["yes", "yes"]),
    ],
)
def test_a_queued_prompt_counts_once(records, typed):
    assert said(claude(user("Go"), assistant("Working"), *records)) == ["Go", *typed]


def test_a_rewind_drops_the_dead_branch_even_before_a_compaction():
    log = claude(
        user("Add a store"),
        assistant("Which?"),
        user("MongoDB"),
        assistant("Added MongoDB"),
        user("SQLite", parentUuid="u1"),
        assistant("Added SQLite"),
        {"type": "system", "subtype": "compact_boundary", "parentUuid": None, "logicalParentUuid": "u5"},
        user("Summary", isCompactSummary=True),
        user("Thanks"),
    )
    assert said(log) == ["Add a store", "SQLite", "Thanks"]
    assert said(log, "assistant") == ["Which?", "Added SQLite"]


def test_parallel_calls_are_no_rewind():
    log = claude(
        user("Check"),
        use("a", "Bash", command="lint"),
        use("b", "Bash", command="test"),
        result("a", "clean", parentUuid="u1"),
        result("b", "Exit code 1\nFAILED", True, parentUuid="u2"),
        assistant("One failure"),
    )
    assert calls(log) == [("lint", [], True), ("test", [], False)]


def test_only_edits_that_worked_change_files():
    log = claude(
        user("Edit"),
        *(use("a", "Edit", file_path="/shop/src/a.py"), result("a", "updated")),
        *(use("b", "Write", file_path="/shop/b.py"), result("b", "<tool_use_error>Read it first", True)),
        *(use("c", "Read", file_path="/shop/c.py"), result("c", "text")),
        *(use("d", "Write", file_path="/shopping/d.py"), result("d", "created")),
    )
    assert [changed for _, changed, _ in calls(log)] == [["src/a.py"], [], [], ["/shopping/d.py"]]
    assert read(log)[0].directory == "/shop"


def test_long_output_keeps_both_ends():
    output = "\n".join(f"line {number}" for number in range(50_000))
    (kept,) = said(claude(user("Go"), use("a", "Bash", command="make"), result("a", output)), "tool")
    assert kept.startswith("line 0\n") and kept.endswith("\nline 49999") and len(kept) < 2100


@pytest.mark.parametrize(("answer", "typed"), [("Redis", []), ("Redis, Disk", []), ("neither, keep it simple", None)])
def test_only_a_free_answer_to_a_question_is_typed(answer, typed):
    questions = [{"question": "Which cache?", "options": [{"label": "Redis"}, {"label": "Disk"}]}]
    details = {"questions": questions, "answers": {"Which cache?": answer}}
    log = claude(user("Go"), use("q", "AskUserQuestion"), result("q", "Answered", toolUseResult=details))
    assert said(log)[1:] == ([answer] if typed is None else [])
    assert (f"Which cache?\n{answer}" in said(log, "tool")) == (typed is not None)


def test_torn_glued_and_repeated_lines():
    first, second, third, fourth = (lines([r]) for r in claude(user("One"), assistant("a"), user("Two"), user("Three")))
    assert said(first + first + second[:40] + "\n" + third.strip() + fourth + first[:25]) == ["One", "Two", "Three"]


def test_another_sessions_summary_is_not_the_title():
    other, own = (
        {"type": "summary", "summary": name, "leafUuid": leaf} for name, leaf in [("Other", "x"), ("Own", "u1")]
    )
    assert read(claude(other, user("Fix the cart")))[0].title == "Fix the cart"
    assert read(claude(own, user("Fix the cart")))[0].title == "Own"


def test_a_subagents_log_holds_no_conversation():
    assert read(claude(user("Search", isSidechain=True), assistant("Found", isSidechain=True))) == []


def test_why_an_answer_ended_early():
    limit = assistant("You've hit your limit · resets 3pm", isApiErrorMessage=True, error="rate_limit")
    stop = user([{"type": "text", "text": "[Request interrupted by user]"}])
    queued = {"type": "queue-operation", "operation": "enqueue", "content": "Two"}
    log = claude(user("One"), assistant("A"), assistant("B"), queued, stop, user("Two"), limit)
    assert endings(log) == [("A\n\nB", "interrupted"), ("Two", "usage limit")]
    assert endings(claude(user("One"), assistant("A"), limit, assistant("B"))) == []


def test_a_fork_of_a_compacted_session_keeps_the_summary():
    queued = {"type": "queue-operation", "operation": "enqueue", "content": "Go on"}
    log = claude(queued, user("The summary", isCompactSummary=True), user("Go on"))
    assert [(turn.role, turn.content) for turn in read(log)[0].turns] == [
        ("attachment", "The summary"),
        ("user", "Go on"),
    ]


def test_each_change_to_the_to_do_list_holds_the_whole_list():
    changes = [
        ("TodoWrite", {"todos": [{"content": "Plan", "status": "completed"}]}),
        ("TaskCreate", {"subject": "Add tax", "description": "At length"}),
        ("TaskCreate", {"subject": "Test"}),
        ("TaskUpdate", {"taskId": "1", "status": "in_progress"}),
        ("TaskUpdate", {"taskId": "2", "status": "deleted"}),
    ]
    records = [user("Go")]
    for id, (name, given) in zip("abcde", changes, strict=True):
        records.append(assistant([{"type": "tool_use", "id": id, "name": name, "input": given}]))
        records.append(user([{"type": "tool_result", "tool_use_id": id, "content": "Updated"}]))
    lists = said(claude(*records), "tool")
    assert lists[0] == "- [done] Plan"
    assert lists[3:] == ["- [in progress] Add tax\n- [to do] Test", "- [in progress] Add tax"]


def test_words_in_an_unknown_block_or_sent_by_a_tool_are_kept():
    blocks = [{"type": "callout", "text": "Back up first."}, {"type": "fallback"}, {"type": "dial"}]
    log = claude(user("Go."), assistant(blocks), use("t", "SendUserMessage", message="Done."))
    assert said(log, "assistant") == ["Back up first.\n\nDone."]
    assert read(log)[0].missing == ["1 block of unknown type 'dial'"]
