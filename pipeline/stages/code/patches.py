"""Apply a later snippet to the whole that it changes, where there is no doubt how."""

import re

from pipeline.stages.code.works import Work

_DEFINITION = re.compile(r"(?:export |default |async |pub )*(?:def|function|func|fn) +(\w+)")
_CONTINUES = (" ", "\t", "}", ")", "]")


def patched(whole: Work, snippet: Work) -> str | None:
    """Certain only when the snippet is nothing but complete top-level functions that the whole defines once each."""
    if snippet.elided or snippet.cut_off:
        return None
    parts = _top_level(whole.text)
    names = [name for name, _ in parts]
    for name, text in _top_level(snippet.text):
        if not name or names.count(name) != 1 or text.count("{") != text.count("}"):
            return None
        position = names.index(name)
        old = parts[position][1]
        parts[position] = (name, text.rstrip() + old[len(old.rstrip()) :])
    return "".join(text for _, text in parts)


def _top_level(code: str) -> list[tuple[str, str]]:
    """Each unindented statement with its body, and the function's name if it is one."""
    parts: list[tuple[str, list[str]]] = []
    for line in code.splitlines(keepends=True):
        if parts and (line.startswith(_CONTINUES) or not line.strip()):
            parts[-1][1].append(line)
        else:
            definition = _DEFINITION.match(line)
            parts.append((definition[1] if definition else "", [line]))
    return [(name, "".join(lines)) for name, lines in parts]
