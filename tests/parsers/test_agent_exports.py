"""Agents' and local apps' exports, in which a program writes under both speakers' names."""

import json

from tests.parsers.exports import exchange, read, said

ENVIRONMENT = "<environment_details>\nACT MODE\n</environment_details>"
SCREEN = """\
 ▐▛███▜▌   Claude Code v2.1.119
▝▜█████▛▘  Opus · Claude Pro
  ▘▘ ▝▝    ~/my shed

✻ Conversation compacted (ctrl+o for history)

❯ /model opus
  ⎿  Set model

❯ Add a column for the price of each board, and keep every price in whole pence
  so that the sums are exact.
  - no floats

  Thought for 4s, read 2 files (ctrl+o
  to expand)

● total() is wrong (see below)

  > A quotation.

● Update(cuts.py)  ⎿  Added 1 line
      9 +price = 0

● Bash(pytest -q
      tests)
  ⎿  Error: Exit code 1

     1 failed

● User answered Claude's questions:
  ⎿  · Round up? → Yes

● I will round.
  ⎿  Interrupted · What should Claude do instead?

※ recap: You are adding prices.

────────────────────────────────────────
❯ not sent yet
────────────────────────────────────────
  ? for shortcuts
"""


def lines(*records):
    return "\n".join(map(json.dumps, records))


def calls(chat):
    return [(turn.tool.name, turn.tool.command, turn.tool.changed, turn.tool.ok) for turn in chat.turns if turn.tool]


def spoken(chat):
    return [(turn.role, turn.content) for turn in chat.turns if turn.role != "tool"]


def test_claude_codes_screen():
    (chat,) = read(SCREEN)
    prompt = "Add a column for the price of each board, and keep every price in whole pence so that the sums are exact."
    assert spoken(chat) == [
        *exchange(f"{prompt}\n- no floats", "total() is wrong (see below)\n\n> A quotation."),
        ("assistant", "Round up?"),
        ("assistant", "I will round."),
    ]
    assert calls(chat)[:2] == [("Update", "", ["cuts.py"], True), ("Bash", "pytest -q tests", [], False)]
    assert (chat.directory, chat.turns[-1].cut_off) == ("~/my shed", "interrupted")
    assert chat.missing == ["the turns before Claude Code compacted the conversation"]
    assert spoken(read(SCREEN.replace("❯", ">"))[0]) == spoken(chat)


def test_a_chat_that_quotes_the_screen_is_not_the_screen():
    assert said(f"You said:\n{SCREEN}\nChatGPT said:\nIt failed.")[1] == ("assistant", "It failed.")


def test_copilots_journal():
    terminal = {"commandLine": {"original": "pytest"}, "terminalCommandState": {"exitCode": 1}}
    parts = [
        {"kind": "thinking", "value": "Floats?"},
        {"value": "I changed "},
        {"kind": "inlineReference", "inlineReference": {"path": "/s/cuts.py"}},
        {"value": ".\n```\n"},
        {"kind": "textEditGroup", "uri": {"path": "/s/cuts.py"}},
        {"value": "\n```\n"},
        {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolSpecificData": terminal},
    ]
    (chat,) = read(
        lines(
            {"kind": 0, "v": {"requests": []}},
            {"kind": 2, "k": ["requests"], "v": [{"message": {"text": "Add it."}, "response": [{"value": "Stale"}]}]},
            {"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": parts},
            {"kind": 1, "k": ["requests", 0, "result"], "v": {"errorDetails": {"isQuotaExceeded": True}}},
        )
    )
    assert spoken(chat) == exchange("Add it.", "I changed `cuts.py`.")
    assert calls(chat) == [("edit", "", ["/s/cuts.py"], True), ("run_in_terminal", "pytest", [], False)]
    assert chat.turns[-1].cut_off == "usage limit"


def test_clines_tools_as_xml_in_both_exports():
    messages = exchange(
        f"<task>\nAdd it.\n</task>\n{ENVIRONMENT}",
        "<thinking>Floats?</thinking>\n<write_to_file>\n<path>a.sql</path>\n<content>x</content>\n</write_to_file>",
        f"[write_to_file for 'a.sql'] Result:\nSaved. Never edit this.\n{ENVIRONMENT}",
        '<ask_followup_question>\n<question>Pence?</question>\n<options>["Yes"]</options>\n</ask_followup_question>',
        f"[ask_followup_question for 'Pence?'] Result:\n<answer>\nAlways.\n</answer>\n{ENVIRONMENT}",
        "<attempt_completion>\n<result>Added.</result>\n</attempt_completion>",
    )
    markdown = "".join(f"**{role.title()}:**\n\n{text}\n\n---\n\n" for role, text in messages)
    for export in (markdown, [{"role": role, "content": text} for role, text in messages]):
        (chat,) = read(export)
        assert spoken(chat) == exchange("Add it.", "Pence?\n- Yes", "Always.", "Added.")
        assert calls(chat) == [("write_to_file", "", ["a.sql"], True)]


def test_clines_panel():
    kinds = {"text": "Add it.", "api_req_started": "{}", "completion_result": "Added.", "user_feedback": "Thanks."}
    panel = [{"ts": 1, "type": "say", "say": kind, "text": text} for kind, text in kinds.items()]
    assert said(panel) == exchange("Add it.", "Added.", "Thanks.")


def test_opencodes_json():
    failed = {"status": "completed", "input": {"command": "pytest"}, "output": "1 failed", "metadata": {"exit": 1}}
    messages = [
        ("user", [{"type": "text", "text": "Add it."}, {"type": "text", "text": "A file", "synthetic": True}]),
        ("assistant", [{"type": "reasoning", "text": "Floats?"}, {"type": "tool", "tool": "bash", "state": failed}]),
        ("user", [{"type": "text", "text": "Undone."}]),
    ]
    listed = [{"info": {"id": f"m{n}", "role": role}, "parts": parts} for n, (role, parts) in enumerate(messages)]
    (chat,) = read({"info": {"revert": {"messageID": "m2"}}, "messages": listed})
    assert (spoken(chat), calls(chat)) == (exchange("Add it."), [("bash", "pytest", [], False)])


def test_opencodes_markdown_says_what_it_lacks_and_what_was_guessed():
    warnings = []
    (chat,) = read(
        "# Shed\n\n**Session ID:** ses_1\n\n---\n\n## Assistant (Build)\n\nReady.\n\n---\n\n"
        "## User\n\nAdd it.\n\n---\n\n"
        "## Assistant (Build)\n\n_Thinking:_\n\nFloats?\n\nWait, no.\n\nAdded.\n\n## User table\n\nDone.\n\n---\n",
        warnings,
    )
    assert spoken(chat) == [("assistant", "Ready."), *exchange("Add it.", "Added.\n\n## User table\n\nDone.")]
    assert chat.missing[0].startswith("the start of the session")
    assert "guessed" in warnings[1]


def test_specstory():
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nKeep the file."
    call = '<tool-use data-tool-type="shell" data-tool-name="Bash">\n`{}`\n\n```text\n{}\n```\n</tool-use>'
    messages = [
        (
            "User",
            "<command-message>review</command-message><command-name>/review</command-name><command-args>a</command-args>",
        ),
        ("User", "You are a reviewer."),
        (
            "Agent (opus)",
            "<think><details>Floats?</details></think>\n\n" + call.format("cat log", "_**User**_\nQuoted"),
        ),
        ("User - sidechain", "Search the code."),
        ("Agent (opus)", call.format("rm a", refusal)),
        ("Assistant", "Kept.\n\n---\n\nRead file: a.py\n\n---\n\nDone."),
    ]
    (chat,) = read(
        "<!-- Generated by SpecStory -->\n# Shed (2026-01-01 10:00Z)\n"
        + "".join(f"\n_**{who}**_\n\n{text}\n\n---\n" for who, text in messages)
    )
    assert spoken(chat) == [("user", "/review a"), *exchange("Keep the file.", "Kept."), ("assistant", "Done.")]
    assert (chat.title, calls(chat)[1]) == ("Shed", ("Bash", "rm a", [], None))


def test_lm_studio_reads_the_selected_version_without_reasoning():
    def step(text, **fields):
        return {"type": "contentBlock", "content": [{"type": "text", "text": text}], **fields}

    answers = [[step("Oak?", style={"type": "thinking"}), step("Larch.")], [step("Pine.")]]
    messages = [[{"role": "user", "content": "Which?"}], [{"role": "assistant", "steps": steps} for steps in answers]]
    assert said({"messages": [{"versions": each, "currentlySelected": 0} for each in messages]}) == exchange(
        "Which?", "Larch."
    )


def test_llama_cpps_lines_hold_several_trees():
    def session(id):
        prompt = {"id": "p", "role": "user", "content": "Which?", "extra": [{"name": "a.txt", "content": "Shed"}]}
        answers = [{"id": wood, "parent": "p", "role": "assistant", "content": wood} for wood in ("Larch.", "Oak.")]
        head = {"type": "session", "id": id, "currNode": "Larch."}
        return [head, *({"type": "message", "message": each} for each in (prompt, *answers))]

    chats = read(lines(*session("a"), *session("b")))
    assert [spoken(chat) for chat in chats] == [[("attachment", "Shed"), *exchange("Which?", "Larch.")]] * 2


BANNER = " ▐▛███▜▌   Claude Code v2.1.170\n\n"


def test_words_directly_above_a_folded_line_are_kept():
    screen = (
        "❯ Use pence.\n  Recalled 1 memory (ctrl+o to expand)\n\n"
        "● The sums are wrong.\n  Searched for 2 patterns, read 3 files, listed 1\n  directory (ctrl+o to expand)\n"
        "  Bash(pytest)\n  ⎿  2 passed\n\n"
        "● 2 test-writer agents finished (ctrl+o to expand)\n   ├ Write tests · 4 tool uses\n   │ ⎿  Done\n\n"
        "❯ See @cuts.py          ⎿  Read cuts.py (9 lines)\n"
    )
    (chat,) = read(BANNER + screen)
    assert spoken(chat) == exchange("Use pence.", "The sums are wrong.", "See @cuts.py")
    assert calls(chat) == [("Bash", "pytest", [], True)]


def test_a_screen_with_no_prompt_since_its_compaction():
    (chat,) = read(f"{BANNER}✻ Conversation compacted (ctrl+o for history)\n\n● The prices are in.\n")
    assert spoken(chat) == [("assistant", "The prices are in.")]
    assert "all that was typed" in chat.missing


def test_answers_that_were_copied_without_their_marks():
    screen = "❯ Which wood?\n  For a shed.\n\nLarch.\n\nIt lasts.\n\n✻ Worked for 5s\n\n❯ Nails?\n\nSteel.\n"
    assert said(BANNER + screen) == exchange("Which wood?\nFor a shed.", "Larch.\n\nIt lasts.", "Nails?", "Steel.")


def test_specstorys_skills_errors_and_reasoning_about_tools():
    skill = '<tool-use data-tool-type="generic" data-tool-name="Skill"><details>\n</details></tool-use>'
    messages = [
        ("User", "Review it."),
        ("Agent", "<think>\nA call opens with\n<tool-use>\nand so on.\n</think>\n\nOne moment."),
        ("User", "Use the skill."),
        ("Agent", skill),
        ("User", "## Your task\n\nReview the change."),
        ("Agent (<synthetic>)", "It reads well."),
        ("Agent (<synthetic>)", "API Error: overloaded"),
    ]
    (chat,) = read("".join(f"_**{label}**_\n\n{text}\n\n---\n\n" for label, text in messages))
    assert spoken(chat) == exchange("Review it.", "One moment.", "Use the skill.", "It reads well.")
    assert chat.turns[-1].cut_off == "error"


def test_clines_panel_shows_edits_and_output():
    def edit(path):
        return "ask", "tool", json.dumps({"tool": "newFileCreated", "path": path, "content": "price = 0"})

    def request(result):
        return "say", "api_req_started", json.dumps({"request": f"[write_to_file for 'x'] Result:\n{result}"})

    shown = [
        ("say", "text", "Add it."),
        *(edit("cuts.py"), request("Saved.")),
        *(edit("other.py"), request("The user denied this operation.")),
        *(("ask", "command", "pytest"), ("ask", "command_output", "2 passed"), ("say", "command_output", "in 1s")),
    ]
    (chat,) = read([{"ts": 1, "type": type, type: kind, "text": text} for type, kind, text in shown])
    assert [(turn.tool.changed, turn.content) for turn in chat.turns[1:]] == [
        (["cuts.py"], "price = 0"),
        ([], "The user denied this operation."),
        ([], "2 passed\nin 1s"),
    ]


def test_copilots_edits_hold_their_text_unless_the_file_is_for_secrets():
    def edited(path):
        edit = {"kind": "textEditGroup", "uri": {"path": path}, "edits": [[{"text": "price = 0\n"}], []]}
        return said({"requests": [{"message": {"text": "Add it."}, "response": [edit]}]})[1]

    assert (edited("/s/cuts.py"), edited("/s/.env")) == (("tool", "+price = 0"), ("tool", ""))


def test_gemini_clis_shared_chat_in_both_forms():
    call = {"name": "write_file", "args": {"file_path": "cuts.py", "content": "price = 0"}}
    history = [
        ("user", {"text": "This is the Gemini CLI. We are setting up the context for our chat."}),
        ("model", {"text": "Got it. Thanks for the context!"}),
        ("user", {"text": "Add it."}),
        ("model", {"functionCall": call}),
        ("user", {"functionResponse": {"id": "w1", "name": "write_file", "response": {"output": "Saved."}}}),
        ("user", {"text": "System: Please continue."}),
        ("model", {"text": "Added."}),
    ]

    def section(role, part):
        label = "USER \U0001f9d1\u200d\U0001f4bb" if role == "user" else "MODEL ✨"
        ((kind, value),) = part.items()
        heading = "Command" if kind == "functionCall" else "Response"
        body = value if kind == "text" else f"**Tool {heading}**:\n```json\n{json.dumps(value, indent=2)}\n```"
        return f"## {label}\n\n{body}"

    as_json = [{"role": role, "parts": [part]} for role, part in history]
    for shared in (as_json, "\n\n---\n\n".join(section(*message) for message in history)):
        (chat,) = read(shared)
        assert spoken(chat) == exchange("Add it.", "Added.")
        assert calls(chat) == [("write_file", "", ["cuts.py"], True)]


def test_a_scripts_dump_with_numbered_labels_and_tool_results():
    messages = [("USER", "Add it."), ("ASSISTANT", "Looking."), ("USER", "[TOOL RESULT]\nok"), ("ASSISTANT", "Added.")]
    dump = "".join(f"=====\n[{number}] {who}\n=====\n{text}\n\n" for number, (who, text) in enumerate(messages))
    assert said(dump) == exchange("Add it.", "Looking.\n\nAdded.")


def test_one_exchange_exported_from_cursor():
    (chat,) = read(
        "# Prices\n_Exported on 1/2/2026 from Cursor_\n\n---\n\n**User**\n\nAdd it.\n\n---\n\n**Cursor**\n\nAdded."
    )
    assert (chat.title, spoken(chat)) == ("Prices", exchange("Add it.", "Added."))


def test_llamacpps_current_node_may_be_out_of_date():
    chat = exchange("Which wood?", "Larch.", "Nails?", "Steel.")
    messages = [
        {"id": number, "parent": number - 1, "role": role, "content": text, "timestamp": number}
        for number, (role, text) in enumerate(chat, 1)
    ]
    regenerated = {"id": 9, "parent": 3, "role": "assistant", "content": "Iron.", "timestamp": 3.5}
    assert said({"conv": {"currNode": 2}, "messages": [*messages, regenerated]}) == chat


def test_opencodes_markdown_of_one_long_run_has_no_prompt():
    (chat,) = read("# Shed\n\n**Session ID:** ses_1\n\n---\n\n## Assistant (Build)\n\nThe prices are in.\n")
    assert (spoken(chat), chat.missing[0]) == ([("assistant", "The prices are in.")], "all that was typed")


def test_unsent_words_under_a_named_sessions_rule_are_left_out():
    screen = f"❯ Which?\n\n⏺ Larch.\n\n{'─' * 60} shed ──\n❯ half typed\n{'─' * 68}\n  ? for shortcuts\n"
    assert said(screen) == exchange("Which?", "Larch.")


def test_opencodes_notice_may_stand_above_its_export():
    export = {"info": {}, "messages": [{"info": {"role": "user"}, "parts": [{"type": "text", "text": "Which?"}]}]}
    assert said(f"Exporting session: ses_1\n{json.dumps(export)}") == exchange("Which?")
