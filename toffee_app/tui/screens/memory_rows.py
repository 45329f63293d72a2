"""A memory as rows: its suggestions, then its items by kind, each with what it replaced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bundles.model import Item
from toffee_app.memory.conflicts import conflicts
from toffee_app.memory.lines import provenance
from toffee_app.memory.profile import Offer
from toffee_app.memory.store import PROFILE, Project
from toffee_app.system.plural import counted
from toffee_app.tui.theme import ACCENT, BAD, GOOD, HEADING, MUTED
from toffee_app.tui.widgets.rows import Line
from toffee_app.tui.wording import HEADINGS, KIND_CHOICES, headline, item_lines

_HEADINGS = HEADINGS | {"goal": "Goals", "code": "Schemas", "fact": "Facts and commands that worked"}


@dataclass
class MemoryRow:
    lines: list[Line]
    item: Item
    is_offer: bool = False
    is_in_conflict: bool = False

    @property
    def is_waiting(self) -> bool:
        return self.is_offer or self.item.likely


def project_lines(project: Project) -> list[Line]:
    name = "Your profile" if project.name == PROFILE else project.name
    waiting = f", {len(project.suggestions):,} to check" if project.suggestions else ""
    return [Line(name, "bold"), Line(f"{counted(len(project.active), 'item')}{waiting}", MUTED)]


def memory_rows(project: Project, offers: Sequence[Offer]) -> list[MemoryRow]:
    rivals = conflicts(project)
    clashing = {*rivals, *(item.id for item in rivals.values())}

    def row(item: Item, lead: str, colour: str) -> MemoryRow:
        kind = f"{KIND_CHOICES[item.kind][0]} · " if item.likely else ""
        lines = [*item_lines(item, lead, colour), Line(f"{kind}{provenance(project, item)}", MUTED, "  ")]
        if later := rivals.get(item.id):
            lines.append(Line(f"{later.text} ({provenance(project, later)})", "", "  but later: ", BAD, limit=3))
        return MemoryRow(lines, item, is_in_conflict=item.id in clashing)

    sections = {
        "Offered for every project": [
            MemoryRow([*item_lines(item, "? ", ACCENT), Line(f"in {', '.join(names)}", MUTED, "  ")], item, True)
            for item, names in offers
        ],
        "Suggested: not in the memory until you accept": [
            row(item, "? ", ACCENT) for item in project.suggestions[::-1]
        ],
    }
    for kind, heading in _HEADINGS.items():
        sections[heading] = [
            each
            for item in project.active
            if item.kind == kind
            for each in (row(item, *(("◆ ", ACCENT) if item.pinned else ("● ", GOOD))), *_history(project, item))
        ]
    listed = {each.item.id for rows in sections.values() for each in rows}
    sections["Replaced by something since forgotten"] = [_was(item) for item in project.items if item.id not in listed]
    rows: list[MemoryRow] = []
    for heading, members in sections.items():
        if members:
            members[0].lines[:0] = [*([Line()] if rows else []), Line(heading, HEADING, is_heading=True)]
            rows += members
    return rows


def _history(project: Project, item: Item) -> Iterator[MemoryRow]:
    chain = [item]
    for newer in chain:
        chain += [old for old in project.items if old.superseded_by == newer.id and old not in chain]
    return map(_was, chain[1:])


def _was(item: Item) -> MemoryRow:
    return MemoryRow([Line(headline(item), MUTED, "  ↳ was: ", limit=2)], item)
