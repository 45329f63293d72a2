"""An item's state in words, and back. Older bundles, and programs that build items, give only the words."""

import re
from typing import Any

_ROLES = {"asked": "request", "attach again": "attachment", "suggested, then built on": "suggestion"}
_SPEAKERS = {"Me": "user", "AI": "assistant", "Pasted": "pasted", "Tool": "tool"}
_STATES: dict[str, tuple[str, object]] = {
    "pasted by me": ("speaker", "pasted"),
    "it worked": ("health", "works"),
    "reported broken": ("health", "broken"),
    "cut off in the chat": ("cut_off", True),
    "a part only": ("part", True),
    "later changes applied": ("patched", True),
}
_ALSO_READ = {"reported wrong": ("health", "broken")}
_CHANGED = re.compile(r"partly changed in turn (\d{1,9})")
_LAST_REQUEST = "last request"


# Both functions take an Item, which is not imported because its module imports this one.
def label_of(item: Any) -> str:
    states = [words for words, (field, value) in _STATES.items() if getattr(item, field) == value]
    if item.kind != "code" and "pasted by me" in states:
        states.remove("pasted by me")
    parts = [
        *(words for words, role in _ROLES.items() if role == item.role),
        item.type,
        item.name,
        item.note,
        *states,
        "" if item.changed_in is None else f"partly changed in turn {item.changed_in}",
    ]
    return ", ".join(filter(None, parts))


def fill_from_label(item: Any) -> None:
    """Leaves alone an item whose fields say anything."""
    if label_of(item) or item.speaker:
        return
    label = item.label
    for words, role in _ROLES.items():
        if f"{label},".startswith(f"{words},"):
            item.role, label = role, label[len(words) + 2 :]
    if label.startswith(_LAST_REQUEST):
        item.role = "stop"
    rest = []
    for part in label.split(", "):
        if state := _STATES.get(part) or _ALSO_READ.get(part):
            setattr(item, *state)
        elif changed := _CHANGED.fullmatch(part):
            item.changed_in = int(changed[1])
        elif item.kind == "fact" and part in _SPEAKERS:
            item.speaker = _SPEAKERS[part]
        else:
            rest.append(part)
    setattr(item, {"entity": "type", "code": "name"}.get(item.kind, "note"), ", ".join(rest))
