"""The items found so far. They are shown with each chunk, so that a late turn can replace an early one."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bundles.model import Item, item_id
from bundles.redact import redact
from bundles.tokens import count_tokens
from pipeline.llm.call import defused
from pipeline.llm.chunks import Piece
from pipeline.llm.findings import Evidence, Finding, Unfounded
from pipeline.summary.checker import PERSONS_OWN
from pipeline.text.cues import Lexicon
from pipeline.text.words import share_within

EARLIER_GOAL = "earlier goal"
_SUMMARY_CHARS = 300


class Notes:
    def __init__(self, evidence: Evidence, lexicon: Lexicon) -> None:
        self.dropped: Counter[str] = Counter()
        self.decisions_overflowed = False
        self.lost_choices: list[int] = []  # the turns of dropped findings that were or overturned a decision
        self._evidence = evidence
        self._lexicon = lexicon
        self._by_id: dict[str, Item] = {}
        # In the model's words: an item's own, if copied from the conversation, may hold secrets that were never sent.
        self._summaries: dict[str, str] = {}

    @property
    def items(self) -> list[Item]:
        # The local engine keeps the history of code; the model only says which version counts.
        own = [item for item in self._by_id.values() if item.origin != "carried"]
        own = sorted((item for item in own if item.kind != "code" or item.status == "active"), key=_said_at)
        # A model that lists every goal in turn seldom says which replaced which.
        outdated = {item.id for item in [each for each in own if each.kind == "goal" and each.status == "active"][:-1]}
        return [
            replace(item, order=order, kind="fact", note=EARLIER_GOAL)
            if item.id in outdated
            else replace(item, order=order)
            for order, item in enumerate(own, 1)
        ]

    @property
    def says_anything(self) -> bool:
        return any(item.kind != "code" for item in self._by_id.values())

    def mostly_misquoted(self, findings: Sequence[Finding]) -> bool:
        return sum(map(self._evidence.is_quoted, findings)) * 2 < len(findings)

    def take(self, findings: Sequence[Finding], picked: bool = False) -> None:
        named = self._named()
        for finding in sorted(findings, key=lambda finding: finding.turn):
            replaced = [named[name] for name in map(str.strip, finding.replaces) if name in named]
            try:
                item = self._add(self._evidence.carried(finding) or self._evidence.item(finding, picked), finding)
            except Unfounded as why:
                self.dropped[str(why)] += 1
                if "decision" in (finding.kind, *(old.kind for old in replaced)):
                    self.lost_choices.append(finding.turn)
                continue
            for old in replaced:
                if self._may_replace(item, old):
                    old.status, old.superseded_by = "superseded", item.id
            named.setdefault(finding.id.strip(), item)

    def shown_with(self, chunk: Sequence[Piece], room: int) -> str:
        """If not all fit: the person's own choices before the rest, and first those that the chunk speaks of."""
        topics = self._lexicon.terms(" ".join(piece.text for piece in chunk))
        active = {name: item for name, item in self._named().items() if item.status == "active"}

        def urgency(name: str) -> tuple[bool, float]:
            item = active[name]
            return item.kind in PERSONS_OWN, share_within(self._lexicon.terms(item.text), topics)

        lines = {}
        for name in sorted(active, key=urgency, reverse=True):
            line = f"{name} {self._summaries[active[name].id]}"
            if (cost := count_tokens(line) + 1) <= room:
                lines[name], room = line, room - cost
            elif active[name].kind == "decision":
                self.decisions_overflowed = True
        return defused("\n".join(lines[name] for name in active if name in lines))

    def _named(self) -> dict[str, Item]:
        return {f"n{number}": item for number, item in enumerate(self._by_id.values(), 1)}

    def _add(self, item: Item, finding: Finding) -> Item:
        item.id = item_id(item.source, item.kind, item.text or f"{item.passages[0]}")
        said = " ".join((finding.text or finding.quote).split())[:_SUMMARY_CHARS]
        self._summaries[item.id] = f"{item.kind}: {redact(said)[0]}"
        known = self._by_id.setdefault(item.id, item)
        if _said_at(item) > _said_at(known):  # said again, or returned to after a change of mind
            known.status, known.superseded_by = "active", ""
            known.turns = sorted({*known.turns, *item.turns})
            known.passages = list(dict.fromkeys([*item.passages, *known.passages]))
            known.rejected, known.reason = item.rejected or known.rejected, item.reason or known.reason
            known.unsupported = list(dict.fromkeys([*known.unsupported, *item.unsupported]))
        return known

    def _may_replace(self, new: Item, old: Item) -> bool:
        if old is new or "superseded" in (old.status, new.status) or _said_at(old) > _said_at(new):
            return False
        if new.kind == "code":
            return old.kind == "code"  # it may not reach the bundle under this id, so nothing else may rest on it
        return old.kind not in PERSONS_OWN or (self._evidence.is_typed(new.passages[0]) and not new.note)


def _said_at(item: Item) -> int:
    """The latest quote comes first."""
    return item.passages[0].turn
