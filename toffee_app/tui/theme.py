"""The colours. Text is styled with the sixteen terminal colours, which each palette below defines."""

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

ACCENT = "yellow"
MUTED = "bright_black"
GOOD = "green"
BAD = "red"
HEADING = f"bold {ACCENT}"
CODE = "blue"  # in no known language
SYNTAX = {  # by Pygments' token type
    "Comment": MUTED,
    "Comment.Preproc": "magenta",
    "Keyword": "magenta",
    "Keyword.Type": "cyan",
    "Operator.Word": "magenta",
    "Literal.String": GOOD,
    "Literal.Number": ACCENT,
    "Name.Attribute": "cyan",
    "Name.Builtin": "cyan",
    "Name.Class": "blue",
    "Name.Decorator": ACCENT,
    "Name.Function": "blue",
    "Name.Tag": "blue",
    "Generic.Deleted": BAD,
    "Generic.Inserted": GOOD,
    "Generic.Heading": "bold",
    "Generic.Subheading": "bold",
}

DARK = Theme(
    name="dark",
    dark=True,
    primary="#e3a857",
    secondary="#7fb8b0",
    accent="#e3a857",
    success="#9cc27d",
    warning="#e3a857",
    error="#ea8576",
    foreground="#ebe1d5",
    background="#1b1714",
    surface="#25201b",
    panel="#302923",
    variables={"footer-key-foreground": "#e3a857", "input-selection-background": "#e3a857 35%"},
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#9a5408",
    secondary="#1d6f6a",
    accent="#9a5408",
    success="#3c7020",
    warning="#9a5408",
    error="#b3362a",
    foreground="#33291f",
    background="#fcf8f1",
    surface="#f5eee2",
    panel="#ebe0ce",
    variables={"footer-key-foreground": "#9a5408", "input-selection-background": "#9a5408 25%"},
)


def _palette(theme: Theme, blue: str, magenta: str, muted: str) -> TerminalTheme:
    names = (theme.background, theme.error, theme.success, theme.primary, blue, magenta, theme.secondary)
    normal = [Color.parse(str(name)).rgb for name in (*names, theme.foreground)]
    return TerminalTheme(normal[0], normal[-1], normal, [Color.parse(muted).rgb, *normal[1:]])


DARK_PALETTE = _palette(DARK, blue="#8fb4e0", magenta="#cf9fd0", muted="#a09384")
LIGHT_PALETTE = _palette(LIGHT, blue="#275fa6", magenta="#8a3f90", muted="#74675a")
