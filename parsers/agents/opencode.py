"""opencode's sessions: `opencode export` as JSON, and `/export` as Markdown."""

import re
from collections.abc import Iterator
from typing import TextIO

from parsers import injected
from parsers.agents.prompts import add_prompt
from parsers.agents.steps import INTERRUPTED, Steps, edit_of
from parsers.agents.todos import checklist
from parsers.chats import readable
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole_plain
from parsers.turns import PROMPTS_LOST
from parsers.values import Record, first, seconds, string, table, tables

_NOT_SAID = ("snapshot", "patch", "agent", "retry", "compaction", "subtask", "file")
_EDITORS = ("edit", "write", "multiedit")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.++)", re.MULTILINE)
_ERRORS = {"MessageAbortedError": INTERRUPTED, "MessageOutputLengthError": "length limit"}
_UNTITLED = "New session - "

_HEADER = re.compile(r"[\s\ufeff]*+# (.*+)\n\s*+\*\*Session ID:\*\* ses_")
_SECTION = re.compile(r"^---\n\n## (User|Assistant)(?: \((.*)\))?$", re.MULTILINE)
_TOOL = re.compile(r"^(?:\*\*|```\n)Tool: ([\w.:-]++)(?:\*\*)?$", re.MULTILINE)
_INPUT = re.compile(r"\s*+\*\*Input:\*\*\n```json\n(.*?)\n```", re.DOTALL)
_OUTPUT = re.compile(r"\s*+\*\*(Output|Error):\*\*\n```\n(.*)\n```", re.DOTALL)
_THINKING = "_Thinking:_"
_REASONS = re.compile(
    r"(?:Now,? |But |So |OK,? |Okay,? )?(?:[Ll]et me (?!know)|I (?:should|need to)\b|[Ww]ait\b|Hmm|Actually,)"
    r"|.{0,200}\b[Tt]he user (?:wants|asks|asked|is asking|said|says)"
)


def recognises(record: Record) -> bool:
    return "info" in record and any("info" in each and "parts" in each for each in tables(record.get("messages"))[:1])


def read(record: Record, origin: Origin) -> Conversation:
    about = table(record["info"])
    steps, undone = Steps(string(about.get("directory"))), table(about.get("revert")).get("messageID")
    for message in tables(record["messages"]):
        info, parts = table(message.get("info")), tables(message.get("parts"))
        if undone and info.get("id") == undone:
            break
        steps.time = seconds(table(info.get("time")).get("created"))
        if info.get("role") == "user":
            files = [string(part.get("filename")) or "file" for part in parts if part.get("type") == "file"]
            add_prompt(steps, "\n\n".join(map(_text, parts)), id=string(info.get("id")), files=files)
        elif info.get("summary") is True:
            _summary("\n\n".join(map(_text, parts)), steps)
        else:
            for part in parts:
                _part(part, steps, origin)
            if why := _ERRORS.get(string(table(info.get("error")).get("name"))):
                steps.cut_off(why)
            elif info.get("error"):
                steps.failed(str(info["error"]))
    title, created = _title(string(about.get("title"))), seconds(table(about.get("time")).get("created"))
    return Conversation(string(about.get("id")), title, "opencode", steps.done(), created, directory=steps.directory)


def _title(title: str) -> str:
    return "" if title.startswith(_UNTITLED) else title


def _text(part: Record) -> str:
    return string(part.get("text")) if part.get("type") == "text" and not first(part, "synthetic", "ignored") else ""


def _summary(text: str, steps: Steps) -> None:
    if not steps.turns:  # otherwise it repeats what is above it
        steps.say("attachment", text)


def _part(part: Record, steps: Steps, origin: Origin) -> None:
    kind = string(part.get("type"))
    if kind == "text":
        steps.say("assistant", injected.answered(_text(part)), id=string(part.get("id")))
    elif kind == "tool":
        _call(string(part.get("tool")), table(part.get("state")), steps)
    elif kind not in _NOT_SAID and not injected.is_work(kind):
        steps.say("assistant", readable.unknown_block(kind, part, origin, in_answer=True))


def _call(name: str, state: Record, steps: Steps) -> None:
    given, details, output = (
        table(state.get("input")),
        table(state.get("metadata")),
        string(first(state, "output", "error")),
    )
    if name == "question" and state.get("status") == "completed":
        for asked in tables(given.get("questions")):
            question = string(asked.get("question"))
            answer = re.search(rf'"{re.escape(question)}"="(.*?)"(?:, "|\. You can now|$)', output, re.DOTALL)
            options = [string(option.get("label")) for option in tables(asked.get("options"))]
            steps.answered(question, options, answer[1] if answer and answer[1] != "Unanswered" else "")
        return
    ok = {"completed": True, "error": False}.get(string(state.get("status")))
    if not ok and ("aborted" in output or "rejected permission" in output):
        ok = None
    elif name == "bash" and ok:  # the call completes whatever the command's exit status
        ok = details["exit"] == 0 if isinstance(details.get("exit"), int) else None
    changes = [string(given.get("filePath"))] if name in _EDITORS else _PATCHED.findall(string(given.get("patchText")))
    edit = {"content": given.get("content"), "old_string": given.get("oldString"), "new_string": given.get("newString")}
    command = string(given.get("command")) if name == "bash" else ""
    if name == "todowrite":
        steps.call("", "TodoWrite", writes=checklist(tables(given.get("todos"))))
    else:
        steps.call("", name, command=command, changes=changes, writes=edit_of(edit) if name in _EDITORS else "")
    steps.result("", output, ok)
    steps.say("user", injected.reason_given(output) if ok is None else "")


def is_markdown(head: str) -> bool:
    return bool(_HEADER.match(head))


def read_markdown(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    header, *sections = _SECTION.split(whole_plain(stream))
    steps = Steps()
    if sections[:1] == ["Assistant"]:
        origin.lack("the start of the session, which opencode's Markdown export leaves out")
    for speaker, about, section in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        text = section.strip().removesuffix("---").rstrip()
        if speaker == "User":
            add_prompt(steps, text)
        elif (about or "").startswith("Compaction"):
            _summary(_without_thinking(text, origin), steps)
        else:
            words, *calls = _TOOL.split(text)
            # Before a call, the little that may follow the reasoning is not worth a guess.
            steps.say("assistant", words.partition(_THINKING)[0] if calls else _without_thinking(words, origin))
            for name, call in zip(calls[::2], calls[1::2], strict=True):
                given = _INPUT.match(call)
                result = _OUTPUT.match(call, given.end() if given else 0)
                state: Record = {"input": readable.decoded(given[1] if given else "")}
                if result:
                    state |= {"status": "completed" if result[1] == "Output" else "error", "output": result[2]}
                _call(name, state, steps)
                rest = call[last.end() if (last := result or given) else 0 :]
                steps.say("assistant", _without_thinking(rest.strip().removeprefix("```"), origin))
    title = _HEADER.match(header)
    missing = [] if "User" in sections[::3] else [PROMPTS_LOST]
    yield Conversation("", _title(title[1]) if title else "", "opencode", steps.done(), missing=missing)


def _without_thinking(text: str, origin: Origin) -> str:
    """Nothing marks where the reasoning ends and the answer starts, but for a longer gap that some models leave."""
    before, marked, rest = text.rpartition(_THINKING)
    if not marked:
        return text
    _, gap, answer = rest.strip().partition("\n\n\n")
    if not gap:
        paragraphs = rest.strip().split("\n\n")
        headed = paragraphs[0].startswith("**") and paragraphs[0].endswith("**") and len(paragraphs) > 2
        last = max((at for at, each in enumerate(paragraphs[:-1]) if _REASONS.match(each)), default=0)
        answer = "\n\n".join(paragraphs[max(last, headed) + 1 :])
        origin.note(
            "opencode's Markdown does not mark where reasoning ends, so that was guessed. Its JSON export does."
        )
    return f"{before.partition(_THINKING)[0]}{answer}".strip()
