"""A JSON document's shape with sample values, and every entry that reports a failure, by its path."""

import json

from toffee_app.agents.output.squeeze.text import clip, within

_BUDGET = 1200
# Depth, keys an object, characters a string and entries a list: the first that fits the budget is used.
_DETAIL = (
    (6, 30, 600, 2),
    (6, 30, 200, 1),
    (6, 30, 80, 1),
    (4, 20, 80, 1),
    (3, 16, 80, 1),
    (2, 16, 80, 1),
    (1, 40, 80, 1),
)
_FAILURE_KEYS = frozenset(("error", "errors", "exception", "failure", "failures", "failuremessages", "problems"))
_STATE_KEYS = frozenset(("status", "state", "level", "severity", "outcome", "result", "conclusion", "phase", "type"))
_BAD_STATES = ("err", "fail", "fatal", "crit", "crash", "timed", "unhealthy")
_FINDING_KEYS = frozenset(("line", "location", "range", "spans"))


def json_shape(text: str) -> list[str]:
    document = json.loads(text)
    sketches = (_sketch(document, *detail) for detail in _DETAIL)
    sketch = next((sketch for sketch in sketches if len(sketch) <= _BUDGET), None)
    return [sketch or _sketch(document, 1, 12), *within(_failures(document), 20 * _BUDGET, "failures")]


def _sketch(value: object, depth: int, keys: int, width: int = 80, items: int = 1) -> str:
    if isinstance(value, dict) and value:
        shown = list(value.items())[: keys if depth else 0]
        parts = [f"{clip(key, 60)}: {_sketch(child, depth - 1, keys, width, items)}" for key, child in shown]
        return "{" + ", ".join(parts + _rest(len(value) - len(parts), "keys")) + "}"
    if isinstance(value, list) and value:
        count = items if isinstance(value[0], (dict, list)) else max(items, 5)
        parts = [_sketch(child, depth - 1, keys, width, items) for child in value[: count if depth else 0]]
        return "[" + ", ".join(parts + _rest(len(value) - len(parts), "items")) + "]"
    return json.dumps(clip(value, width) if isinstance(value, str) else value, ensure_ascii=False)


def _rest(count: int, what: str) -> list[str]:
    return [f"… {count} {what}"] if count else []


def _failures(document: object) -> list[str]:
    found = []
    pending = [("$", document)]
    while pending:
        path, value = pending.pop()
        if isinstance(value, list):
            children = [(f"{path}[{index}]", child) for index, child in enumerate(value)]
        elif isinstance(value, dict):
            children = [(f"{path}.{key}", child) for key, child in value.items()]
            if _has_failed(value):
                found.append(f"{clip(path)}: {_sketch(value, 2, 20, width=300, items=3)}")
            children += [
                (f"{path}.{key}[{index}]", {"error": entry})
                for key, child in value.items()
                if key.lower() in _FAILURE_KEYS and isinstance(child, list)
                for index, entry in enumerate(child)
                if index >= 3 or isinstance(entry, dict)  # the sketch above shows only the first plain ones
            ]
        else:
            continue
        pending += reversed(children)
    return found


def _has_failed(entry: dict[str, object]) -> bool:
    if "message" in entry and not _FINDING_KEYS.isdisjoint(entry):
        return True
    for name, value in entry.items():
        key = name.lower()
        if (key in _FAILURE_KEYS and value) or (key in ("ok", "success", "passed") and value is False):
            return True
        if key in _STATE_KEYS and isinstance(value, str) and value.lower().startswith(_BAD_STATES):
            return True
        if key in ("status", "status_code", "statuscode") and isinstance(value, int) and 400 <= value < 600:
            return True
    return False
