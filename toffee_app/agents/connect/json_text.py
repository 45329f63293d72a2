"""Adding to and removing from a JSON settings file in place, so that its layout and comments stay as they are."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Key = str | int

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\r\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SEPARATORS = re.compile(r"[\s,:]*+")
_INDENT = re.compile(r'^([ \t]++)"', re.MULTILINE)
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    start: int
    value: int
    end: int


class JsonText:
    """Raises ValueError for anything but a JSON object. Removing what was added gives back the same text."""

    def __init__(self, text: str) -> None:
        self.text = text if text.strip() else "{}\n"
        self._indent = found[1] if (found := _INDENT.search(text)) else "  "
        if not isinstance(json.loads(self._bare()), dict):
            raise ValueError("it is not a JSON object")

    def get(self, path: Sequence[Key]) -> Any:
        value = json.loads(self._bare())
        for key in path:
            if value is None:
                break
            _check_holds(value, key)
            value = value[key] if isinstance(key, int) else value.get(key)
        return value

    def add(self, path: Sequence[Key], value: object) -> None:
        """Sets a key, or with 0 for the last key adds a list's new first item, and whatever should hold it."""
        *holder, key = path
        held = self.get(holder)
        if held is None:
            self.add(holder, [value] if isinstance(key, int) else {key: value})
            return
        _check_holds(held, key)
        opening, members = self._container(holder)
        if isinstance(key, str) and key in members:
            self.replace(path, value)  # it is null or out of date
            return
        margin, member = self._laid_out(value, len(path))
        label = "" if isinstance(key, int) else f"{json.dumps(key, ensure_ascii=False)}: "
        after = (
            "," if members else "" if "\n" in self.text[opening : opening + 2] else margin.removesuffix(self._indent)
        )
        self.text = f"{self.text[: opening + 1]}{margin}{label}{member}{after}{self.text[opening + 1 :]}"

    def append(self, path: Sequence[Key], value: object) -> None:
        """Adds a last item to the list at `path`, which need not exist."""
        if not (held := self.get(path)):
            self.add([*path, 0], value)
            return
        _check_holds(held, 0)
        end = self._container(path)[1][len(held) - 1].end
        margin, member = self._laid_out(value, len(path) + 1)
        self.text = f"{self.text[:end]},{margin}{member}{self.text[end:]}"

    def replace(self, path: Sequence[Key], value: object) -> None:
        old = self._container(path[:-1])[1][path[-1]]
        self.text = self.text[: old.value] + self._laid_out(value, len(path))[1] + self.text[old.end :]

    def _laid_out(self, value: object, depth: int) -> tuple[str, str]:
        """The line break that goes before a value at this depth, and its text."""
        margin = "\n" + self._indent * depth
        return margin, json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", margin)

    def remove(self, path: Sequence[Key]) -> None:
        """Removes the value, and each object or list that is left empty."""
        *holder, key = path
        self._cut(holder, key)
        if holder and not self.get(holder):
            self.remove(holder)

    def _cut(self, holder: Sequence[Key], key: Key) -> None:
        bare, text = self._bare(), self.text
        opening, members = self._container(holder)
        member = members[key]
        start = len(text[: member.start].rstrip())
        before = len(bare[: member.start].rstrip()) - 1
        if start - 1 != before:
            start = member.start  # a line comment above it needs its line break
        after = len(bare) - len(bare[member.end :].lstrip())
        if bare[after] == ",":
            self.text = text[:start] + text[member.end : after] + text[after + 1 :]
        elif before != opening:
            self.text = text[:before] + text[before + 1 : start] + text[member.end :]
        else:
            self.text = text[:start] + text[member.end :].lstrip()

    def _bare(self) -> str:
        """With spaces in place of comments, so that positions stay the same."""
        return _STRING_OR_COMMENT.sub(lambda found: found[0] if found[0][0] == '"' else " " * len(found[0]), self.text)

    def _container(self, path: Sequence[Key]) -> tuple[int, dict[Key, _Member]]:
        bare = self._bare()
        opening = bare.index("{")
        for key in path:
            opening = _members(bare, opening)[key].value
        return opening, _members(bare, opening)


def _check_holds(value: object, key: Key) -> None:
    if not isinstance(value, list if isinstance(key, int) else dict):
        raise ValueError("a list was expected" if isinstance(key, int) else f"an object was expected to hold {key!r}")


def _members(bare: str, opening: int) -> dict[Key, _Member]:
    members: dict[Key, _Member] = {}
    end = opening + 1
    while bare[start := _next_token(bare, end)] not in "]}":
        key, after_key = _decode(bare, start) if bare[opening] == "{" else (len(members), start)
        value = _next_token(bare, after_key)
        end = _decode(bare, value)[1]
        members[key] = _Member(start, value, end)
    return members


def _next_token(bare: str, position: int) -> int:
    return separators.end() if (separators := _SEPARATORS.match(bare, position)) else position
