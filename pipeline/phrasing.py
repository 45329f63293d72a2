"""Excerpts that read on their own. Words are dropped or joined, never changed."""

import re
from collections.abc import Iterable

from pipeline.draft import Draft, Unit

_ERROR_LINE = re.compile(
    r"error|exception|fatal|failed|denied|refused|not found|cannot|panic|timed? ?out", re.IGNORECASE
)
_NAMED_ERROR = re.compile(r"\w(?:Error|Exception)\b:|^\W*(?:error|fatal)\b[^:]{0,12}:", re.IGNORECASE)
_LOG_LINES_READ = 400


def without_filler(draft: Draft, text: str) -> str:
    return draft.lexicon.pattern(r"^(?:<filler>[,!，、！]+ *|<opener>,? +){1,4}(?=\w)").sub("", text)


def as_order(draft: Draft, text: str) -> str:
    """ "Can you add a header?" gives "add a header"."""
    polite = draft.lexicon.pattern(r"^<polite>,? +(?=\w)").match(text)
    return re.sub(r" ?\?(?= |$)", ".", text[polite.end() :], count=1).removesuffix(".") if polite else text


def joined(draft: Draft, units: Iterable[Unit]) -> str:
    text, previous = "", None
    for unit in units:
        if previous is None:
            text = without_filler(draft, unit.text)
        else:
            runs_on = unit.paragraph != previous.paragraph and text[-1].isalnum()
            text += f"{': ' if previous.form == 'heading' else '; '}{unit.text}" if runs_on else f" {unit.text}"
        previous = unit
    return re.sub(r"\.{4,}", "...", text).rstrip(":：,; ")


def shortened(text: str, limit: int) -> str:
    """Cut at a word, visibly."""
    if len(text) <= limit:
        return text
    cut = text.rfind(" ", limit // 2, limit)
    return f"{text[: cut if cut > 0 else limit].rstrip(',;: ')} …"


def in_reply_to(text: str, limit: int) -> str:
    """A label, which is printed in brackets and so can hold none."""
    return "re: " + shortened(text, limit).replace("(", "").replace(")", "")


def error_line(unit: Unit) -> str:
    """The line of a pasted log that says what went wrong."""
    lines = unit.text.split("\n")
    lines = [line.strip()[:400] for line in lines[:_LOG_LINES_READ] + lines[_LOG_LINES_READ:][-_LOG_LINES_READ:]]
    lines = [line for line in lines if _ERROR_LINE.search(line) and not line.startswith(("at ", "File ", "raise "))]
    named = [line for line in lines if _NAMED_ERROR.search(line)]
    # Python ends with the cause; most other tools open with it.
    best = named[-1 if "Traceback" in unit.text else 0] if named else next(iter(lines), "")
    return shortened(" ".join(best.split()), 200)
