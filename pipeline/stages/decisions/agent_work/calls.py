"""A session's tool calls, in the form that the statements about them need."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from bundles.model import Item, Kind, Passage, Role
from bundles.text import one_line, shortened
from parsers.agents.todos import TODO_TOOLS
from pipeline.draft import Draft, once
from pipeline.text.commands import Command

_COMMAND_CHARS = 200
_MOST_FAILURES = 5
_PASSAGE_CHARS = 200
_COMMIT = re.compile(r"^\[(\S{1,100}) (?:\(root-commit\) )?([0-9a-f]{7,40})\] (.{1,200})", re.MULTILINE)
_ELSEWHERE = re.compile(r"(?:\bcd|\bgit -C) [\"']?(?:[/~$]|\.\.)")  # such as a scratch repository
_PUSHED = re.compile(r"^ ++(?:\w++\.\.\w++|\* \[new branch\]) ++\S++ -> ", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Call:
    turn: int
    name: str
    command: Command
    changed: list[str]  # from the project's folder
    ok: bool | None
    output: str

    @property
    def is_run(self) -> bool:
        """A command that does more than look around or write a file."""
        return bool(self.command.text) and not self.command.only_looks and not self.changed

    @property
    def is_short(self) -> bool:
        return len(self.command.text) <= _COMMAND_CHARS and "\n" not in self.command.text

    @property
    def is_todo(self) -> bool:
        return self.name in TODO_TOOLS and bool(self.ok) and self.output.startswith("- [")

    @property
    def quoted(self) -> str:
        return quoted(self.command.text)

    @property
    def commit(self) -> str:
        is_here = "commit" in self.command.text and not _ELSEWHERE.search(self.command.text)
        found = _COMMIT.search(self.output) if is_here else None
        pushed = " and pushed" if found and _PUSHED.search(self.output) else ""
        return f"Committed {found[2]} on {found[1]}{pushed}: {found[3]}" if found else ""


def quoted(command: str) -> str:
    text, half = one_line(command), _COMMAND_CHARS // 2
    return f"`{text}`" if len(text) <= _COMMAND_CHARS else f"`{shortened(text, half)} {text[-half:]}`"


@once
def calls(draft: Draft) -> list[Call]:
    directory = draft.conversation.directory
    root = PurePosixPath(directory.replace("\\", "/"))

    def relative(name: str) -> str:
        path = PurePosixPath(name.replace("\\", "/"))
        return str(path.relative_to(root)) if root.parts and path.is_relative_to(root) else name

    return [
        Call(
            turn.index,
            tool.name,
            Command.of(tool.command, directory),
            [relative(name) for name in tool.changed if tool.ok is not False],
            tool.ok,
            turn.content,
        )
        for turn in draft.packed_turns
        if (tool := turn.tool)
    ]


@once
def runs_by_command(draft: Draft) -> list[list[Call]]:
    """Each command's runs that came to an end. The command run last comes last."""
    runs: dict[str, list[Call]] = {}
    for call in calls(draft):
        if call.is_run and call.ok is not None:
            runs[call.command.text] = earlier = runs.pop(call.command.text, [])
            earlier.append(call)
    return list(runs.values())


@once
def failures(draft: Draft) -> list[Call]:
    """The latest of the commands whose last run failed. An earlier request's long script counts only if last."""
    worked = {text: call.turn for call in calls(draft) if call.ok for text in call.command.proven}
    ended = (runs[-1] for runs in runs_by_command(draft))
    failed = [call for call in ended if call.ok is False and worked.get(call.command.text, -1) < call.turn]
    earlier = [call for call in failed[:-1] if call.is_short or call.turn > last_prompt(draft)]
    return [*earlier, *failed[-1:]][-_MOST_FAILURES:]


@once
def last_prompt(draft: Draft) -> int:
    """The turn of the last message that the agent acted on, or -1."""
    end = calls(draft)[-1].turn if calls(draft) else 0
    return max((turn.index for turn in draft.packed_turns if turn.role == "user" and turn.index < end), default=-1)


def state(draft: Draft, kind: Kind, text: str, cited: list[Call], worth: float, role: Role = "") -> Item:
    once_each = {call.turn: call for call in cited}
    passages = [Passage(turn, 0, min(_PASSAGE_CHARS, len(call.output))) for turn, call in sorted(once_each.items())]
    return draft.add(kind, text, turns=sorted(once_each), passages=passages, origin="tool", score=worth, role=role)
