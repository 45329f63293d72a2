"""Removes what surrounds a finding: quoted source, carets, and stack frames inside other people's code.

Findings that a tool spreads over several lines come out as `place: message`, with any explanation indented below.
"""

import re

from toffee_app.agents.squeeze.signals import LIBRARY, PLACE
from toffee_app.agents.squeeze.text import indent

_ARROW = re.compile(r"\s*(?:-->|└─|┌─) (?:\([^)]*\) )?(\S+?:\d+(?::\d+)?)")
_SEVERITY = re.compile(r"\b(?:error|warning)(?:\[\w+\])?: ")
_GUTTER = re.compile(r"\s*(?:\d+\s*)?[|│](?:\s|$)")
_LABEL = re.compile(r"[\s|^~_/-]*([a-z`].* .*)")
_CARETS = re.compile(r"\s*[~^][~^ ]*$")
_STYLISH = re.compile(r"\s+(\d+:\d+)\s+((?:error|warning)\s.*)")
_LINT_CODE = re.compile(r"[A-Z]+\d+ ")


def trim_frames(lines: list[str]) -> list[str]:
    return _without_library_frames(_one_line_findings(lines))


def _one_line_findings(lines: list[str]) -> list[str]:
    kept: list[str] = []
    heading = ""
    in_snippet = explains = False
    for line in lines:
        in_snippet = in_snippet and bool(line)
        if (arrow := _ARROW.match(line[:500])) and kept and not in_snippet:
            # The message stands just above the arrow, or a few lines above it when the snippet comes first.
            recent = range(len(kept) - 1, max(len(kept) - 8, -1), -1)
            start = next((i for i in recent if not kept[i] or _SEVERITY.search(kept[i])), len(kept) - 1)
            start = start if kept[start] else len(kept) - 1
            message = kept[start].lstrip(". ")
            kept[start:] = [f"{arrow[1]}: {message}", *(f"  {rest.strip()}" for rest in kept[start + 1 :])]
            in_snippet, explains = "└─" not in line, not _LINT_CODE.match(message)
        elif in_snippet and not _SEVERITY.match(line):
            if explains and (explanation := _explanation(line)):
                kept.append(f"  {explanation}")
        elif _GUTTER.match(line[:200]) and ("│" in line[:12] or _is_quoted_source(line)):
            continue
        elif _CARETS.match(line[:500]):
            if len(kept) > 1 and _SEVERITY.search(kept[-2]) and PLACE.search(kept[-2]):
                kept.pop()
        elif heading and (stylish := _STYLISH.match(line)):
            if kept[-1] == heading:
                kept.pop()
            kept.append(f"{heading}:{stylish[1]}: {' '.join(stylish[2].split())}")
        else:
            in_snippet = False
            heading = line if line and not indent(line) else heading
            kept.append(line)
    return kept


def _is_quoted_source(line: str) -> bool:
    """A table's row or a container's log has a bar too, but only a snippet is indented or numbered before it."""
    return not line.startswith("|") and "Error" not in line and not PLACE.search(line)


def _explanation(line: str) -> str:
    text = line.strip().removeprefix("= ")
    if text.startswith("|"):
        label = _LABEL.match(text[:500])
        return label[1] if label else ""
    is_advice = text.startswith(("help:", "note:", "-->")) and "#[" not in text and "further information" not in text
    return text if is_advice else ""


def _without_library_frames(lines: list[str]) -> list[str]:
    kept: list[str] = []
    seen: set[str] = set()
    skip_source = False
    for index, line in enumerate(lines):
        text = line.lstrip(" \t|")
        is_python = text.startswith('File "')
        if is_python or (indent(line) and text.startswith(("at ", "from "))):
            # Python's last frame is where it was raised, which is worth knowing even inside a library.
            is_last = is_python and not any('File "' in later for later in lines[index + 1 : index + 3])
            dropped = (text in seen or bool(LIBRARY.search(text))) and not is_last
            seen.add(text)
            skip_source = dropped and is_python
            if not dropped:
                kept.append(line)
        elif skip_source and indent(line):
            skip_source = False
        elif not (indent(line) and " (node:" in line):
            if not indent(line):
                seen.clear()
            skip_source = False
            kept.append(line)
    return kept
