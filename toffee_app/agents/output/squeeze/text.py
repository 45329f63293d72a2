"""Output as plain lines, and the small cuts that every kind of summary makes."""

import re

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\([A-Z])")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
BINARY = "[binary data]"


def plain(output: str) -> str:
    """Without colours, control characters and binary data. Each redraw of a progress bar becomes a line."""
    text = _ESCAPE.sub("", output).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text and "\ufffd" in text:
        lines: list[str] = []
        for line in text.split("\n"):
            if not _is_binary(line):
                lines.append(line)
                continue
            if lines[-1:] != [BINARY]:
                lines.append(BINARY)
            if (
                len(ending := _CONTROL.split(line.rpartition("\ufffd")[2])[-1]) > 20
            ):  # a message printed straight after the data
                lines.append(ending)
        text = "\n".join(lines)
    return _CONTROL.sub("", text)


def _is_binary(line: str) -> bool:
    zeroes = line.count("\0")
    junk = line.count("\ufffd") + len(_CONTROL.findall(line))
    is_utf16 = junk - zeroes <= 2 < zeroes <= len(line) // 2 + 1  # a byte-order mark, then every other byte zero
    return junk * 4 > len(line) and not is_utf16 and line != "\0"


def clip(line: str, limit: int = 160) -> str:
    """Cuts the middle: a message opens with its subject and often ends with its cause."""
    if len(line) <= limit:
        return line
    return f"{line[: limit * 2 // 3]} … {line[-(limit // 3) :]}"


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def within(lines: list[str], budget: int, what: str = "lines") -> list[str]:
    """The first lines that fit in `budget` characters, then a count of the rest."""
    for index, line in enumerate(lines):
        budget -= len(line) + 1
        if budget < 0 and index:
            return [*lines[:index], f"… {len(lines) - index} more {what}"]
    return lines


def some(names: list[str], limit: int) -> str:
    return " ".join(names[:limit]) + (f" … {len(names) - limit} more" if len(names) > limit else "")
