"""The review as rows: sections by kind, with whatever is not in the bundle folded away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bundles.model import Bundle, Item, Kind, Passage
from toffee_app.library.edits import Edit
from toffee_app.review.attention import conflicts, redacted_places
from toffee_app.review.session import Review
from toffee_app.tui.theme import ACCENT, BAD, GOOD, HEADING, MUTED
from toffee_app.tui.widgets.rows import Line
from toffee_app.tui.wording import HEADINGS, headline, item_lines

_CLOSED_AT_FIRST = ("entity", "secrets")


@dataclass(frozen=True, eq=False)
class Standing:
    mark: str
    colour: str
    meaning: str


INCLUDED = Standing("●", GOOD, "in the bundle")
PINNED = Standing("◆", ACCENT, "pinned: goes in first")
PINNED_OUT = Standing("◇", BAD, "pinned, but larger than the budget")
ABRIDGED = Standing("◐", ACCENT, "only its outline fits")
LEFT_OUT = Standing("○", MUTED, "did not fit: pin to pull it in")
MINOR = Standing("○", MUTED, "judged minor: pin to pull it in")
DROPPED = Standing("✕", BAD, "dropped")
REPLACED = Standing("↳", MUTED, "replaced, so left out")


@dataclass
class Row:
    key: str  # a row keeps it when the list is rebuilt
    lines: list[Line]
    item: Item | None = None
    standing: Standing | None = None
    successor: Item | None = None
    folds: bool = False
    place: tuple[str, Passage] | None = None  # a redaction's conversation and passage
    edit: Edit | None = None


class Outline:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._toggled: set[str] = set()
        self._fitted: dict[str, Item] = {}
        self._dropped: set[str] = set()
        self._unfolded: set[str] = set()  # once listed, an item stays put until the budget changes
        self._secrets = redacted_places(review)
        self._chats = {draft.source.id: f"chat {number}" for number, draft in enumerate(review.drafts, 1)}

    def take(self, bundle: Bundle, afresh: bool = False) -> None:
        self._fitted = {item.id: item for item in bundle.items}
        if afresh:
            self._unfolded.clear()

    def toggle(self, key: str) -> None:
        self._toggled ^= {key}

    def reveal(self, item: Item) -> None:
        self._unfolded.add(item.id)
        if not self._is_open(item.kind):
            self.toggle(item.kind)

    def rows(self) -> list[Row]:
        self._dropped = {item.id for item in self._review.dropped}
        by_kind = self._review.by_kind()
        rows = [*self._conflicts(), *self._unmatched()]
        for kind in HEADINGS:
            rows += self._section(kind, by_kind.get(kind, []))
        rows += self._redactions()
        if rows:
            del rows[0].lines[0]  # no gap above the first heading
        return rows

    def standing(self, item: Item) -> Standing:
        fitted = self._fitted.get(item.id)
        if item.id in self._dropped:
            return DROPPED
        if item.status == "superseded":
            return REPLACED
        if fitted and fitted.abridged:
            return ABRIDGED
        if item.pinned:
            return PINNED_OUT if fitted and fitted.pinned and not fitted.selected else PINNED
        if fitted is None or fitted.selected:
            return INCLUDED
        return LEFT_OUT if item.score > 0 else MINOR

    def _is_open(self, key: str) -> bool:
        closed_at_first = key in _CLOSED_AT_FIRST or key.endswith(" more")
        return closed_at_first == (key in self._toggled)

    def _heading(self, key: str, title: str, count: str, style: str = HEADING) -> Row:
        lead = "▾ " if self._is_open(key) else "▸ "
        return Row(key, [Line(), Line(title, style, lead, tail=count)], folds=True)

    def _section(self, kind: Kind, items: list[Item]) -> Iterator[Row]:
        if not items:
            return
        standings = {item.id: self.standing(item) for item in items}
        self._unfolded |= {item.id for item in items if standings[item.id] not in (LEFT_OUT, MINOR)}
        # A decision or a piece of work that did not fit is never hidden.
        self._unfolded |= {item.id for item in items if kind in ("decision", "code") and item.score > 0}
        included = sum(standing in (INCLUDED, PINNED, ABRIDGED) for standing in standings.values())
        count = f"{included}" if included == len(items) else f"{included} of {len(items)}"
        yield self._heading(kind, HEADINGS[kind], count)
        if not self._is_open(kind):
            return
        for item in items:
            if item.id in self._unfolded:
                yield from self._item(item)
        if rest := [item for item in items if item.id not in self._unfolded]:
            key = f"{kind} more"
            lead = "▾ " if self._is_open(key) else "▸ "
            yield Row(key, [Line(f"{len(rest):,} more, left out", f"italic {MUTED}", f"  {lead}")], folds=True)
            if self._is_open(key):
                for item in sorted(rest, key=lambda item: -item.score):
                    yield from self._item(item, indent="    ")

    def _item(self, item: Item, indent: str = "  ") -> Iterator[Row]:
        yield self._row(item, item.id, indent)
        if item.kind not in ("decision", "code", "preference") or item.id in self._dropped:
            return
        older = self._review.replaced_by(item.id)
        if item.kind == "code" and older:
            key = f"{item.id} more"
            lead = "▾ " if self._is_open(key) else "▸ "
            name = "1 earlier version" if len(older) == 1 else f"{len(older)} earlier versions"
            yield Row(key, [Line(name, f"italic {MUTED}", f"{indent}  {lead}")], folds=True)
            older = older if self._is_open(key) else []
        for old in older:
            yield self._replaced(old, old.id, indent)

    def _row(self, item: Item, key: str, indent: str) -> Row:
        standing = self.standing(item)
        style = {DROPPED: f"strike {MUTED}", LEFT_OUT: MUTED, MINOR: MUTED}.get(standing, "")
        lines = item_lines(item, f"{indent}{standing.mark} ", standing.colour, style, self._chat(item))
        return Row(key, lines, item, standing)

    def _replaced(self, old: Item, key: str, indent: str) -> Row:
        standing = self.standing(old)
        name = f"turn {old.turns[-1]}" if old.kind == "code" and old.turns else "was"
        line = Line(headline(old), MUTED, f"{indent}  {standing.mark} {name}: ", tail=self._chat(old), limit=2)
        return Row(key, [line], old, standing, self._review.item(old.superseded_by))

    def _chat(self, item: Item) -> str:
        return self._chats.get(item.source, "") if len(self._chats) > 1 else ""

    def _conflicts(self) -> Iterator[Row]:
        if pairs := conflicts(self._review):
            yield self._heading("conflicts", "Conflicts: the newer wins", str(len(pairs)), f"bold {BAD}")
            for newer, older in pairs if self._is_open("conflicts") else ():
                yield self._row(newer, f"{older.id} winner", "  ")
                yield self._replaced(older, f"{older.id} loser", "  ")

    def _unmatched(self) -> Iterator[Row]:
        if edits := self._review.unmatched:
            yield self._heading("edits", "Edits that no longer match", str(len(edits)), f"bold {BAD}")
            for edit in edits if self._is_open("edits") else ():
                yield Row(f"edit {edit.id}", [Line(edit.describe(), "", "  ? ", BAD, limit=2)], edit=edit)

    def _redactions(self) -> Iterator[Row]:
        if not self._secrets:
            return
        yield self._heading("secrets", "Secrets redacted", str(len(self._secrets)))
        seen: Counter[str] = Counter()
        for source, passage, kind in self._secrets if self._is_open("secrets") else ():
            seen[kind] += 1
            line = Line(kind, "", "  ■ ", BAD, tail=f"turn {passage.turn}")
            yield Row(f"secret {kind} {seen[kind]}", [line], place=(source, passage))
