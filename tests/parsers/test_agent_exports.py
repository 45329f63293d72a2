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
