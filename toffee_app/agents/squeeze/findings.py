"""Sorts a report's lines into findings, each with the lines that explain it, and the rest."""

import re

from toffee_app.agents.squeeze import signals
from toffee_app.agents.squeeze.text import indent

_DIAGNOSTIC = re.compile(
    r"(?:\[(?:ERROR|WARNING)\] )?((?:[A-Za-z]:)?[^\s:]+(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\]))(?::| -)? +(\S.*)"
)
_COMPILER_CONTEXT = re.compile(
    r"In file included from |\S+: (?:In|At) (?:\w+ ){0,2}(?:function|instantiation|subst|top)"
)
_FLUSH_DETAILS = 2


class Finding:
    def __init__(self, position: int, message: str, *, place: str = "", failure: bool = False) -> None:
        self.position = position
        self.message = message
        self.place = place
        self.failure = failure
        self.details: list[str] = []


class Findings:
    def __init__(self, lines: list[str]) -> None:
        self.found: list[Finding] = []
        self.other: list[tuple[int, str]] = []
        self.passed = 0
        self._open: Finding | None = None
        self._depth = 0
        self._flush_left = 0
        self._in_traceback = False
        self._passed_depth: int | None = None
        for position, line in enumerate(lines):
            if line:
                self._read(position, line)
            else:
                self._flush_left = 0

    def _read(self, position: int, line: str) -> None:
        start = line[:500]
        if signals.PASSED.match(start) and "FAIL" not in start.replace("XFAIL", "") and not signals.TOTAL.match(start):
            self.passed += not start.lstrip().startswith(("=", "#", "?"))
            self._open, self._passed_depth = None, indent(line)
            return
        if self._continues(line):
            return
        diagnostic = _DIAGNOSTIC.match(line) if signals.PLACE.search(start) else None
        failure = signals.is_failure(line)
        if diagnostic and not signals.TIME.match(line):
            finding = Finding(position, diagnostic[2], place=diagnostic[1], failure=True)
            self._begin(finding, line, keep="error" in diagnostic[2][:20] or not _is_library_note(diagnostic))
        elif _COMPILER_CONTEXT.match(start):
            self._open = None
        elif signals.TOTAL.match(start):
            self.found.append(Finding(position, line, failure=failure))
            self._open = None
        elif signals.CHATTER.match(start) and not failure:
            return
        elif failure or signals.is_warning(line) or signals.PLACE.search(line):
            self._begin(Finding(position, line, failure=failure), line)
        elif self._open and self._flush_left and not signals.TIME.search(start[:60]):
            self._flush_left -= 1
            self._open.details.append(line)
        elif self._passed_depth is None or indent(line) <= self._passed_depth:
            self._open = self._passed_depth = None
            self.other.append((position, line))

    def _continues(self, line: str) -> bool:
        """Indented lines belong to the finding above, as do a traceback and the exception that ends it."""
        if self._open is None:
            return False
        if line.startswith("Traceback (most") and self._open.failure and not self._open.details:
            self._in_traceback = True
            return True
        deeper = indent(line) > self._depth
        if not deeper and not self._in_traceback:
            return False
        self._in_traceback = self._in_traceback and deeper
        if any(map(str.isalnum, line)):
            self._open.details.append(line)
        return True

    def _begin(self, finding: Finding, line: str, keep: bool = True) -> None:
        if keep:
            self.found.append(finding)
        self._open, self._depth, self._passed_depth = finding, indent(line), None
        self._in_traceback = line.lstrip().startswith("Traceback (most")
        is_prose = finding.failure and not finding.place and not signals.TIME.search(line[:60])
        self._flush_left = _FLUSH_DETAILS if is_prose else 0


def _is_library_note(diagnostic: re.Match[str]) -> bool:
    return bool(signals.LIBRARY.search(diagnostic[1])) and diagnostic[2].startswith(("note:", "required "))
