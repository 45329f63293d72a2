"""Toffee's entries among an agent's hooks.

Codex trusts a hook by its position, and silently skips one that has moved. So Toffee's entries go last, are updated
where they stand, and shift the person's own only when they are taken out.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from parsers.values import string, table
from toffee_app.agents.connect.agents import Hook
from toffee_app.agents.connect.json_text import JsonText, Key
from toffee_app.system.agent_folders import codex_folder

_OUR_COMMAND = re.compile(r"""\btoffee(?:\.exe|_app(?:\.entry import main; main\(\))?)?['"]? '?hook\b""")


class Place(NamedTuple):
    event: str
    group: int
    position: int

    @property
    def path(self) -> list[Key]:
        return ["hooks", self.event, self.group, "hooks", self.position]


def with_hooks(wanted: dict[Hook, str], is_trusted: Callable[[Place], bool], text: str) -> str:
    """The settings with exactly these hooks of Toffee's, each with its command."""
    settings = JsonText(text)
    missing = {hook.event: hook for hook in wanted}
    last_own = {place.event: place for place in _places(settings, ours=False)}
    for place in reversed(list(_places(settings, ours=True))):
        group, own = place.path[:3], last_own.get(place.event)
        alone = len(settings.get(place.path[:4])) == 1
        # The first release put its entries first, which cost the person's their trust.
        in_the_way = alone and place.group == 0 and own is not None and not is_trusted(own)
        if place.event not in missing or in_the_way:
            settings.remove(group if alone else place.path)
            continue
        hook = missing.pop(place.event)
        path, value = (group, _group(hook, wanted[hook])) if alone else (place.path, _handler(hook, wanted[hook]))
        if settings.get(path) != value:
            settings.replace(path, value)
    for event, hook in missing.items():
        settings.append(["hooks", event], _group(hook, wanted[hook]))
    return settings.text if settings.text != JsonText(text).text else text


def codex_trust(hooks_file: Path) -> Callable[[Place], bool]:
    """Whether Codex has a record of trust for a place in that file."""
    states = {}
    with suppress(OSError, ValueError):  # then Codex trusts nothing either
        config = tomllib.loads((codex_folder() / "config.toml").read_text(encoding="utf-8-sig"))
        states = table(table(config.get("hooks")).get("state"))

    def is_trusted(place: Place) -> bool:
        event = re.sub(r"\B(?=[A-Z])", "_", place.event).lower()
        return any(
            "trusted_hash" in table(states.get(f"{file}:{event}:{place.group}:{place.position}"))
            for file in (hooks_file, hooks_file.resolve())
        )

    return is_trusted


def shifted_events(before: str, after: str) -> list[str]:
    """The events at which one of the person's own hooks changes its position."""
    old, new = (set(_places(JsonText(text.removeprefix("\ufeff")), ours=False)) for text in (before, after))
    return sorted({place.event for place in old - new})


def _group(hook: Hook, command: str) -> dict[str, object]:
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [_handler(hook, command)]}


def _handler(hook: Hook, command: str) -> dict[str, object]:
    return {"type": "command", "command": command, "timeout": hook.timeout}


def _places(settings: JsonText, *, ours: bool) -> Iterator[Place]:
    for event, groups in table(settings.get(["hooks"])).items():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = table(group).get("hooks")
            for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if bool(_OUR_COMMAND.search(string(table(handler).get("command")))) == ours:
                    yield Place(event, number, position)
