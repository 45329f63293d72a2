"""What a coding agent's tool calls establish: the files changed, and the commands that worked or failed."""

import re
from pathlib import PurePosixPath

from bundles.model import Kind, Passage
from bundles.text import shortened
from parsers.model import Turn
from pipeline.draft import Draft
from pipeline.text.errors import error_line

_LOOKS_ONLY = re.compile(
    r"(?:ls|cat|sed|head|tail|grep|rg|find|echo|pwd|wc|tree|which|nl|sleep|ps|printf|rm|mkdir|mv|cp|kill|pkill|test|apply_patch"
    r"|git (?:status|diff|log|show|branch|add|rev-parse|ls-files|check-ignore))\b"
)
_PREAMBLE = re.compile(r"^(?:cd \S+ ?(?:&&|;) ?)+")
_COMMAND_CHARS = 160
_MOST_COMMANDS = 8
_FILES_PER_ITEM = 8


def _calls(draft: Draft) -> list[Turn]:
    return [turn for turn in draft.packed_turns if turn.tool]


def _last_runs(draft: Draft, ok: bool) -> list[tuple[str, list[Turn]]]:
    """The commands whose last run ended that way: the most used first, then the latest."""
    runs: dict[str, list[Turn]] = {}
    for turn in _calls(draft):
        if turn.tool and turn.tool.ok is not None:
            command = _PREAMBLE.sub("", turn.tool.command.strip()).removesuffix(" 2>&1")
            # A pipeline's exit code is only its last program's.
            is_single = 0 < len(command) <= _COMMAND_CHARS and "\n" not in command and "|" not in command
            if is_single and not _LOOKS_ONLY.match(command):
                runs.setdefault(command, []).append(turn)
    ended = [(command, turns) for command, turns in runs.items() if turns[-1].tool and turns[-1].tool.ok is ok]
    return sorted(ended, key=lambda run: (-len(run[1]), -run[1][-1].index))[:_MOST_COMMANDS]


def _add(draft: Draft, kind: Kind, text: str, turns: list[int], worth: float) -> None:
    passages = [Passage(turn, 0, min(200, len(draft.conversation.turns[turn].content))) for turn in turns]
    draft.add(kind, text, turns=turns, passages=passages, origin="tool", score=worth)


def add_failed_commands(draft: Draft) -> None:
    for command, turns in _last_runs(draft, ok=False):
        last = turns[-1]
        error = error_line(last.content)
        _add(draft, "dead_end", f"TRIED: `{command}`, RESULT: {shortened(error, 140) or 'failed'}", [last.index], 0.6)


def add_tool_facts(draft: Draft) -> None:
    for command, turns in _last_runs(draft, ok=True):
        _add(draft, "fact", f"Worked: `{command}`", [turns[-1].index], 0.3 + 0.1 * min(len(turns), 4))
    root = PurePosixPath(draft.conversation.directory.replace("\\", "/"))
    changed: dict[str, int] = {}
    for turn in _calls(draft):
        for name in turn.tool.changed if turn.tool and turn.tool.ok is not False else ():
            path = PurePosixPath(name.replace("\\", "/"))
            changed[str(path.relative_to(root)) if root.parts and path.is_relative_to(root) else name] = turn.index
    latest_first = sorted(changed, key=changed.__getitem__, reverse=True)
    for age, start in enumerate(range(0, len(latest_first), _FILES_PER_ITEM), 1):
        group = latest_first[start : start + _FILES_PER_ITEM][::-1]
        _add(draft, "fact", f"Files changed: {', '.join(group)}", sorted({changed[name] for name in group}), 1.5 / age)


def add_answered_questions(draft: Draft) -> None:
    """An agent can ask through a tool, whose result is the question and then the person's answer."""
    for turn in _calls(draft):
        if turn.tool and turn.tool.name == "ask_user" and "\n" in turn.content.strip():
            _add(draft, "decision", " → ".join(turn.content.strip().split("\n")), [turn.index], 0)
