"""The lines of a program's output that say what went wrong, or how it ended."""

import re

from bundles.text import one_line, shortened

_ERROR = re.compile(r"error|exception|fatal|failed|denied|refused|not found|cannot|panic|timed? ?out", re.IGNORECASE)
LINE_BREAK = " ⏎ "  # where a statement quotes several lines

_NAMED_ERROR = re.compile(r"\w(?:Error|Exception)\b[:)]|^\W*+(?i:error|fatal|panic)\b[^:]{0,12}:|panicked at ")
_FAILED_TEST = re.compile(r"E |\W*+FAIL(?:ED|:) |Assertion .{0,40}failed|not ok ")
_LOCATED = re.compile(r"\.[a-z]{1,5}[:(]\d{1,7}\b")
_PLACE_ALONE = re.compile(r"(?:--> )?\S+\d(?: |$)")  # which follows its message
_EXPLAINS = re.compile(r"(?:left|right|code|expected|received|actual|got|want)\b[^:]{0,10}:", re.IGNORECASE)
# Frames, and what an agent or a task runner adds to any failure.
_SAYS_NOTHING = re.compile(
    r"""at |File "|raise |Traceback |Exit [Cc]ode:? -?\d++$|(?:\[\S++\] )?(?:\$ |ERROR task failed)|make\S*: \*\*\*"""
    r"|\(\w++ completed with no output\)|\(empty\)$"
    r"|, stderr:$|\[(?:exit -?\d++; )?all \d++ lines: |\[… [\d,]++ characters|Shell cwd was reset|</?[a-z_-]++>$|\W*+$"
)
_TALLY = re.compile(r"\b\d++ (?:passed|passing|failed|failing|failures?|tests?|examples?|issues?|errors?|problems?)\b")
_LINES_READ = 400  # at each end
_MOST_LINES = 4
_REASON_CHARS = 420
_LINE_CHARS = 180


def failure_reason(output: str) -> str:
    """A short output whole, or else the few lines that name the error and its place. Empty if it says nothing."""
    lines = _telling_lines(output)
    if sum(map(len, lines)) <= _REASON_CHARS // 2:
        return LINE_BREAK.join(lines)
    named = [n for n, line in enumerate(lines) if _NAMED_ERROR.search(line)]
    named = named or [n for n, line in enumerate(lines) if _FAILED_TEST.match(line)]
    located = [n for n, line in enumerate(lines) if _LOCATED.search(line) and "warning" not in line]
    # Python ends with the cause; most other tools open with it.
    best = named[-2:] if "Traceback (" in output else named[:2]
    best += located[:2] if not named else [n for n in located if n > best[0]][:1]
    best = best or [n for n, line in enumerate(lines) if _ERROR.search(line) and not _TALLY.search(line)][:2]
    chosen = {*best, *(n + 1 for n in best if lines[n].endswith(":"))}
    chosen |= {n - 1 for n in best if n and not named and _PLACE_ALONE.match(lines[n])}
    chosen |= {n for n in range(min(best, default=0), len(lines)) if _EXPLAINS.match(lines[n])}
    shown = [lines[n] for n in sorted(chosen) if n < len(lines)][:_MOST_LINES] or lines[-_MOST_LINES:]
    return shortened(LINE_BREAK.join(shortened(line, _LINE_CHARS) for line in shown), _REASON_CHARS)


def tally(output: str) -> str:
    """The closing count of a test run or a linter, such as "2 failed, 9 passed in 0.2s"."""
    found = next((line for line in reversed(_telling_lines(output)[-8:]) if _TALLY.search(line)), "")
    return shortened(found.strip("= "), _LINE_CHARS // 2)


def gist(output: str) -> str:
    """Its closing count, or else its first and last lines."""
    lines = [shortened(line, _LINE_CHARS * 2 // 3) for line in _telling_lines(output)]
    return tally(output) or (f"{lines[0]} … {lines[-1]}" if len(lines) > 2 else LINE_BREAK.join(lines))


def _telling_lines(output: str) -> list[str]:
    lines = output.split("\n")
    read = (one_line(line[:400]).lstrip("┃│ ") for line in lines[:_LINES_READ] + lines[_LINES_READ:][-_LINES_READ:])
    return list(dict.fromkeys(line for line in read if not _SAYS_NOTHING.match(line)))
