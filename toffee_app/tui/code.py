"""Code and differences between its versions, in colour."""

import re
from difflib import unified_diff

from rich.syntax import Syntax
from rich.text import Text

from parsers.fences import code_blocks
from toffee_app.tui.text import plain, visible
from toffee_app.tui.theme import BAD, GOOD, HEADING, MUTED

_HIGHLIGHTED_CHARS = 40_000  # beyond this, highlighting would be felt
_BUNDLE_STYLES = (
    (re.compile(r"^(?:#{1,3} .*|</?\w{1,30}>)$", re.MULTILINE), HEADING),
    (re.compile(r"^\[[\w,-]{1,40}\]", re.MULTILINE), MUTED),
    (re.compile(r"\b(?:DECIDED|REJECTED|REASON):"), "bold"),
)


def highlighted(code: str, language: str) -> Text:
    if not language or len(code) > _HIGHLIGHTED_CHARS:
        return plain(code)
    code = visible(code)
    return Syntax(code, language, theme="ansi_dark").highlight(code)


def difference(old: str, new: str) -> Text:
    lines = list(unified_diff(visible(old).split("\n"), visible(new).split("\n"), lineterm="", n=2))[2:]
    if not lines:
        return Text("The two are the same.", MUTED)
    return Text("\n").join(Text(line, {"+": GOOD, "-": BAD, "@": MUTED}.get(line[:1], "")) for line in lines)


def bundle_text(text: str) -> Text:
    shown = plain(text)
    for pattern, style in _BUNDLE_STYLES:
        shown.highlight_regex(pattern, style)
    for block in code_blocks(text):
        shown.stylize("not bold blue", block.start, block.end)
    return shown
