"""Join what several conversations, or a conversation and a pasted bundle, say: repeats merge, and the newer wins."""

from collections.abc import Sequence

from msgspec.structs import replace

from bundles.model import Item
from pipeline.draft import Draft
from pipeline.stages.decisions.agent_work.established import was_run_again
from pipeline.stages.decisions.reopening import reopened_by
from pipeline.stages.decisions.sure import subject_of
from pipeline.text.words import likeness, words_of

_CLAIMS = ("decision", "preference", "goal")
_SAME_WORK = 0.6
_OLDER_CHAT_SHARE = 0.85
_OLDER_STOP = 1.0


def oldest_first(drafts: Sequence[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: draft.source.updated or 0)


def merge(drafts: Sequence[Draft]) -> list[Item]:
    """A conflict is a superseded item whose replacement has another source."""
    items: list[Item] = []
    for draft in oldest_first(drafts):
        older = [_as_older(item) for item in items if item.role != "stop" or item.excerpt]
        items = [*_beside(older, draft.items, draft), *draft.items]
    return items if len(drafts) == 1 else sorted(items, key=lambda item: -item.score)


def retire_replaced(items: list[Item], draft: Draft) -> list[Item]:
    """Weighs what a pasted bundle carried against what the conversation went on to say."""
    carried = [item for item in items if item.origin == "carried"]
    if not carried:
        return items
    own = [item for item in items if item.origin != "carried"]
    pasted_in = max(item.turns[0] for item in carried)
    later = [item for item in own if max(item.turns, default=0) >= pasted_in]
    return [*_beside(carried, later, draft, pasted_in), *own]


def _as_older(item: Item) -> Item:
    if not item.excerpt:
        return item
    return replace(item, role="", score=round(min(item.score, _OLDER_STOP) * _OLDER_CHAT_SHARE, 5))


def _beside(older: list[Item], newer: list[Item], draft: Draft, from_turn: int = 0) -> list[Item]:
    """The older items, less repeats, and marked where the newer conversation replaces or reopens them."""
    standing = [item for item in newer if item.status == "active" and not (item.excerpt or item.likely)]
    # By words, never by similarity: "use MongoDB" and "do not use MongoDB" are very similar.
    repeated = set(map(_wording, standing))
    kept = []
    for item in older:
        if item.excerpt or item.likely or item.status != "active":
            kept.append(item)
        elif _wording(item) in repeated or was_run_again(draft, item):
            continue
        elif item.kind == "code":
            kept.append(_superseded(item, _later_version(item, standing, draft)))
        else:
            kept.append(_reconsidered(item, standing, draft, from_turn) if item.kind in _CLAIMS else item)
    return kept


def _wording(item: Item) -> tuple[str, str]:
    return item.kind, item.text if item.kind in ("code", "entity") else " ".join(words_of(item.text))


def _superseded(item: Item, by: Item | None) -> Item:
    return replace(item, status="superseded", superseded_by=by.id, score=0.0) if by else item


def _later_version(work: Item, newer: list[Item], draft: Draft) -> Item | None:
    terms = draft.lexicon.terms(work.text)
    for other in newer:
        if other.kind == "code" and not other.part and len(other.text) * 2 > len(work.text):
            is_same_file = "." in work.name and " " not in work.name and work.name == other.name
            if is_same_file or likeness(terms, draft.lexicon.terms(other.text)) >= _SAME_WORK:
                return other
    return None


def _reconsidered(claim: Item, newer: list[Item], draft: Draft, from_turn: int) -> Item:
    """Replaced by a decision that turns it down by name; if only reopened, it becomes a note."""
    lexicon = draft.lexicon
    rivals = lexicon.terms(" ".join(claim.rejected))
    subject = subject_of(lexicon, claim.text) - rivals or lexicon.terms(claim.text)
    for other in newer:
        turned_down = lexicon.terms(" ".join(other.rejected))
        if other.kind == "decision" and turned_down and turned_down <= lexicon.terms(claim.text) - rivals:
            return _superseded(claim, other)
    later = [exchange for exchange in draft.exchanges if exchange.said and exchange.said[0].turn >= from_turn]
    if claim.kind == "goal" or not reopened_by(subject, rivals, later):
        return claim
    return as_reopened(claim)


def as_reopened(claim: Item) -> Item:
    note = f"earlier {claim.kind}, which came up again later"
    return replace(claim, kind="fact", role="request", note=note, confirmed=False)
