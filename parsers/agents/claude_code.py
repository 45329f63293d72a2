"""Claude Code's session logs. Most of their `user` records are not the person, and some of the person is elsewhere."""

import re
from collections.abc import Iterator

from parsers.agents.claude_branches import live_records
from parsers.agents.steps import Steps, inside, text_of, without_tags
from parsers.model import Conversation, Turn
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, seconds, string, table, tables

_INJECTED_BLOCKS = (
    *("system-reminder", "system_instruction", "system-instruction", "user-prompt-submit-hook"),
    *("ide_opened_file", "ide_selection", "ide_diagnostics", "local-command-caveat"),
)
_NOT_TYPED = re.compile(
    r"<(?:(?:local-command|bash|task|agent|teammate|cross-session|scheduled)-[a-z-]{1,30}|channel)[ >]"
    r"|\[Request interrupted by user|Caveat: The messages below were generated|\w{1,30} hook feedback:"
    r"|Unknown (?:slash command|skill): |Base directory for this skill: |\[Image: (?:source|original)"
)
_SUMMARY = "This session is being continued from a previous conversation"
_PLAN = "Implement the following plan:\n"
_SLASH_COMMAND = re.compile(r"/[\w:-]++(?:\s|$)")
# Their arguments set up the program, and say nothing to the model.
_BUILT_IN = re.compile(
    r"/(?:add-dir|agents|clear|color|compact|config|context|copy|cost|effort|exit|export|fast|help|hooks|ide|login"
    r"|mcp|memory|model|output-style|permissions|plugins?|rename|resume|rewind|status|theme|usage)(?:\s|$)"
)
_REFUSALS = ("The user doesn't want to", "Permission ", "[Request interrupted", "Tool use was rejected")
_REASON_GIVEN = re.compile(r"the user said:\s|user provided the following reason for the rejection:\s")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")


def recognises(record: Record) -> bool:
    if record.get("type") in ("file-history-snapshot", "queue-operation"):
        return True
    return "type" in record and ("leafUuid" in record or ("sessionId" in record and "parentUuid" in record))


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    live = live_records(records)
    session = _Session(next((cwd for record in live if (cwd := string(record.get("cwd")))), ""))
    for record in live:
        try:
            session.add(record)
        except SHAPE_ERRORS:
            origin.skip("damaged record(s)")
    # A resumed session opens with records that carry the earlier one's id.
    id = next((string(record.get("sessionId")) for record in reversed(live) if "message" in record), "")
    yield Conversation(id, _title(live), "claude-code", session.steps.done(), directory=session.steps.directory)


def _title(records: list[Record]) -> str:
    own = {string(record.get("uuid")) for record in records}
    for key in ("customTitle", "aiTitle", "summary"):
        for record in reversed(records):
            # A summary may be of another session in the same folder.
            if (title := string(record.get(key))) and (
                key != "summary" or string(record.get("leafUuid")) in own - {""}
            ):
                return title
    return ""


class _Session:
    def __init__(self, directory: str) -> None:
        self.steps = Steps(directory)
        # Prompts typed while the agent worked. Each is a turn until it is withdrawn or another record repeats it.
        self._waiting: list[Turn] = []
        self._delivered: list[Turn] = []
        self._shell_escape = ""

    def add(self, record: Record) -> None:
        self.steps.time = seconds(record.get("timestamp"))
        message = table(record.get("message"))
        match record.get("type"):
            case "assistant" if message.get("model") != "<synthetic>" and not record.get("isApiErrorMessage"):
                self._answer(message.get("content"), string(record.get("uuid")))
            case "user":
                results = [block for block in tables(message.get("content")) if block.get("type") == "tool_result"]
                for block in results:
                    self._result(block, record)
                if not record.get("isMeta") and _from_person(record):
                    self._prompt(message.get("content"), record)
            case "queue-operation":
                self._queue(string(record.get("operation")), text_of(record.get("content")))
            case "attachment" if (queued := table(record.get("attachment"))).get("type") == "queued_command":
                if _from_person(queued) and not queued.get("isMeta") and queued.get("commandMode") in (None, "prompt"):
                    _withdraw(self._delivered, _typed(text_of(queued.get("prompt"))))
                    self._prompt(queued.get("prompt"), record)

    def _answer(self, content: object, uuid: str) -> None:
        self.steps.say("assistant", string(content), id=uuid)
        for position, block in enumerate(tables(content)):
            name, given = string(block.get("name")), table(block.get("input"))
            if block.get("type") == "text":
                self.steps.say("assistant", string(block.get("text")), id=f"{uuid}-{position}" if uuid else "")
            elif block.get("type") == "tool_use":
                if name == "ExitPlanMode":
                    self.steps.say("assistant", string(given.get("plan")))
                self.steps.call(
                    string(block.get("id")),
                    name,
                    command=string(given.get("command")) if name in _SHELLS else "",
                    changes=[string(first(given, "file_path", "notebook_path"))] if name in _EDITORS else [],
                )

    def _result(self, block: Record, record: Record) -> None:
        id, details = string(block.get("tool_use_id")), table(record.get("toolUseResult"))
        output = without_tags(text_of(block.get("content")), ["system-reminder"])
        call = self.steps.called(id)
        ok: bool | None = not block.get("is_error")
        if not ok and output.startswith(_REFUSALS):
            output, *reason = _REASON_GIVEN.split(output, maxsplit=1)
            self.steps.say("user", "".join(reason).partition("\n\nNote: The user's next message")[0].strip())
            ok = None
        elif not ok and call and call.name in _SHELLS:
            # Since version 2 a command that ran and failed says so; any other error is a hook or a rule stopping it.
            ran = output.startswith(("Exit code", "Command timed out")) or string(record.get("version")) < "2"
            ok = False if ran else None
        elif first(details, "backgroundTaskId", "interrupted"):
            ok = None
        self.steps.result(id, output, ok)
        for asked in tables(details.get("questions")):
            question = string(asked.get("question"))
            if answer := string(table(details.get("answers")).get(question)):
                self.steps.answered(
                    question, [string(each.get("label")) for each in tables(asked.get("options"))], answer
                )

    def _prompt(self, content: object, record: Record) -> None:
        pieces = [string(content)] + [string(block.get("text")) for block in tables(content)]
        whole, uuid = "\n\n".join(filter(None, pieces)), string(record.get("uuid"))
        if record.get("isCompactSummary") or whole.startswith(_SUMMARY):
            if not self.steps.turns:  # otherwise it repeats what is above it
                self.steps.say("attachment", whole, id=uuid)
        elif record.get("planContent") or whole.startswith(f"{_PLAN}\n#"):
            self.steps.say("attachment", string(record.get("planContent")) or whole.removeprefix(_PLAN), id=uuid)
        elif whole.startswith(("<bash-input>", "<bash-stdout>")):
            self._shell_escape = inside(whole, "bash-input") or self._shell_escape
            if "<bash-stdout>" in whole:
                output = f"{inside(whole, 'bash-stdout')}\n{inside(whole, 'bash-stderr')}"
                self.steps.event("Bash", output, command=self._shell_escape)
        else:
            typed = "\n\n".join(filter(None, map(_typed, pieces)))
            uploads = [block["type"] for block in tables(content) if block.get("type") in ("image", "document")]
            _withdraw(self._waiting, typed)
            self.steps.say("user", typed, id=uuid, files=uploads)

    def _queue(self, operation: str, text: str) -> None:
        if operation == "enqueue" and not _SLASH_COMMAND.match(text) and (typed := _typed(text)):
            self._waiting.append(self.steps.say("user", typed))
        elif operation == "remove":
            handed = next((turn for turn in self._waiting if not text or turn.content == _typed(text)), None)
            self._waiting = [turn for turn in self._waiting if turn is not handed]
            self._delivered += [handed] if handed else []
        elif operation == "popAll":
            for turn in self._waiting:
                turn.content = ""
            self._waiting = []


def _from_person(record: Record) -> bool:
    return table(record.get("origin")).get("kind") in (None, "human")


def _typed(text: str) -> str:
    text = without_tags(text, _INJECTED_BLOCKS)
    if text.startswith(("<command-name>", "<command-message>")):
        name, arguments = inside(text, "command-name"), inside(text, "command-args")
        return f"{name} {arguments}" if arguments and not _BUILT_IN.match(name) else ""
    if text.startswith("<user-memory-input>"):
        return inside(text, "user-memory-input")
    return "" if _NOT_TYPED.match(text) or _BUILT_IN.match(text) else text


def _withdraw(queued: list[Turn], repeat: str) -> None:
    """Several queued prompts can come back as one record, a line each."""
    repeat = f"\n{repeat}\n"
    for turn in reversed(queued):
        if turn.content and f"\n{turn.content}\n" in repeat:
            repeat, turn.content = repeat.replace(f"\n{turn.content}\n", "\n", 1), ""
    queued[:] = [turn for turn in queued if turn.content]
