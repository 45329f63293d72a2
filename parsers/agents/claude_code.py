"""Claude Code's session logs. Most of their `user` records are not the person, and some of the person is elsewhere."""

import re
from collections.abc import Iterator

from parsers import injected
from parsers.agents.claude_branches import live_records
from parsers.agents.steps import INTERRUPTED, Steps, edit_of, text_of
from parsers.agents.todos import Tasks, checklist
from parsers.chats.readable import unknown_block
from parsers.model import Conversation, Turn
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, seconds, string, table, tables

_SUMMARY = "This session is being continued from a previous conversation"
_PLAN = "Implement the following plan:\n"
_SLASH_COMMAND = re.compile(r"/[\w:-]++(?:\s|$)")
_REFUSALS = ("The user doesn't want to", "Permission ", "[Request interrupted", "Tool use was rejected")
_REASON_GIVEN = re.compile(r"the user said:\s|user provided the following reason for the rejection:\s")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_TASK_TOOLS = ("TaskCreate", "TaskUpdate")
_SPOKEN_FIELD = {"ExitPlanMode": "plan", "SendUserMessage": "message"}
_SHELLS = ("Bash", "PowerShell")


def recognises(record: Record) -> bool:
    if record.get("type") in ("file-history-snapshot", "queue-operation"):
        return True
    return "type" in record and ("leafUuid" in record or ("sessionId" in record and "parentUuid" in record))


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    live = live_records(records)
    session = _Session(next((cwd for record in live if (cwd := string(record.get("cwd")))), ""), origin)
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
    def __init__(self, directory: str, origin: Origin) -> None:
        self.steps, self._origin = Steps(directory), origin
        # Prompts typed while the agent worked. Each is a turn until it is withdrawn or another record repeats it.
        self._waiting: list[Turn] = []
        self._delivered: list[Turn] = []
        self._shell_escape = ""
        self._tasks = Tasks()
        self._task_changes: dict[str, Record] = {}

    def add(self, record: Record) -> None:
        self.steps.time = seconds(record.get("timestamp"))
        message = table(record.get("message"))
        match record.get("type"):
            case "assistant" if record.get("isApiErrorMessage"):
                self.steps.failed(f"{record.get('error')} {text_of(message.get('content'))}")
            case "assistant" if message.get("model") != "<synthetic>":
                self._answer(message.get("content"), string(record.get("uuid")))
                if message.get("stop_reason") == "max_tokens":
                    self.steps.cut_off("length limit")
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
                if name in _SPOKEN_FIELD:
                    self.steps.say("assistant", string(given.get(_SPOKEN_FIELD[name])))
                elif name in _TASK_TOOLS:
                    self._task_changes[string(block.get("id"))] = given
                self.steps.call(
                    string(block.get("id")),
                    name,
                    command=string(given.get("command")) if name in _SHELLS else "",
                    changes=[string(first(given, "file_path", "notebook_path"))] if name in _EDITORS else [],
                    writes=edit_of(given) if name in _EDITORS else checklist(tables(given.get("todos"))),
                )
            elif (kind := string(block.get("type"))) != "fallback" and not injected.is_work(kind):
                self.steps.say("assistant", unknown_block(kind, block, self._origin, in_answer=True))

    def _result(self, block: Record, record: Record) -> None:
        id, details = string(block.get("tool_use_id")), table(record.get("toolUseResult"))
        output = injected.without_tags(text_of(block.get("content")), ["system-reminder"])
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
        elif ok and id in self._task_changes and details.get("success") is not False:
            output = self._tasks.change(self._task_changes.pop(id), details)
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
            self._summary(whole, uuid)
        elif record.get("planContent") or whole.startswith(f"{_PLAN}\n#"):
            self.steps.say("attachment", string(record.get("planContent")) or whole.removeprefix(_PLAN), id=uuid)
        elif whole.startswith(("<bash-input>", "<bash-stdout>")):
            self._shell_escape = injected.inside(whole, "bash-input") or self._shell_escape
            if "<bash-stdout>" in whole:
                output = "\n".join(injected.inside(whole, tag) for tag in ("bash-stdout", "bash-stderr"))
                self.steps.event("Bash", output, command=self._shell_escape)
        elif not self.steps.starts_handoff(whole):
            if any(map(injected.is_interruption, pieces)):
                self.steps.cut_off(INTERRUPTED)
            typed = "\n\n".join(filter(None, map(_typed, pieces)))
            uploads = [block["type"] for block in tables(content) if block.get("type") in ("image", "document")]
            _withdraw(self._waiting, typed)
            self.steps.say("user", typed, id=uuid, files=uploads)

    def _summary(self, text: str, uuid: str) -> None:
        """It repeats what is above it, unless that is only the queued prompt with which a fork's log opens."""
        if all(not turn.content or any(turn is queued for queued in self._waiting) for turn in self.steps.turns):
            self.steps.say("attachment", injected.without_tags(text, ["system-reminder"]), id=uuid)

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
    typed = injected.typed(text)
    return "" if injected.is_built_in(typed) else typed


def _withdraw(queued: list[Turn], repeat: str) -> None:
    """Several queued prompts can come back as one record, a line each."""
    repeat = f"\n{repeat}\n"
    for turn in reversed(queued):
        if turn.content and f"\n{turn.content}\n" in repeat:
            repeat, turn.content = repeat.replace(f"\n{turn.content}\n", "\n", 1), ""
    queued[:] = [turn for turn in queued if turn.content]
