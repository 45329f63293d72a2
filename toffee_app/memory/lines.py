"""How a line of memory reads: its words, when it was said, and where."""

from datetime import date

from bundles.model import Item
from bundles.text import fenced, one_line, shortened
from toffee_app.memory.schemas import name_of
from toffee_app.memory.store import BY_HAND, Project

_TITLE_CHARS = 40
_QUOTED_CHARS = 160


def statement(item: Item) -> str:
    """One line, or for code its name and a fence."""
    if item.kind == "code":
        return f"{one_line(name_of(item)) or 'untitled'}:\n{fenced(item.text, item.language)}"
    text = one_line(item.text)
    if item.kind == "decision" and not item.likely:
        text = f"DECIDED: {text}"
    if item.rejected:
        text = f"{text.removesuffix('.')}, REJECTED: {'; '.join(map(one_line, item.rejected))}"
    if item.reason and item.reason not in item.text:
        text = f"{text.removesuffix('.')}, REASON: {one_line(item.reason)}"
    if item.unsupported:
        text = f"{text} (not in the conversation: {', '.join(item.unsupported)})"
    return f"(unverified) {text}" if item.origin == "carried" and not item.confirmed else text


def provenance(project: Project, item: Item) -> str:
    """Such as `2025-03-14, Checkout design`. A conversation with no date shows when it was first fed."""
    source = project.sources.get(item.source)
    if source is None:
        return "undated, source unknown"
    title = source.title.lower() if source.platform == BY_HAND else one_line(source.title) or source.id
    return f"{_day(project, item)}, {shortened(title, _TITLE_CHARS)}"


def conflict_note(project: Project, later: Item) -> str:
    return (
        f'(CONFLICT with the newer [{provenance(project, later)}] "{shortened(one_line(later.text), _QUOTED_CHARS)}")'
    )


def _day(project: Project, item: Item) -> str:
    try:
        day = date.fromtimestamp(project.time_of(item)).isoformat()
    except (OverflowError, OSError, ValueError):
        return "undated"
    is_guessed = project.first_seen.get(item.source) == project.time_of(item)
    return "undated" if not project.time_of(item) else f"fed {day}" if is_guessed else day
