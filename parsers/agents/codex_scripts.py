"""What can be read, without running it, from the JavaScript through which Codex's newer models call their tools."""

import json
import re

from parsers.values import Record

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_FIELD = re.compile(rf"""\b(cmd|step|status)["']?\s*+:\s*+({_STRING})""")


def commands_in(script: str) -> list[str]:
    return [value for key, value in _fields(script) if key == "cmd"]


def plan_in(script: str) -> list[Record]:
    """The entries of its last call to `update_plan`."""
    _, found, rest = script.rpartition("tools.update_plan(")
    fields = _fields(rest) if found else []
    steps, states = ([value for key, value in fields if key == name] for name in ("step", "status"))
    return [{"step": step, "status": state} for step, state in zip(steps, states, strict=False)]


def _fields(script: str) -> list[tuple[str, str]]:
    return [(key, _value(literal)) for key, literal in _FIELD.findall(script)]


def _value(literal: str) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return re.sub(r"""\\(['"`\\])""", r"\1", literal[1:-1])
