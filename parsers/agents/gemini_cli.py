"""Gemini CLI's sessions: formerly one JSON document, now a journal of changes to replay."""

import re
from collections.abc import Iterator

from parsers import injected
from parsers.agents.gemini_journal import REQUEST_FAILED, Journal, parts_of, text_in
from parsers.agents.steps import INTERRUPTED, Steps, edit_of
from parsers.agents.todos import checklist
from parsers.chats.readable import decoded
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, identifier, seconds, string, table, tables

_NOT_TYPED = re.compile(
    r"System: |I ran the following shell command:"
    r"|/[\w:-]++\s*+\Z|/(?:chat|memory|model|mcp|stats|directory|dir|resume|restore|theme|auth|tools|extensions) "
)
_UNFINISHED = "[The previous response was interrupted before it completed.]"
_ACKNOWLEDGEMENTS = ("Got it. Thanks for the context!", "Got it. Thanks for the additional context!")
_UNTRUSTED = re.compile(r"\A<untrusted_context>\n?|\n?</untrusted_context>(?=\s*+(?:<hook_context>|\Z))")
_REFERENCED_FILES = "--- Content from referenced files ---"
_WORKSPACE = re.compile(r"Workspace Directories:\*\*\s++- ([^\n]++)|currently working in the directory: ([^\n]++)")
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)
_SHELL_FRAME = re.compile(
    r"^(?:(?:Error|Signal|Background PIDs|Stderr): \((?:none|empty)\)|Process Group PGID: [^\n]*+)$\n?", re.MULTILINE
)
_SHELL_OUTPUT = re.compile(r"^(?:Output|Stdout): ", re.MULTILINE)
_HEADED_ANSWER = re.compile(r"^\*\*([^*\n]++)\*\*: (.*+)", re.MULTILINE)
_EDITORS = ("write_file", "replace", "edit")
_SHELL = "run_shell_command"


def recognises(record: Record) -> bool:
    return "sessionId" in record and (
        "projectHash" in record or {"startTime", "messages"} <= record.keys() or _is_prompt_list(record)
    )


def _is_prompt_list(record: Record) -> bool:
    """logs.json, which lies beside the chats and would pass for one."""
    return record.keys() == {"sessionId", "messageId", "type", "message", "timestamp"} and record["type"] == "user"


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    journal = Journal()
    for record in records:
        if _is_prompt_list(record):
            origin.note("Gemini CLI's logs.json holds only prompts; the sessions are in the chats folder beside it.")
            return
        if "$set" in record:
            journal.update(table(record["$set"]))
        elif recognises(record):
            if journal.header and record["sessionId"] != journal.header.get("sessionId"):
                yield conversation_of(journal.header, journal.messages, origin)
                journal = Journal()
            journal.update(record)
        else:
            journal.add(record)
    yield conversation_of(journal.header, journal.messages, origin)


def conversation_of(header: Record, messages: dict[str, Record], origin: Origin) -> Conversation:
    steps = Steps(string(header.get("cwd")))
    for message in () if header.get("kind") == "subagent" else messages.values():
        steps.time = seconds(message.get("timestamp"))
        try:
            if message.get("type") == "user":
                _prompt(message, steps)
            elif message.get("type") in ("gemini", "qwen"):  # Qwen Code's first logs had this form
                _answer(message, steps)
            elif (notice := text_in(message.get("content"))).startswith("Request cancelled"):
                steps.cut_off(INTERRUPTED)
            elif message.get("type") == "error" and "API Error" in notice:
                steps.failed(notice)
            if message.get(REQUEST_FAILED):
                steps.failed("")
        except SHAPE_ERRORS:
            origin.skip("damaged record(s)")
    return Conversation(
        string(header.get("sessionId")),
        string(header.get("summary")),
        "gemini-cli",
        steps.done(),
        created=seconds(header.get("startTime")),
        directory=steps.directory,
    )


def _prompt(message: Record, steps: Steps) -> None:
    parts, id = parts_of(message.get("content")), identifier(message.get("id"))
    responses = [table(part["functionResponse"]) for part in parts if "functionResponse" in part]
    for response in responses:
        if (call := steps.called(string(response.get("id")))) and call.ok is None:
            _result(string(response.get("id")), table(response.get("response")), "", steps)
    text = text_in(message.get("displayContent")) or text_in(message.get("content"))
    if not steps.directory and (workspace := _WORKSPACE.search(text)):
        steps.directory = (workspace[1] or workspace[2]).strip()
    typed = injected.typed(text.partition(_REFERENCED_FILES)[0])
    if injected.is_summary(typed):
        if not steps.turns:  # the summary is all that is left of the earlier turns
            steps.say("attachment", typed, id=id)
    elif not responses and not steps.starts_handoff(typed) and not _NOT_TYPED.match(typed):
        steps.say("user", typed, id=id, files=["file" for part in parts if first(part, "inlineData", "fileData")])


def _answer(message: Record, steps: Steps) -> None:
    if (text := text_in(message.get("content"))) == _UNFINISHED:
        steps.cut_off(INTERRUPTED)
    elif text not in _ACKNOWLEDGEMENTS:
        steps.say("assistant", text, id=identifier(message.get("id")))
    inline = [table(part["functionCall"]) for part in parts_of(message.get("content")) if "functionCall" in part]
    for call in tables(message.get("toolCalls")) or inline:
        id, name, given = string(call.get("id")), string(call.get("name")), table(call.get("args"))
        if name == "exit_plan_mode":
            steps.say("assistant", string(given.get("plan")))
        steps.call(
            id,
            name,
            command=string(given.get("command")) if name == _SHELL else "",
            changes=[string(given.get("file_path"))] if name in _EDITORS else [],
            writes=edit_of(given) if name in _EDITORS else checklist(tables(given.get("todos"))),
        )
        parts = parts_of(call.get("result"))
        response = next((table(table(part.get("functionResponse")).get("response")) for part in parts), {})
        _result(id, response or {"output": text_in(parts)}, string(call.get("status")) or "pending", steps)
        _questions(tables(given.get("questions")), string(response.get("output")), steps)


def _questions(questions: list[Record], output: str, steps: Steps) -> None:
    """Gemini CLI gives the answers as JSON by position, and Qwen Code as lines under each question's header."""
    by_position, by_header = table(table(decoded(output)).get("answers")), dict(_HEADED_ANSWER.findall(output))
    for position, asked in enumerate(questions):
        answer = string(by_position.get(str(position))) or by_header.get(string(asked.get("header")), "")
        options = [string(option.get("label")) for option in tables(asked.get("options"))]
        options = options or ["Yes", "No"] * (asked.get("type") == "yesno")
        steps.answered(string(asked.get("question")), options, answer)


def _result(id: str, response: Record, status: str, steps: Steps) -> None:
    output = _UNTRUSTED.sub("", string(first(response, "output", "error")))
    ok = {"success": True, "error": False, "": "error" not in response}.get(status)
    if output.startswith(("[Operation Cancelled]", "Command was cancelled", "Command moved to background")):
        ok = None
    elif (call := steps.called(id)) and call.name == _SHELL:
        # The call succeeds whenever the command could be started.
        if codes := _EXIT_CODE.findall(output):
            ok = codes[-1] == "0"
        output = _SHELL_FRAME.sub("", _SHELL_OUTPUT.split(output, maxsplit=1)[-1])
    steps.result(id, output, ok)
