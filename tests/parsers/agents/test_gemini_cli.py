import json

from tests.parsers.agents.logs import calls, endings, gemini, message, read, said


def tool(id, name, output, status="success", **given):
    result = [{"functionResponse": {"id": id, "response": {"output": output}}}]
    return {"id": id, "name": name, "args": given, "status": status, "result": result}


def test_the_document_and_the_journal_agree():
    messages = [
        message("1", "user", [{"text": "Hi"}]),
        message("2", "info", "Update!"),
        message("3", "gemini", "Hello"),
    ]
    assert read(json.dumps(gemini(messages=messages)[0], indent=2)) == read(gemini(*messages))
    assert [turn.content for turn in read(gemini(*messages))[0].turns] == ["Hi", "Hello"]


def test_the_journal_is_replayed():
    log = gemini(
        *(message("1", "user", "Add a store"), message("2", "gemini", "Wh"), message("3", "user", "MongoDB")),
        *(message("2", "gemini", "Which?"), message("4", "gemini", "Added"), {"$rewindTo": "3"}),
        *(message("5", "user", "SQLite"), {"$set": {"summary": "A store"}}),
    )
    (conversation,) = read(log)
    assert [turn.content for turn in conversation.turns] == ["Add a store", "Which?", "SQLite"]
    assert (conversation.id, conversation.title) == ("g1", "A store")
    assert said([*log, {"$set": {"messages": [message("9", "user", "Afresh")]}}]) == ["Afresh"]


def test_only_what_was_typed_is_the_person():
    log = gemini(
        message("1", "user", "<session_context>\n- **Workspace Directories:**\n  - /shop\n</session_context>"),
        message("2", "user", "A long expansion", displayContent=[{"text": "/review the cart"}]),
        message("3", "user", [{"functionResponse": {"id": "x", "response": {}}}, {"text": "file contents"}]),
        message(
            "4", "user", [{"text": "Read @a.py"}, {"text": "\n--- Content from referenced files ---"}, {"text": "x"}]
        ),
        message("5", "user", "<state_snapshot>summary</state_snapshot>"),
    )
    assert said(log) == ["/review the cart", "Read @a.py"]
    assert read(log)[0].directory == "/shop"
    assert read(gemini(message("1", "user", "Explore"), kind="subagent")) == []


def test_a_calls_status_is_not_its_commands():
    made = [
        tool("a", "run_shell_command", "Output: 1 failed\nExit Code: 1\nProcess Group PGID: 4", command="npm test"),
        tool("b", "run_shell_command", "Output: ok", command="ls"),
        tool("c", "run_shell_command", "", "cancelled", command="rm -r x"),
        tool("d", "replace", "done", file_path="a.js"),
        tool("e", "write_file", "denied", "error", file_path="b.js"),
    ]
    log = gemini(message("1", "user", "Go"), message("2", "gemini", "", toolCalls=made))
    assert calls(log) == [
        ("npm test", [], False),
        ("ls", [], True),
        ("rm -r x", [], None),
        ("", ["a.js"], True),
        ("", [], False),
    ]


def test_the_list_of_prompts_is_no_chat():
    warnings = []
    entry = {"sessionId": "g1", "messageId": 0, "type": "user", "message": "Hi", "timestamp": "2026-03-01T10:00:00Z"}
    assert read(json.dumps([entry]), warnings) == [] and "chats folder" in warnings[0]


def test_compression_neither_repeats_nor_drops_turns():
    def compression(tag, kept, removed):
        canned = message(f"{tag}1", "gemini", "Got it. Thanks for the additional context!")
        summary = message(f"{tag}0", "user", "<state_snapshot>so far</state_snapshot>")
        return summary, canned, message(f"{tag}2", "user", kept), {"$patch": {"removeIds": removed}}

    log = gemini(
        *(message("1", "user", "One"), message("2", "gemini", "A"), message("3", "user", "Two")),
        *(*compression("x", "Two", ["1", "2", "3"]), message("x2", "user", "Two"), message("4", "gemini", "B")),
        *(message("5", "user", "Two"), *compression("y", "Two", ["x0", "x1", "x2", "4", "5"])),
    )
    assert [turn.content for turn in read(log)[0].turns] == ["One", "A", "Two", "B", "Two"]


def test_a_prompt_whose_request_failed_is_owed_until_the_person_goes_on():
    start = message("1", "user", "One"), message("2", "gemini", "A"), message("3", "user", "Two"), {"$rewindTo": "3"}
    assert endings(gemini(*start)) == [("Two", "error")]
    told = message("4", "error", "[API Error: You have exhausted your daily quota on this model.]")
    assert endings(gemini(*start, told)) == [("Two", "usage limit")]
    assert said(gemini(*start, message("5", "user", "Three"))) == ["One", "Three"]
    assert endings(gemini(*start[:2], message("4", "info", "Request cancelled."))) == [("A", "interrupted")]


def test_tool_turns_hold_the_output_the_edit_or_the_list():
    made = [
        tool("a", "run_shell_command", "<untrusted_context>\nOutput: ok\n</untrusted_context>", command="ls"),
        tool("b", "replace", "done", file_path="a.js", old_string="a\nb", new_string="a\nc"),
        tool("c", "write_todos", "done", todos=[{"description": "Add tax", "status": "cancelled"}]),
    ]
    log = gemini(message("1", "user", "Go"), message("2", "gemini", "", toolCalls=made))
    assert said(log, "tool") == ["ok", "-b\n+c", "- [cancelled] Add tax"]


def test_an_edit_to_a_file_of_secrets_is_not_kept():
    paths = ["/shop/.env.local", "tls/server.pem", "config\\secrets.yml", "environment.py"]
    made = [tool(path, "replace", "done", file_path=path, old_string="a", new_string="b") for path in paths]
    log = gemini(message("1", "user", "Go"), message("2", "gemini", "", toolCalls=made))
    assert said(log, "tool") == ["done", "done", "done", "-a\n+b"]


def test_a_question_is_the_agents_and_a_typed_answer_the_persons():
    questions = [{"question": "Which?", "options": [{"label": "Oak"}]}, {"question": "Oil it?", "type": "yesno"}]
    asked = tool("c", "ask_user", '{"answers":{"0":"Larch","1":"Yes"}}', questions=questions)
    log = gemini(message("1", "user", "Hi"), message("2", "gemini", "", toolCalls=[asked]))
    assert (said(log), said(log, "assistant")) == (["Hi", "Larch"], ["Which?\n- Oak", "Oil it?\n- Yes\n- No"])
