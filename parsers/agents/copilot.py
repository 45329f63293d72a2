"""Copilot Chat in VS Code: "Export Chat", and the session files, which newer versions keep as a journal of changes."""

import re
from collections.abc import Iterator
from typing import Any

from parsers import injected
from parsers.agents.prompts import add_prompt
from parsers.agents.steps import ASK_USER, INTERRUPTED, Steps, edit_of
from parsers.chats import readable
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, seconds, string, table, tables

_NOT_SAID = re.compile(r"progress|undoStop|codeblockUri|command|mcpServers|reference|usedContext|warning|hook|clearTo")
_EMPTY_FENCE = re.compile(r"^(`{3,}+)\w*+\n\s*+\1$", re.MULTILINE)  # it framed an edit, which is a part of its own
_START, _SET, _APPEND, _DELETE = range(4)


def recognises(record: Record) -> bool:
    requests = record.get("requests")
    return isinstance(requests, list) and (
        "responderUsername" in record or any("message" in each and "response" in each for each in tables(requests)[:1])
    )


def is_journal(record: Record) -> bool:
    return record.get("kind") == _START and "requests" in table(record.get("v"))


def read_journal(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    session: Record = {}
    for change in records:
        try:
            if is_journal(change):
                session = change["v"]
            else:
                _apply(change, session)
        except SHAPE_ERRORS:
            origin.skip("damaged record(s)")
    yield read(session, origin)


def _apply(change: Record, session: Record) -> None:
    *path, key = change["k"]
    holder: Any = session
    for step in path:
        holder = holder[step]
    if change["kind"] == _APPEND:
        items = holder.setdefault(key, []) if isinstance(holder, dict) else holder[key]
        items[change.get("i", len(items)) :] = change.get("v") or []
    else:
        holder[key] = change.get("v") if change["kind"] == _SET else None


def read(record: Record, origin: Origin) -> Conversation:
    steps = Steps()
    for request in tables(record.get("requests")):
        steps.time = seconds(request.get("timestamp"))
        if not request.get("isSystemInitiated"):
            attached = tables(table(request.get("variableData")).get("variables"))
            add_prompt(
                steps,
                string(request.get("message")) or string(table(request.get("message")).get("text")),
                id=string(request.get("requestId")),
                files=[
                    string(each.get("name")).removeprefix("file:")
                    for each in attached
                    if each.get("kind") in ("file", "image")
                ],
            )
        _answer(tables(request.get("response")), steps, origin)
        error = table(table(request.get("result")).get("errorDetails"))
        if request.get("isCanceled") or error.get("code") == "canceled":
            steps.cut_off(INTERRUPTED)
        elif error:
            steps.cut_off("usage limit" if first(error, "isQuotaExceeded", "isRateLimited") else "error")
    title, created = string(record.get("customTitle")), seconds(record.get("creationDate"))
    return Conversation(string(record.get("sessionId")), title, "copilot", steps.done(), created)


def _answer(parts: list[Record], steps: Steps, origin: Origin) -> None:
    pieces: list[str] = []
    edits: list[Record] = []

    def end_passage() -> None:
        steps.say("assistant", injected.answered(_EMPTY_FENCE.sub("", "".join(pieces))).strip())
        if edits:
            steps.call("", "edit", changes=map(_path, edits), writes=edit_of({"content": _new_text(edits)}))
            steps.result("", "", ok=True)
        pieces.clear()
        edits.clear()

    for part in parts:
        kind = string(part.get("kind"))
        if kind in ("", "markdownContent", "markdownVuln"):
            pieces.append(_markdown(part.get("content") or part))
        elif kind == "inlineReference":
            target = table(part.get(kind))
            name = string(part.get("name") or target.get("name")) or _path(target).rpartition("/")[2]
            pieces.append(f"`{name}`" if name else "")
        elif kind in ("textEditGroup", "notebookEditGroup"):
            edits.append(part)
        elif kind.startswith("toolInvocation"):
            end_passage()
            _call(part, steps)
        elif kind == "questionCarousel":
            end_passage()
            _questions(part, steps)
        elif kind.startswith(("confirmation", "elicitation")):
            pieces.append(f"\n\n{_markdown(part.get('title'))}\n{_markdown(part.get('message'))}\n\n")
        elif not _NOT_SAID.match(kind) and not injected.is_work(kind):
            pieces.append(f"\n\n{readable.unknown_block(kind, part, origin, in_answer=True)}\n\n")
    end_passage()


def _new_text(edits: list[Record]) -> str:
    batches = (batch for group in edits if isinstance(group.get("edits"), list) for batch in group["edits"])
    return "\n".join(
        text for batch in batches for edit in tables(batch) if (text := string(edit.get("text")).strip("\n"))
    )


def _call(part: Record, steps: Steps) -> None:
    terminal = table(part.get("toolSpecificData"))
    command = string(first(table(terminal.get("commandLine")), "userEdited", "original") or terminal.get("command"))
    code = table(terminal.get("terminalCommandState")).get("exitCode")
    output = string(table(terminal.get("terminalCommandOutput")).get("text"))
    steps.event(
        string(part.get("toolId")).removeprefix("copilot_"),
        output if command else _markdown(first(part, "pastTenseMessage", "invocationMessage")),
        ok=None if code is None else code == 0,
        command=command,
    )


def _questions(part: Record, steps: Steps) -> None:
    for question in tables(part.get("questions")):
        words = _markdown(first(question, "message", "title"))
        steps.say("assistant", readable.questions({"questions": [{**question, "question": words}]}))
        answer = table(part.get("data")).get(string(question.get("id")))
        if typed := string(table(answer).get("freeformValue")):
            steps.say("user", typed)
        elif picked := readable.outline(first(table(answer), "selectedValue", "selectedValues") or answer):
            steps.event(ASK_USER, f"{' '.join(words.split())}\n{picked}", ok=True)


def _markdown(value: object) -> str:
    return string(value) or string(table(value).get("value"))


def _path(holder: Record) -> str:
    return string((table(holder.get("uri")) or holder).get("path"))
