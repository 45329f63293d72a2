"""Source code and documents as their definitions and headings, numbered for `toffee recall ID --lines`."""

import re

from toffee_app.agents.output.squeeze.text import clip, indent, within

_LINE_NUMBER = re.compile(r" {0,8}\d+(?:→|\t|: )")
_LANDMARK = re.compile(
    r"\s*(?:(?:export|default|pub|public|private|protected|static|async|final|abstract) ){0,4}"
    r"(?:defp?|defmodule|class|func|function|fn|impl|struct|enum|trait|interface|type|module|describe|test) [\w(\"]"
    r"|#{1,3} [\w`*]|[A-Za-z_][\w:<>*& ]* \**[\w:]+\([^;]*\) ?\{$"
)
_COMPLAINT = re.compile(
    r"[\w./-]+: .*(?:No such file|Permission denied|not found|Is a directory)|(?i:error|fatal)[: ]"
    r"|[\w.]*(?:Error|Exception): |(?:\S.*)?\b(?:FAIL|FAILED|FATAL)\b"
)
_PARAMETERS = re.compile(r"(?<=\w)\(.*")
_BUDGET = 500


def outline(lines: list[str]) -> list[str]:
    """Empty if the text has too few landmarks to be outlined."""
    bare = [line[number.end() :] if (number := _LINE_NUMBER.match(line)) else line for line in lines]
    landmarks = [(number, line) for number, line in enumerate(bare, 1) if _LANDMARK.match(line[:200])]
    if len(landmarks) < 2:
        return []
    budget = max(_BUDGET, sum(map(len, lines)) // 10)
    if sum(len(line) for _, line in landmarks) > 2 * budget:
        outermost = min(indent(line) for _, line in landmarks)
        landmarks = [(n, line) for n, line in landmarks if indent(line) <= outermost + 4 and not line.startswith("###")]
    rows = [f"{number}: {clip(_PARAMETERS.sub('', line[:200]).strip(), 80)}" for number, line in landmarks]
    complaints = [clip(line, 300) for line in lines if _COMPLAINT.match(line[:300])]
    return ["Outline, by output line:", *within(rows, min(budget, 6000), "entries"), *within(complaints, 6000)]
