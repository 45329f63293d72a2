"""The line of a program's output that says what went wrong."""

import re

from bundles.text import shortened

ERROR = re.compile(r"error|exception|fatal|failed|denied|refused|not found|cannot|panic|timed? ?out", re.IGNORECASE)
_NAMED_ERROR = re.compile(r"\w(?:Error|Exception)\b:|^\W*(?:error|fatal)\b[^:]{0,12}:", re.IGNORECASE)
_LINES_READ = 400  # at each end


def error_line(output: str) -> str:
    lines = output.split("\n")
    lines = [line.strip()[:400] for line in lines[:_LINES_READ] + lines[_LINES_READ:][-_LINES_READ:]]
    lines = [line for line in lines if ERROR.search(line) and not line.startswith(("at ", "File ", "raise "))]
    named = [line for line in lines if _NAMED_ERROR.search(line)]
    # Python ends with the cause; most other tools open with it.
    best = named[-1 if "Traceback" in output else 0] if named else next(iter(lines), "")
    return shortened(" ".join(best.split()), 200)
