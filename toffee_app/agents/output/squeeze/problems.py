"""Sorts a report's lines into problems, each with the lines that explain it, and the rest."""

import re

from toffee_app.agents.output.squeeze import signals
from toffee_app.agents.output.squeeze.text import indent

_DIAGNOSTIC = (
    r"(?:\[(?:ERROR|WARNING)\] )?((?:[A-Za-z]:)?[^\s:]+(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\]))(?::| -)? +(\S.*)"
)
_COMPILER_CUES = (": In function", ": In member", ": In instantiation", ": In substitution", ": At top level")
# Cargo and pip indent these, but they explain nothing above them.
_PROGRESS = ("Compiling ", "Checking ", "Downloading ", "Downloaded ", "Using cached ")
_FLUSH_DETAILS = 2
_NOTES_A_PLACE = 4
_LEAD_LINES = 6


class Problem:
    def __init__(self, position: int, message: str, *, place: str = "", failure: bool = False) -> None:
        self.position = position
        self.message = message
        self.place = place
        self.failure = failure
        self.details: list[str] = []


class Problems:
    def __init__(self, lines: list[str]) -> None:
        self.found: list[Problem] = []
        self.other: list[tuple[int, str]] = []
        self.passed = 0
        self._open: Problem | None = None
        self._depth = 0
        self._ordinary: set[str] = set()
        self._notes: dict[str, int] = {}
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
        is_familiar = not self._open and self._passed_depth is None and signals.shape(line) in self._ordinary
        if is_familiar and not signals.is_failure(line):  # one shape can hold status 200 or 500
            self.other.append((position, line))
            return
        if _has_passed(start):
            self.passed += not start.lstrip().startswith(("=", "#", "?"))
            self._open, self._passed_depth = None, indent(line)
            return
        if _is_compiler_context(start) or self._continues(line):
            return
        diagnostic = re.match(_DIAGNOSTIC, line) if signals.PLACE.search(start) or start.startswith("/") else None
        failure = signals.is_failure(line)
        if diagnostic and not signals.TIME.match(line):
            problem = Problem(position, diagnostic[2], place=diagnostic[1], failure=True)
            self._begin(problem, line, keep=not self._is_surplus_note(problem))
        elif signals.TOTAL.match(start):
            self.found.append(Problem(position, line, failure=failure))
            self._open = None
        elif signals.CHATTER.match(start) and not failure:
            return
        elif failure or signals.is_warning(line) or signals.PLACE.search(line):
            self._begin(self._with_lead(position, line) or Problem(position, line, failure=failure), line)
        elif self._open and self._flush_left and not signals.TIME.search(start[:60]):
            self._flush_left -= 1
            self._open.details.append(line)
        elif self._passed_depth is None or indent(line) <= self._passed_depth:
            self._open = self._passed_depth = None
            self.other.append((position, line))
            self._ordinary.add(signals.shape(line))

    def _with_lead(self, position: int, line: str) -> Problem | None:
        """A place on a line of its own belongs to the message above it, whatever that says."""
        words = line[:500].split()
        if not 0 < len(words) < 3 or not signals.PLACE.search(words[-1]) or signals.is_failure(line):
            return None
        for back, (earlier, lead) in enumerate(reversed(self.other[-_LEAD_LINES:]), 1):
            if earlier != position - back:
                break
            if indent(lead) < indent(line) or not indent(line):
                del self.other[-back]
                return Problem(earlier, lead, place=words[-1].rstrip(":"), failure=True)
        return None

    def _continues(self, line: str) -> bool:
        """Indented lines belong to the problem above, as do a traceback and the exception that ends it."""
        if self._open is None:
            return False
        if line.startswith("Traceback (most") and self._open.failure and not self._open.details:
            self._in_traceback = True
            return True
        if not self._in_traceback and (line.lstrip().startswith(_PROGRESS) or signals.TOTAL.match(line[:500])):
            self._open = None
            return False
        deeper = indent(line) > self._depth
        is_difference = self._open.failure and line.lstrip().startswith(("+ ", "- ", "@@ "))
        if not (deeper or is_difference or self._in_traceback):
            return False
        self._in_traceback = self._in_traceback and deeper
        if any(map(str.isalnum, line)):
            self._open.details.append(line)
        return True

    def _begin(self, problem: Problem, line: str, keep: bool = True) -> None:
        if keep:
            self.found.append(problem)
        self._open, self._depth, self._passed_depth = problem, indent(line), None
        self._in_traceback = line.lstrip().startswith("Traceback (most")
        is_prose = problem.failure and not problem.place and not signals.TIME.search(line[:60])
        self._flush_left = _FLUSH_DETAILS if is_prose else 0

    def _is_surplus_note(self, problem: Problem) -> bool:
        """C++ compilers explain every overload that they tried, and mostly inside the standard library."""
        if not problem.message.startswith(("note:", "required ")):
            return False
        self._notes[problem.place] = self._notes.get(problem.place, 0) + 1
        return self._notes[problem.place] > _NOTES_A_PLACE or signals.in_library(problem.place)


def _has_passed(line: str) -> bool:
    if not signals.PASSED.match(line) or signals.TOTAL.match(line):
        return False
    return "FAIL" not in line.replace("XFAIL", "") and " ERROR" not in line


def _is_compiler_context(line: str) -> bool:
    if line.lstrip().startswith(("In file included from ", "from ")):
        return line.endswith((":", ",")) and line[-2].isdigit()
    return ": " in line and any(cue in line for cue in _COMPILER_CUES) and line.endswith(":")
