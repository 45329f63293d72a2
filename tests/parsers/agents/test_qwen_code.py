from tests.parsers.agents import logs
from tests.parsers.exports import exchange, read, said


def record(uuid, parent, kind, *parts, **fields):
    listed = [{"text": part} if isinstance(part, str) else part for part in parts]
    message = {"message": {"parts": listed}} if parts else {}
    return {"uuid": uuid, "parentUuid": parent, "sessionId": "q1", "cwd": "/shed", "type": kind, **message, **fields}


def chain(*records):
    return logs.lines(
        [
            record(str(n), str(n - 1) if n else None, kind, *parts, **fields)
            for n, (kind, parts, fields) in enumerate(records)
        ]
    )


def call(name, **args):
    return "assistant", [{"functionCall": {"id": "call_0", "name": name, "args": args}}], {}


def result(output, status="success"):
    response = {"functionResponse": {"id": "call_0", "response": {"output": output}}}
    return "tool_result", [response], {"toolCallResult": {"status": status}}


def test_only_what_was_typed_is_the_persons():
    log = chain(
        ("system", [], {"subtype": "custom_title", "systemPayload": {"customTitle": "Sheds"}}),
        (
            "user",
            ["Which wood?", "<qwen:user-prompt-submit-context>\nBe brief.\n</qwen:user-prompt-submit-context>"],
            {},
        ),
        ("assistant", [{"text": "Oak?", "thought": True}, "Larch."], {}),
        ("user", ["The build ended."], {"subtype": "notification"}),
        ("user", ["Go on."], {"provenance": "mod_prompt"}),
        (
            "user",
            ["[During tools]: No glue."],
            {"subtype": "mid_turn_user_message", "systemPayload": {"displayText": "No glue."}},
        ),
    )
    (session,) = read(log)
    assert (session.id, session.title, session.platform, session.directory) == ("q1", "Sheds", "qwen-code", "/shed")
    assert said(log) == exchange("Which wood?", "Larch.", "No glue.")


def test_calls_have_their_own_results_though_ids_repeat():
    (session,) = read(
        chain(
            ("user", ["Fix it."], {}),
            call("edit", file_path="/shed/a.py", old_string="oak", new_string="larch"),
            result("Updated"),
            call("run_shell_command", command="pytest"),
            result("Command: pytest\nOutput: 1 failed\nExit Code: 1"),
            call("write_file", file_path="/shed/b.py", content="x"),
            result("", "cancelled"),
        )
    )
    assert [(turn.tool.ok, turn.tool.changed) for turn in session.turns[1:]] == [
        (True, ["a.py"]),
        (False, []),
        (None, []),
    ]


def test_a_typed_answer_to_a_question_is_the_persons():
    asked = {"question": "Which wood?", "header": "Wood", "options": [{"label": "Oak"}]}
    answer = result("User has provided the following answers:\n\n**Wood**: Larch")
    log = chain(("user", ["Plan it."], {}), call("ask_user_question", questions=[asked]), answer)
    assert said(log)[-2:] == [("assistant", "Which wood?\n- Oak"), ("user", "Larch")]


def test_a_rewind_is_followed_and_a_torn_line_is_bridged():
    records = [
        record("a", None, "user", "Which wood?"),
        record("b", "a", "assistant", "Lar"),
        record("b", "a", "assistant", "ch."),
        record("c", "b", "user", "Use oak."),
        record("d", "b", "system", subtype="rewind"),
        record("e", "torn", "user", "Thanks."),
        record("f", "a", "system", subtype="session_artifact_event"),
    ]
    assert said(logs.lines(records)) == exchange("Which wood?", "Larch.", "Thanks.")


def test_its_first_logs_were_in_gemini_clis_form():
    log = logs.gemini(logs.message("1", "user", "Which wood?"), logs.message("2", "qwen", "Larch."))
    assert said(logs.lines(log)) == exchange("Which wood?", "Larch.")
