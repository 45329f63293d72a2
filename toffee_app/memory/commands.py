"""The commands of an agent's session that were seen to work, and are worth running again."""

import re

from bundles.model import Item
from parsers.model import Conversation, Turn

_NOTE = "command that works"
_MOST_COMMANDS = 6
_MOST_CHARS = 120
_CHANGE_FOLDER = re.compile(r"""cd ["']?([^"'&;]+?)["']? ?&& ?""")
# After these, the exit status is not the command's own.
_MASKED = re.compile(r"[|;\n]|&$")
_PASSING = re.compile(
    r"(?:^|&& ?)(?:sudo )?(?:ls|cat|sed|awk|head|tail|grep|rg|find|echo|pwd|wc|tree|which|nl|sleep|ps|printf|test"
    r"|stat|diff|git|gh|rm|mv|cp|mkdir|touch|chmod|kill|date|true|apply_patch)(?: |$)|^\S+ (?:show|view|list|status)\b"
    r"|/tmp/|--help|--version|\[REDACTED"
)
_ROUTINE = re.compile(r"\b(?:\w*tests?|build|compile|\w*lint|check|fmt|format|mypy|tsc|make|deploy)\b|\bmigrate\b")


def working_commands(conversation: Conversation) -> list[Item]:
    """`conversation` is redacted."""
    runs: dict[str, list[Turn]] = {}
    for turn in conversation.turns:
        if turn.tool and turn.tool.ok is not None and len(turn.tool.command) <= 4 * _MOST_CHARS:
            runs.setdefault(_plain(turn.tool.command, conversation.directory), []).append(turn)
    kept = [
        command
        for command, turns in runs.items()
        if turns[-1].tool and turns[-1].tool.ok and _is_reusable(command, len(turns))
    ]
    # "pytest tests/test_a.py" adds nothing to "pytest".
    kept = [command for command in kept if not any(_narrows(command, other) for other in kept)]
    return [
        Item(
            kind="fact",
            text=f"`{command}`",
            label=_NOTE,
            note=_NOTE,
            origin="tool",
            source=conversation.id,
            turns=[runs[command][-1].index],
        )
        for command in sorted(kept, key=lambda command: -len(runs[command]))[:_MOST_COMMANDS]
    ]


def _plain(command: str, directory: str) -> str:
    command = command.replace(" 2>&1", "").strip()
    if directory and (moved := _CHANGE_FOLDER.match(command)) and moved[1].rstrip("/") == directory.rstrip("/"):
        return command[moved.end() :]
    return command


def _is_reusable(command: str, runs: int) -> bool:
    if not 0 < len(command) <= _MOST_CHARS or _MASKED.search(command) or _PASSING.search(command):
        return False
    # A word in a title or a message does not make a command a routine one.
    return runs > 1 or bool(_ROUTINE.search(re.split(r"[\"']", command)[0]))


def _narrows(command: str, other: str) -> bool:
    rest = command[len(other) :]
    return command.startswith(f"{other} ") and any(mark in rest for mark in ("/", " -- ", " -k ", " && "))
