"""Cline and its forks, such as Roo Code: the API history, the Markdown export, and the list of what the panel showed.

In the first two, the program writes every message under the person's name, and tools may be XML in the answer's text.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TextIO

from parsers import injected
from parsers.agents.steps import Steps, text_of
from parsers.chats import readable
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole_plain
from parsers.values import Record, first, seconds, string, table, tables

_SIGN = "<environment_details"
_OPENING = re.compile(r"\s*+<(?:task|user_message|user_input|explicit_instructions)\b")
_LABEL = re.compile(r"(?:\A[\s\ufeff]*+|^---\n\n)\*\*(User|Assistant):\*\* *+$", re.MULTILINE)
_XML_CALL = re.compile(r"^<([a-z]{1,20}+(?:_[a-z]{1,20}+){1,4})>(?=\s*+<)(.*?)(?:</\1>|\Z)", re.MULTILINE | re.DOTALL)
_LISTED_CALL = re.compile(r"^\[Tool Use: (\w++)\]$", re.MULTILINE)
_LISTED_FIELD = re.compile(r"^(Result|Question|Follow_up|Response|Path|Command|Content|Diff|Cwd): ", re.MULTILINE)
_FIELDS = ("result", "response", "question", "options", "follow_up", "path", "command", "content", "diff")
_EDITORS = ("write_to_file", "replace_in_file", "apply_diff", "insert_content", "search_and_replace", "edit_file")
_PANEL_EDITORS = ("newFileCreated", "editedExistingFile", "appliedDiff", "insertContent", "searchAndReplace")
_OUTPUT_PIECES = 50  # a command's output comes a few lines at a time, and only its ends are kept
_REFUSED = re.compile(r"The user denied|\"status\": ?\"denied|Skipping tool|was interrupted")
_FAILED = re.compile(r"The tool execution failed|\"status\": ?\"error|(?i:exit code):? [1-9]")
_RESULT_HEADING = re.compile(r"\A\s*+\[.{0,5000}?\](?: Result:|\n)", re.DOTALL)


def recognises(record: Record) -> bool:
    if record.get("role") != "user":
        return False
    text = text_of(record.get("content"))
    return _SIGN in text and bool(_OPENING.match(text))


def is_markdown(head: str) -> bool:
    label = _LABEL.match(head)
    return bool(label and _OPENING.match(head, label.end()) and _SIGN in head)


def is_panel(record: Record) -> bool:
    return record.get("type") == "say" and "say" in record and "ts" in record


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    task = _Task()
    for record in records:
        task.steps.time = seconds(record.get("ts"))
        blocks = tables(record.get("content")) or [{"type": "text", "text": record.get("content")}]
        if record.get("role") == "user":
            task.sent([string(block.get("text")) or text_of(block.get("content")) for block in blocks])
        elif record.get("role") == "assistant" and not record.get("isSummary"):
            for block in blocks:
                if block.get("type") == "text":
                    task.answer(string(block.get("text")))
                elif block.get("type") == "tool_use":
                    task.call(string(block.get("name")), table(block.get("input")))
                elif not injected.is_work(kind := string(block.get("type"))):
                    task.answer(readable.unknown_block(kind, block, origin, in_answer=True))
    yield task.conversation()


def read_markdown(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    task = _Task()
    _, *sections = _LABEL.split(whole_plain(stream))
    for speaker, section in zip(sections[::2], sections[1::2], strict=True):
        text = section.strip().removesuffix("---")
        if speaker == "User":
            task.sent([text])
            continue
        words, *calls = _LISTED_CALL.split(text)
        task.answer("" if words.startswith("[Reasoning]") else words)
        for name, call in zip(calls[::2], calls[1::2], strict=True):
            _, *fields = _LISTED_FIELD.split(call)
            listed = {key.lower(): value.strip() for key, value in zip(fields[::2], fields[1::2], strict=True)}
            task.call(name, table(readable.decoded(call.strip().removeprefix("Input:"))) or listed)
    yield task.conversation()


def read_panel(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    if not origin.alone and PurePosixPath(origin.name).name == "ui_messages.json":
        return  # the API history beside it holds the same task
    task, running = _Task(), ""
    output: list[str] = []
    for number, record in enumerate(records):
        kind, text = first(record, "say", "ask"), string(record.get("text"))
        task.steps.time = seconds(record.get("ts"))
        if number == 0 or kind == "user_feedback":
            task.steps.say("user", text)
        elif kind in ("text", "completion_result"):
            task.steps.say("assistant", injected.answered(text))
        elif kind in ("followup", "plan_mode_respond"):
            task.call("ask_followup_question", table(readable.decoded(text)) or {"question": text})
        elif kind == "command":
            task.steps.call(running := f"call-{number}", "execute_command", command=text)
            output = []
        elif kind == "use_mcp_server":
            task.steps.call(running := f"call-{number}", string(table(readable.decoded(text)).get("toolName")))
            output = []
        elif kind in ("command_output", "mcp_server_response"):
            output = [*output[:1], *output[1:][-_OUTPUT_PIECES:], text]
            task.steps.result(running, "\n".join(output), False if text.startswith("Error:") else None)
        elif kind == "tool":
            shown = table(readable.decoded(text))
            name = string(shown.get("tool"))
            task.call("edit_file" if name in _PANEL_EDITORS else name, shown)
        elif kind == "api_req_started":  # only the next request says whether a call was allowed, and worked
            task.report([string(table(readable.decoded(text)).get("request")).partition(_SIGN)[0]])
    yield task.conversation()


class _Task:
    def __init__(self) -> None:
        self.steps = Steps()
        self._unanswered: list[str] = []  # the calls that the next message under the person's name reports on

    def conversation(self) -> Conversation:
        return Conversation("", "", "cline", self.steps.done(), directory=self.steps.directory)

    def answer(self, text: str) -> None:
        position, text = 0, injected.answered(text)
        for call in _XML_CALL.finditer(text):
            self.steps.say("assistant", text[position : call.start()])
            self.call(call[1], {field: injected.inside(call[2], field) for field in _FIELDS})
            position = call.end()
        self.steps.say("assistant", text[position:])

    def call(self, name: str, given: Record) -> None:
        if name.startswith(("attempt_completion", "ask_followup", "plan_mode", "act_mode")):
            offered = readable.decoded(first(given, "options", "follow_up", "suggest"))
            options = re.findall(r"<suggest[^<>]*+>([^<]*+)", offered) if isinstance(offered, str) else offered
            options = [table(each).get("answer", each) for each in options] if isinstance(options, list) else []
            words = string(first(given, "result", "response", "question"))
            self.steps.say("assistant", readable.questions({"questions": [{"question": words, "options": options}]}))
        else:
            self._unanswered.append(id := f"call-{len(self.steps.turns)}")
            changes = [string(given.get("path"))] if name in _EDITORS else []
            writes = string(first(given, "content", "diff")) if changes else ""
            self.steps.call(id, name, command=string(given.get("command")), changes=changes, writes=writes)

    def sent(self, texts: list[str]) -> None:
        if not self.steps.directory:
            found = re.search(r"# Current (?:Working|Workspace) Directory \((.+)\) Files", "\n".join(texts))
            self.steps.directory = found[1] if found else ""
        texts = [text for each in texts if (text := injected.without_tags(each, ["environment_details"]))]
        self.report(texts)
        self.steps.say("user", "\n\n".join(filter(None, map(injected.tagged_feedback, texts))))

    def report(self, texts: list[str]) -> None:
        results = [text for each in texts if (text := _RESULT_HEADING.sub("", each).strip())]
        for id, output in zip(self._unanswered, results, strict=False):
            self.steps.result(
                id, output, None if _REFUSED.search(output, 0, 200) else not _FAILED.search(output, 0, 300)
            )
        self._unanswered = []
