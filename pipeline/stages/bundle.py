"""Stage 8: the best items under the budget, free of secrets. The application signs the result."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bundles.budget import (
    DEFAULT_CEILING,
    SHARE_WITH_BRIEF,
    WHOLE_TOKENS,
    default_budget,
    resolve_budget,
)
from bundles.fit import fit, item_cost, within
from bundles.labels import label_of
from bundles.model import Bundle, Item, Target
from pipeline.draft import Draft
from pipeline.merge import merge, oldest_first

_EMPHASIS_BOOST = 3.0
_HEADER_TOKENS = 250  # with every section's heading, for any target
_MARK_TOKENS = 8  # the most that a turn number, a speaker or an "unverified" adds to an item
_BESIDE_BRIEF_TOKENS = 600  # the least room for the last exchange and the work


def assemble(
    drafts: Sequence[Draft],
    items: list[Item] | None = None,
    *,
    budget: int | str | None = None,
    target: Target = "markdown",
    emphasis: str = "",
    next_step: str = "",
    transcript: str = "",
) -> Bundle:
    """`items` are the reviewed ones, in place of the drafts' own. What bears on `emphasis` or `next_step` is favoured.

    The bundle holds no more unprinted text than twice the budget could print.
    """
    drafts = oldest_first(drafts)
    # Candidates, and earlier versions of code, serve the review only.
    items = [
        item if item.excerpt else replace(item, label=label_of(item))
        for item in (merge(drafts) if items is None else items)
        if not item.likely and (item.kind != "code" or item.status == "active")
    ]
    if wanted := drafts[-1].lexicon.terms(f"{emphasis} {next_step}"):
        items = [_emphasised(item, wanted, drafts[-1]) for item in items]
    tokens = sum(draft.source.tokens for draft in drafts)
    limit = resolve_budget(budget, tokens) if budget not in (None, "") else _default(drafts, items, tokens)
    bundle = Bundle(
        title=drafts[-1].source.title if len(drafts) == 1 else f"{len(drafts)} chats",
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        engine=drafts[-1].model.name if drafts[-1].model else "local",
        default_budget=budget in (None, ""),
        redactions=sum(len({spot.value for spot in draft.view.redactions}) for draft in drafts),
        next=next_step,
        transcript=transcript,
        sources=[draft.source for draft in drafts],
        items=within(items, 2 * limit),
    )
    return fit(bundle, limit, target)


def _emphasised(item: Item, wanted: frozenset[str], draft: Draft) -> Item:
    shared = len(wanted & draft.lexicon.terms(item.text))
    if not shared or item.status != "active":
        return item
    return replace(item, score=round(max(item.score, 0.1) * (1 + _EMPHASIS_BOOST * (shared / len(wanted)) ** 0.5), 5))


def _default(drafts: Sequence[Draft], items: list[Item], tokens: int) -> int:
    def room_for(chosen: list[Item]) -> int:
        return sum(item_cost(item) + _MARK_TOKENS * (not item.place or item.place.first) for item in chosen)

    own = tokens - sum(draft.carried_tokens for draft in drafts)
    if own <= WHOLE_TOKENS:
        return min(2 * DEFAULT_CEILING, max(WHOLE_TOKENS, _HEADER_TOKENS + room_for(items)))
    if brief := room_for([item for item in items if item.origin == "model"]):
        # A quarter of a short chat may not hold the brief and the work, so it is exceeded for those alone.
        work = room_for([item for item in items if item.kind == "code" and item.origin != "model"])
        least = max(min(WHOLE_TOKENS, _HEADER_TOKENS + brief + work), brief + _BESIDE_BRIEF_TOKENS)
        limit = max(least, min(DEFAULT_CEILING, int(own * SHARE_WITH_BRIEF)))
    else:
        limit = default_budget(own)
    # A pasted bundle was cut to size once already.
    return min(2 * DEFAULT_CEILING, limit + room_for([item for item in items if item.origin == "carried"]))
