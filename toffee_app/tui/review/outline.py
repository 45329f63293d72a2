"""The review as rows: what needs a look, then the statements by kind, then the conversations and their secrets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bundles.model import Bundle, Item, Kind, Passage
from bundles.redact import HIDDEN
from toffee_app.library.edits import Edit
from toffee_app.review.attention import conflicts
from toffee_app.review.session import Review
from toffee_app.tui.review.secrets import Secret, secrets_in
from toffee_app.tui.theme import ACCENT, BAD, GOOD, HEADING, MUTED
from toffee_app.tui.widgets.rows import Line
from toffee_app.tui.wording import HEADINGS, headline, item_lines

_ORDER: tuple[Kind, ...] = ("decision", "preference", "goal", "open", "dead_end", "code", "fact", "entity")
_CLOSED_AT_FIRST = ("entity", "secrets")
_ALARM = f"bold {BAD}"


@dataclass(frozen=True, eq=False)
class Standing:
    mark: str
    colour: str
    meaning: str


INCLUDED = Standing("●", GOOD, "in the hand-off")
CONFIRMED = Standing("✓", GOOD, "confirmed by you")
LIKELY = Standing("?", ACCENT, "a guess: stated only if confirmed")
UNSUPPORTED = Standing("!", BAD, "goes in with a warning")
PINNED = Standing("◆", ACCENT, "pinned: goes in first")
PINNED_OUT = Standing("◇", BAD, "pinned, but larger than the budget")
ABRIDGED = Standing("◐", ACCENT, "only its outline fits")
LEFT_OUT = Standing("○", MUTED, "left out: pin to pull it in")
DISMISSED = Standing("–", MUTED, "dismissed: its words may stay")
DROPPED = Standing("✕", BAD, "dropped: its words go nowhere")
REPLACED = Standing("↳", MUTED, "replaced, so left out")
_PRINTED = (INCLUDED, CONFIRMED, UNSUPPORTED, PINNED, ABRIDGED)


@dataclass
class Row:
    key: str  # a row keeps it when the list is rebuilt
    lines: list[Line]
    item: Item | None = None
    standing: Standing | None = None
    successor: Item | None = None
    folds: bool = False
    place: tuple[str, Sequence[Passage]] | None = None  # a conversation, and what to show of it
    edit: Edit | None = None
    secret: Secret | None = None


class Outline:
    def __init__(self) -> None:
        self._toggled: set[str] = set()
        self._unfolded: set[str] = set()  # once listed, an item stays put until the budget changes
        self._drafts: object = None

    def take(self, review: Review, bundle: Bundle, afresh: bool = False) -> None:
        self._review = review
        self._printed = {item.id: item for item in bundle.items if item.selected}
        self._fitted_from = {item.id: item for item in review.items}
        if afresh:
            self._unfolded.clear()
        if review.drafts is not self._drafts:
            self._drafts, self.secrets = review.drafts, secrets_in(review)
            self._chats = {draft.source.id: f"chat {number}" for number, draft in enumerate(review.drafts, 1)}

    def toggle(self, key: str) -> None:
        self._toggled ^= {key}

    def open(self, key: str) -> None:
        if not self._is_open(key):
            self.toggle(key)

    def reveal(self, item: Item) -> None:
        self._unfolded.add(item.id)
        self.open(item.kind)

    def rows(self) -> list[Row]:
        by_kind = self._review.by_kind()
        rows = [*self._doubts(), *self._unsupported(by_kind), *self._conflicts(), *self._unmatched()]
        for kind in _ORDER:
            rows += self._section(kind, by_kind.get(kind, []))
        rows += [*self._conversations(), *self._redactions()]
        del rows[0].lines[0]  # no gap above the first heading
        return rows

    def standing(self, item: Item) -> Standing:
        printed, before = self._printed.get(item.id), self._fitted_from.get(item.id)
        if self._review.is_dropped(item.id):
            return DROPPED
        if self._review.is_dismissed(item.id):
            return DISMISSED
        if item.status == "superseded":
            return REPLACED
        if item.likely:
            return LIKELY
        if printed and printed.abridged:
            return ABRIDGED
        # What was edited since the last fitting is taken to fit.
        if not printed and before and (before.pinned, before.likely) == (item.pinned, False):
            return PINNED_OUT if item.pinned else LEFT_OUT
        if item.unsupported:
            return UNSUPPORTED
        return PINNED if item.pinned else CONFIRMED if item.confirmed else INCLUDED

    def _is_open(self, key: str) -> bool:
        closed_at_first = key in _CLOSED_AT_FIRST or key.endswith(" more")
        return closed_at_first == (key in self._toggled)

    def _under(self, key: str, title: str, rows: list[Row], style: str = HEADING, count: str = "") -> list[Row]:
        lead = "▾ " if self._is_open(key) else "▸ "
        heading = Row(key, [Line(), Line(title, style, lead, tail=count or str(len(rows)))], folds=True)
        return [heading, *(rows if self._is_open(key) else ())] if rows else []

    def _fold(self, key: str, title: str, indent: str) -> Row:
        lead = "▾ " if self._is_open(key) else "▸ "
        return Row(key, [Line(title, f"italic {MUTED}", f"{indent}{lead}")], folds=True)

    def _section(self, kind: Kind, items: list[Item]) -> list[Row]:
        standings = {item.id: self.standing(item) for item in items}
        folded = {"decision": (), "code": (), "fact": (LEFT_OUT, LIKELY)}.get(kind, (LEFT_OUT,))
        self._unfolded |= {item.id for item in items if standings[item.id] not in folded}
        rows = [row for item in items if item.id in self._unfolded for row in self._item(item)]
        if rest := [item for item in items if item.id not in self._unfolded]:
            rows.append(self._fold(key := f"{kind} more", f"{len(rest):,} more, not stated", "  "))
            if self._is_open(key):
                rows += [row for item in rest for row in self._item(item, indent="    ")]
        printed = sum(standing in _PRINTED for standing in standings.values())
        return self._under(
            kind, HEADINGS[kind], rows, count=f"{printed} of {len(items)}".removesuffix(f" of {printed}")
        )

    def _item(self, item: Item, indent: str = "  ") -> Iterator[Row]:
        yield self._row(item, item.id, indent)
        if item.kind not in ("decision", "code", "preference") or self._review.is_dropped(item.id):
            return
        older = self._review.replaced_by(item.id)
        if item.kind == "code" and older:
            name = "1 earlier version" if len(older) == 1 else f"{len(older)} earlier versions"
            yield self._fold(key := f"{item.id} more", name, f"{indent}  ")
            older = older if self._is_open(key) else []
        for old in older:
            yield self._replaced(old, old.id, indent)

    def _row(self, item: Item, key: str, indent: str = "  ") -> Row:
        standing = self.standing(item)
        style = {DROPPED: f"strike {MUTED}", DISMISSED: MUTED, LEFT_OUT: MUTED}.get(standing, "")
        turn = f"turn {item.turns[-1]}" if item.kind == "code" and item.turns and not item.name else ""
        lines = item_lines(item, f"{indent}{standing.mark} ", standing.colour, style, self._chat(item.source) or turn)
        return Row(key, lines, item, standing)

    def _replaced(self, old: Item, key: str, indent: str = "  ") -> Row:
        standing = self.standing(old)
        name = f"turn {old.turns[-1]}" if old.kind == "code" and old.turns else "was"
        line = Line(headline(old), MUTED, f"{indent}  {standing.mark} {name}: ", tail=self._chat(old.source), limit=2)
        return Row(key, [line], old, standing, self._review.item(old.superseded_by))

    def _chat(self, source: str) -> str:
        return self._chats.get(source, "") if len(self._chats) > 1 else ""

    def _unsupported(self, by_kind: dict[Kind, list[Item]]) -> list[Row]:
        items = (item for items in by_kind.values() for item in items if item.unsupported)
        rows = [self._row(item, f"{item.id} unsupported") for item in items]
        return self._under("unsupported", "Not found in the chat", rows, _ALARM)

    def _conflicts(self) -> list[Row]:
        pairs = conflicts(self._review)
        rows = [
            row
            for newer, older in pairs
            for row in (self._row(newer, f"{older.id} winner"), self._replaced(older, f"{older.id} loser"))
        ]
        return self._under("conflicts", "Conflicts: the newer wins", rows, _ALARM, str(len(pairs)))

    def _unmatched(self) -> list[Row]:
        rows = [
            Row(f"edit {edit.id}", [Line(edit.describe(), "", "  ? ", BAD, limit=2)], edit=edit)
            for edit in self._review.unmatched
        ]
        return self._under("edits", "Edits that no longer match", rows, _ALARM)

    def _conversations(self) -> list[Row]:
        rows = []
        for source, turns in ((draft.source, draft.turns) for draft in self._review.drafts):
            lines = [Line(source.title, "", "  ≡ ", tail=self._chat(source.id), limit=2)]
            lines += [Line(what, MUTED, "    lacks ", BAD, limit=3) for what in source.missing]
            rows.append(Row(f"chat {source.id}", lines, place=(source.id, [Passage(turns.start, 0, 0)])))
        return self._under("chats", "The dialogue and its cuts", rows)

    def _doubts(self) -> list[Row]:
        rows = [_secret_row(secret) for secret in self.secrets if secret.state == "doubtful"]
        return self._under("doubts", "May be secret, still in", rows, _ALARM)

    def _redactions(self) -> list[Row]:
        settled = [secret for secret in self.secrets if secret.state != "doubtful"]
        redacted = sum(secret.state == "redacted" for secret in settled)
        return self._under("secrets", "Secrets redacted", list(map(_secret_row, settled)), count=str(redacted))


def secret_key(source: str, value: str) -> str:
    return f"secret {source} {hash(value)}"


def _secret_row(secret: Secret) -> Row:
    """A redacted value is not shown until the person asks to restore it."""
    words, mark, colour = {
        "redacted": ("hidden by you" if secret.kind == HIDDEN else secret.kind, "■", BAD),
        "doubtful": (secret.value, "?", BAD),
        "restored": (f"left in: {secret.value}", "□", MUTED),
    }[secret.state]
    line = Line(words, "", f"  {mark} ", colour, f"turn {secret.passages[0].turn}" if secret.passages else "", 2)
    return Row(secret_key(secret.source, secret.value), [line], place=(secret.source, secret.passages), secret=secret)
