"""Gemini CLI's sessions: formerly one JSON document, now a journal of changes to replay."""

import re
from collections.abc import Iterator

from parsers.agents.steps import Steps, without_tags
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, identifier, seconds, string, table, tables

_INJECTED_BLOCKS = ("session_context", "hook_context", "loaded_context")
_NOT_TYPED = re.compile(
    r"This is the Gemini CLI\. We are setting up|System: |I ran the following shell command:"
    r"|Here is (?:the user's editor context|a summary of changes in the user's editor)"
    r"|/[\w:-]++\s*+\Z|/(?:chat|memory|model|mcp|stats|directory|dir|resume|restore|theme|auth|tools|extensions) "
)
_REFERENCED_FILES = "--- Content from referenced files ---"
_WORKSPACE = re.compile(r"Workspace Directories:\*\*\s++- ([^\n]++)|currently working in the directory: ([^\n]++)")
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)
_SHELL_FRAME = re.compile(
    r"^(?:(?:Error|Signal|Background PIDs|Stderr): \((?:none|empty)\)|Process Group PGID: [^\n]*+)$\n?", re.MULTILINE
)
_SHELL_OUTPUT = re.compile(r"^(?:Output|Stdout): ", re.MULTILINE)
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
    header: Record = {}
    messages: dict[str, Record] = {}
    for record in records:
        if _is_prompt_list(record):
            origin.note("Gemini CLI's logs.json holds only prompts; the sessions are in the chats folder beside it.")
            return
        if "$rewindTo" in record:
            while identifier(record["$rewindTo"]) in messages:
                messages.popitem()
        elif "$set" in record or recognises(record):
            if header and "$set" not in record and record["sessionId"] != header.get("sessionId"):
                yield _conversation(header, messages, origin)
                header, messages = {}, {}
            changes = table(record.get("$set", record))
            header.update(changes)
            if "messages" in changes:
                messages = {
                    identifier(each.get("id")) or f"#{n}": each for n, each in enumerate(tables(changes["messages"]))
                }
        elif id := identifier(record.get("id")):
            messages[id] = record
    yield _conversation(header, messages, origin)


def _conversation(header: Record, messages: dict[str, Record], origin: Origin) -> Conversation:
    steps = Steps()
    for message in () if header.get("kind") == "subagent" else messages.values():
        steps.time = seconds(message.get("timestamp"))
        try:
            if message.get("type") == "user":
                _prompt(message, steps)
            elif message.get("type") == "gemini":
                _answer(message, steps)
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


def _parts(content: object) -> list[Record]:
    parts = content if isinstance(content, list) else [content]
    return [{"text": part} if isinstance(part, str) else table(part) for part in parts]


def _text(content: object) -> str:
    return "".join(string(part.get("text")) for part in _parts(content) if not part.get("thought"))


def _prompt(message: Record, steps: Steps) -> None:
    parts, id = _parts(message.get("content")), identifier(message.get("id"))
    responses = [table(part["functionResponse"]) for part in parts if "functionResponse" in part]
    for response in responses:
        if (call := steps.called(string(response.get("id")))) and call.ok is None:
            _result(string(response.get("id")), table(response.get("response")), "", steps)
    text = _text(message.get("displayContent")) or _text(message.get("content"))
    if not steps.directory and (workspace := _WORKSPACE.search(text)):
        steps.directory = (workspace[1] or workspace[2]).strip()
    typed = without_tags(text, _INJECTED_BLOCKS).partition(_REFERENCED_FILES)[0]
    if "</state_snapshot>" in typed:
        if not steps.turns:  # the summary is all that is left of the earlier turns
            steps.say("attachment", typed, id=id)
    elif not responses and not _NOT_TYPED.match(typed):
        steps.say("user", typed, id=id, files=["file" for part in parts if first(part, "inlineData", "fileData")])


def _answer(message: Record, steps: Steps) -> None:
    steps.say("assistant", _text(message.get("content")), id=identifier(message.get("id")))
    inline = [table(part["functionCall"]) for part in _parts(message.get("content")) if "functionCall" in part]
    for call in tables(message.get("toolCalls")) or inline:
        id, name, given = string(call.get("id")), string(call.get("name")), table(call.get("args"))
        steps.call(
            id,
            name,
            command=string(given.get("command")) if name == _SHELL else "",
            changes=[string(given.get("file_path"))] if name in _EDITORS else [],
        )
        parts = _parts(call.get("result"))
        response = next((table(table(part.get("functionResponse")).get("response")) for part in parts), {})
        _result(id, response or {"output": _text(parts)}, string(call.get("status")) or "pending", steps)


def _result(id: str, response: Record, status: str, steps: Steps) -> None:
    output = string(first(response, "output", "error"))
    ok = {"success": True, "error": False, "": "error" not in response}.get(status)
    if output.startswith(("[Operation Cancelled]", "Command was cancelled", "Command moved to background")):
        ok = None
    elif (call := steps.called(id)) and call.name == _SHELL:
        # The call succeeds whenever the command could be started.
        if codes := _EXIT_CODE.findall(output):
            ok = codes[-1] == "0"
        output = _SHELL_FRAME.sub("", _SHELL_OUTPUT.split(output, maxsplit=1)[-1])
    steps.result(id, output, ok)
