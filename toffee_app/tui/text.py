"""Putting a conversation's text on screen: never as markup or escapes, and wrapped without losing its offsets."""

import re

from rich.cells import get_character_cell_size
from rich.style import Style
from rich.text import Text

TAB = "    "
# Controls, line separators, marks that reorder a line, and the surrogates of an undecodable file name.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

PLATFORMS = {
    "chatgpt": "ChatGPT",
    "deepseek": "DeepSeek",
    "aistudio": "AI Studio",
    "openwebui": "Open WebUI",
    "gemini-cli": "Gemini CLI",
}


def visible(text: str) -> str:
    """Of the same length, so that offsets into the text still hold."""
    return _UNSAFE.sub("\ufffd", text.replace("\r", " "))


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def clickable(label: str, look: str, action: str) -> Text:
    return Text.assemble((visible(label), Style.parse(look) + Style(meta={"@click": action})))


def single_line(text: str, limit: int = 2000) -> str:
    return " ".join(visible(text[:limit]).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def platform_name(platform: str) -> str:
    return PLATFORMS.get(platform) or platform.replace("-", " ").title()


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """The start and end of each screen line. Lines break at a space where there is one."""
    width = max(width, len(TAB))
    spans = []
    start = 0
    for line in text.split("\n"):
        stop = start + len(line)
        narrow = line.isascii() and "\t" not in line
        while (end := start + width if narrow else _filled(text, start, stop, width)) < stop:
            space = text.rfind(" ", start + width // 4, end + 1)
            spans.append((start, end if space < 0 else space))
            start = end if space < 0 else space + 1
        spans.append((start, stop))
        start = stop + 1
    return spans


def _filled(text: str, start: int, stop: int, width: int) -> int:
    for place in range(start, stop):
        width -= len(TAB) if text[place] == "\t" else get_character_cell_size(text[place])
        if width < 0:
            return place
    return stop
