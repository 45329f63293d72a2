"""Stage 8: the best items under the budget, free of secrets. The application signs the result."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from bundles.budget import resolve_budget
from bundles.fit import fit
from bundles.model import Bundle, Item, Target
from bundles.redact import redact
from bundles.render import is_named_in, render
from bundles.tokens import count_tokens
from bundles.wording import ATTACHMENT
from pipeline.draft import Draft
from pipeline.merge import merge

_KEY_ENTITIES = 25
_TINY_CHAT_TOKENS = 100  # headings and turn marks alone would crowd out the answer


class Measures(NamedTuple):
    tokens_in: int
    tokens_out: int
    entity_coverage: float  # of the conversation's best-ranked names, the share that the text holds
    left_out: int


def assemble(
    drafts: Sequence[Draft],
    items: list[Item] | None = None,
    *,
    budget: int | str | None = None,
    target: Target = "markdown",
) -> Bundle:
    """`items` are the reviewed ones, in place of the drafts' own."""
    items = merge(drafts) if items is None else items
    # Earlier versions of code serve the review only.
    items = [item for item in items if item.kind != "code" or item.status == "active"]
    found = [kind for draft in drafts for kind in draft.redactions]
    if all(draft.redact for draft in drafts) and redact("\n\n".join(map(_own_words, items)))[1]:
        items = [_redacted(item, found) for item in items]
    newest = max(drafts, key=lambda draft: draft.source.updated or 0)
    bundle = Bundle(
        title=newest.source.title if len(drafts) == 1 else f"{len(drafts)} chats",
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        engine=newest.model.name if newest.model else "local",
        redactions=len(found),
        sources=[draft.source for draft in drafts],
        items=items,
    )
    tokens = sum(draft.source.tokens for draft in drafts)
    limit = resolve_budget(budget, tokens)
    if not budget and (carried := sum(draft.carried_tokens for draft in drafts)):
        # A pasted bundle is compressed already, and grows by its "unverified" marks.
        limit = resolve_budget(None, tokens - carried) + carried + 6 * sum(item.origin == "carried" for item in items)
    elif limit > tokens:
        # The budget stays on record as it was asked for, since another target's header may need the room.
        fitted = fit(bundle, min(limit, _no_longer_than_source(bundle, tokens, target)), target)
        return replace(fitted, budget=limit)
    return fit(bundle, limit, target)


def _own_words(item: Item) -> str:
    return "\n\n".join([item.text, item.reason, item.label, item.outline, *item.rejected])


def _redacted(item: Item, found: list[str]) -> Item:
    """Again, since review and models write text of their own, and dropping markup can uncover a secret."""

    def clean(text: str) -> str:
        text, kinds = redact(text) if text else (text, [])
        found.extend(kinds)
        return text

    rejected = [clean(text) for text in item.rejected]
    return replace(
        item,
        text=clean(item.text),
        reason=clean(item.reason),
        rejected=rejected,
        label=clean(item.label),
        outline=clean(item.outline),
    )


def _no_longer_than_source(bundle: Bundle, tokens: int, target: Target) -> int:
    """The conversation plus the header, though never so little that something essential is lost to the labels."""

    def size(items: list[Item]) -> int:
        return count_tokens(render(replace(bundle, items=items), target) + "\n")

    def is_essential(item: Item) -> bool:
        is_detail = item.kind in ("fact", "code") or (item.kind == "entity" and item.label != ATTACHMENT)
        return item.pinned or item.origin == "carried" or not is_detail

    best_details = [
        max(details, key=lambda item: item.score)
        for kind in (("fact", "code") if tokens <= _TINY_CHAT_TOKENS else ())
        if (details := [item for item in bundle.items if item.kind == kind and item.score and not is_essential(item)])
    ]
    essential = [replace(item, selected=True) for item in (*filter(is_essential, bundle.items), *best_details)]
    return max(size([]) + tokens, size(essential) + len(essential))


def measure(bundle: Bundle) -> Measures:
    text = render(bundle)
    wanted = [item for item in bundle.items if item.status == "active" and (item.score or item.pinned)]
    names = sorted((item for item in wanted if item.kind == "entity"), key=lambda item: -item.score)[:_KEY_ENTITIES]
    return Measures(
        tokens_in=sum(source.tokens for source in bundle.sources),
        tokens_out=count_tokens(text),
        entity_coverage=sum(is_named_in(name.text, text) for name in names) / len(names) if names else 1.0,
        left_out=sum(not item.selected or item.abridged for item in wanted),
    )
