"""Removes what surrounds a problem: quoted source, carets, and stack frames inside other people's code.

Problems that a tool spreads over several lines come out as `place: message`, with any explanation indented below.
"""

import re

from toffee_app.agents.output.squeeze.signals import PLACE, in_library, is_failure
from toffee_app.agents.output.squeeze.text import indent

# Each is compiled only once a cheaper test has shown that a line may match.
_ARROW = r"(?:-->|└─|┌─) (?:\([^)]*\) )?(\S+?:\d+(?::\d+)?)"
_SEVERITY = r"\b(?:error|warning)(?:\[\w+\])?: "
_LABEL = r"[\s|^~_/-]*([a-z`].* .*)"
_STYLISH = r"(\d+:\d+)\s+((?:error|warning)\s.*)"
_LINT_CODE = r"[A-Z]+\d+ "
_RUST_RUNTIME = r"\d+: <?(?:core|std|alloc|test|__rust\w*)::"


def trim_frames(lines: list[str]) -> list[str]:
    return _without_library_frames(_one_line_problems(lines))


def _one_line_problems(lines: list[str]) -> list[str]:
    kept: list[str] = []
    heading = ""
    in_snippet = explains = False
    for line in lines:
        text = line.lstrip()
        in_snippet = in_snippet and line.startswith((" ", "help:", "note:", "...", *"0123456789"))
        if in_snippet:
            if explains and (explanation := _explanation(text)):
                kept.append(f"  {explanation}")
        elif kept and text.startswith(("-->", "└─", "┌─")) and (arrow := re.match(_ARROW, text[:500])):
            message = _join_place(kept, arrow[1])
            in_snippet, explains = not text.startswith("└─"), not re.match(_LINT_CODE, message)
        elif text.startswith(("│", "┃")):  # a box round a message, or the margin of a snippet
            if inside := line.replace(text[0], " ").rstrip(" ^~"):
                kept.append(inside)
        elif _is_quoted_source(line):
            continue
        elif text and not text.strip("^~ "):
            if len(kept) > 1 and _is_diagnostic(kept[-2]) and not _is_diagnostic(kept[-1]):
                kept.pop()  # the source line that the carets point at
        elif text[:1].isdigit() and indent(line) and heading and (stylish := re.match(_STYLISH, text)):
            if kept[-1] == heading:
                kept.pop()
            kept.append(f"{heading}:{stylish[1]}: {' '.join(stylish[2].split())}")
        else:
            heading = line if text and text == line else heading
            kept.append(line)
    return kept


def _join_place(kept: list[str], place: str) -> str:
    """The message stands just above the arrow, or a few lines above it when the snippet comes first."""
    recent = range(len(kept) - 1, max(len(kept) - 8, -1), -1)
    start = next((index for index in recent if not kept[index] or re.search(_SEVERITY, kept[index])), -1)
    start = start if start >= 0 and kept[start] else len(kept) - 1
    message = kept[start].lstrip(". ")
    kept[start:] = [f"{place}: {message}", *(f"  {rest.strip()}" for rest in kept[start + 1 :])]
    return message


def _is_diagnostic(line: str) -> bool:
    return bool(PLACE.search(line) and re.search(_SEVERITY, line))


def _is_quoted_source(line: str) -> bool:
    """`12 | code`, or the carets under it. Table rows and exception groups have bars too."""
    margin, bar, rest = line.replace("│", "|").partition("|")
    if not bar or not margin:
        return False
    if margin.strip().isdigit():
        return " | " not in rest or not is_failure(rest)
    return margin.isspace() and not is_failure(rest) and not PLACE.search(rest)


def _explanation(text: str) -> str:
    text = text.removeprefix("= ")
    if text.startswith("|"):
        label = re.match(_LABEL, text[:500])
        return " ".join(label[1].split()) if label else ""
    is_advice = text.startswith(("help:", "note:", "-->")) and "#[" not in text and "further information" not in text
    return text if is_advice else ""


def _without_library_frames(lines: list[str]) -> list[str]:
    kept: list[str] = []
    seen: set[str] = set()
    skip_source = False
    for index, line in enumerate(lines):
        text = line.lstrip(" \t|")
        is_python = text.startswith('File "')
        if text == line and not is_python:
            seen.clear()
            skip_source = False
            kept.append(line)
        elif is_python or text.startswith(("at ", "from ")):
            # Python's last frame is where it was raised, which is worth knowing even inside a library.
            is_last = is_python and not any('File "' in later for later in lines[index + 1 : index + 3])
            dropped = (text in seen or in_library(text)) and not is_last
            seen.add(text)
            skip_source = dropped and is_python
            if not dropped:
                kept.append(line)
        elif skip_source:
            skip_source = False
        elif " (node:" not in line and not ("::" in text and re.match(_RUST_RUNTIME, text)):
            kept.append(line)
    return kept
