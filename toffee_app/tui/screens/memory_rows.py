"""A memory as rows: its items by kind, each with what it replaced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bundles.model import Item
from toffee_app.memory.profile import Offer
from toffee_app.memory.store import PROFILE, Project
from toffee_app.system.plural import counted
from toffee_app.tui.theme import ACCENT, GOOD, HEADING, MUTED
from toffee_app.tui.widgets.rows import Line
from toffee_app.tui.wording import HEADINGS, headline, item_lines

_HEADINGS = HEADINGS | {"goal": "Tasks", "code": "Schemas", "fact": "Facts and commands that worked"}


@dataclass
class MemoryRow:
    lines: list[Line]
    item: Item
    is_offer: bool = False


def project_lines(project: Project) -> list[Line]:
    name = "Your profile" if project.name == PROFILE else project.name
    return [Line(name, "bold"), Line(counted(len(project.active), "item"), MUTED)]


def memory_rows(project: Project, offers: Sequence[Offer]) -> list[MemoryRow]:
    offered = [
        MemoryRow([*item_lines(item, "? ", ACCENT), Line(f"in {', '.join(names)}", MUTED, "  ")], item, is_offer=True)
        for item, names in offers
    ]
    sections = {"Offered, as it recurs across projects": offered}
    for kind, heading in _HEADINGS.items():
        sections[heading] = [
            row for item in project.active if item.kind == kind for row in _with_history(project, item)
        ]
    listed = {row.item.id for rows in sections.values() for row in rows}
    sections["Replaced by something since forgotten"] = [_was(item) for item in project.items if item.id not in listed]
    rows: list[MemoryRow] = []
    for heading, members in sections.items():
        if members:
            members[0].lines[:0] = [*([Line()] if rows else []), Line(heading, HEADING, is_heading=True)]
            rows += members
    return rows


def _with_history(project: Project, item: Item) -> Iterator[MemoryRow]:
    yield MemoryRow(item_lines(item, *(("◆ ", ACCENT) if item.pinned else ("● ", GOOD))), item)
    chain = [item]
    for newer in chain:
        chain += [old for old in project.items if old.superseded_by == newer.id and old not in chain]
    yield from map(_was, chain[1:])


def _was(item: Item) -> MemoryRow:
    return MemoryRow([Line(headline(item), MUTED, "  ↳ was: ", limit=2)], item)
