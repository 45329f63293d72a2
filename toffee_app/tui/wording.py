"""What the screens call things, and how an item reads in a list."""

from bundles.labels import label_of
from bundles.model import Item, Kind, Origin
from toffee_app.system.plural import counted
from toffee_app.tui.theme import BAD, MUTED
from toffee_app.tui.widgets.rows import Line

HEADINGS: dict[Kind, str] = {
    "decision": "Decisions",
    "goal": "Goal",
    "preference": "Preferences",
    "open": "Still open",
    "dead_end": "Dead ends",
    "code": "Latest work",
    "fact": "Facts",
    "entity": "Names",
}
KIND_CHOICES: dict[Kind, tuple[str, str]] = {
    "decision": ("Decision", "something that you settled"),
    "goal": ("Goal", "what the work is for"),
    "preference": ("Preference", "how you like it done"),
    "open": ("Open", "still to do or to answer"),
    "dead_end": ("Dead end", "tried, and it failed"),
    "code": ("Work", "code or a draft, kept whole"),
    "fact": ("Fact", "something established"),
    "entity": ("Name", "a file, function or table"),
}
ORIGINS: dict[Origin, str] = {
    "user": "your words",
    "assistant": "the AI's words",
    "pasted": "from pasted text",
    "tool": "from a tool",
    "model": "worded by an AI",
    "review": "added or edited by you",
    "carried": "from an earlier bundle, unverified",
}
_TEXT_LINES = 6


def headline(item: Item) -> str:
    label = label_of(item)
    if item.kind == "code":
        return f"{label or 'Untitled'} · {counted(item.text.count(chr(10)) + 1, 'line')}"
    if item.kind == "entity":
        return f"[{label or 'concept'}] {item.text}"
    return f"{item.text} ({label})" if label and item.kind != "goal" else item.text


def item_lines(item: Item, lead: str, lead_style: str, style: str = "", tail: str = "") -> list[Line]:
    # A reply and the option that it picks each get their own lines, so that neither crowds out the other.
    first, arrow, second = headline(item).partition(" → ") if item.likely else (headline(item), "", "")
    lines = [Line(first, style, lead, lead_style, tail, _TEXT_LINES // 2 if arrow else _TEXT_LINES)]
    indent = " " * len(lead)
    if arrow:
        lines.append(Line(second, style, f"{indent}→ ", limit=_TEXT_LINES // 2))
    if item.unsupported:
        lines.append(Line(", ".join(item.unsupported), style or f"bold {BAD}", f"{indent}not found: ", BAD, limit=3))
    if item.rejected:
        lines.append(Line("; ".join(item.rejected), style or MUTED, f"{indent}not ", MUTED if style else BAD, limit=2))
    if item.reason:
        lines.append(Line(item.reason, style or MUTED, f"{indent}why ", MUTED if style else "cyan", limit=2))
    return lines
