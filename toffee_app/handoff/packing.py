"""The main job: from an export, or the library, to a bundle."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bundles.model import Bundle, Target
from parsers.model import Conversation
from pipeline.stages.bundle import measure
from toffee_app import settings
from toffee_app.errors import ToffeeError
from toffee_app.handoff.rendering import checked_target
from toffee_app.handoff.sources import Source, select
from toffee_app.library.edits import Edit
from toffee_app.library.location import library_exists
from toffee_app.review.session import Review
from toffee_app.system.plural import counted

if TYPE_CHECKING:
    from pipeline.draft import Model

_log = logging.getLogger("toffee")


def pack(
    *sources: Source,
    conversation: str | Sequence[str] = (),
    budget: int | str | None = None,
    target: Target | None = None,
    focus: str = "",
    turns: range | slice | None = None,
    redact: bool = True,
    model: str | Model | None = None,
    weights: Mapping[str, float] | None = None,
    profile: bool = False,
) -> Bundle:
    """An unsigned bundle of the sources, with the edits made in review applied.

    A source is whatever `read` takes. `conversation` chooses, by id or title, within an export that holds several.
    `budget` and `target` default to the settings, and `weights` to what feedback has taught. `profile` adds the
    personal profile. A `model`, such as "ollama:llama3.2", is called without asking.
    """
    defaults = settings.load()
    target = checked_target(target or defaults.target)
    if isinstance(model, str):
        from toffee_app.llm import models as llm

        model = llm.model(model)
    conversations = select(sources, [conversation] if isinstance(conversation, str) else conversation or ())
    review = Review(
        conversations,
        edits=_saved_edits(conversations),
        focus=focus,
        turns=turn_range(conversations, turns),
        redact=redact,
        model=model,
        weights=weights,
    )
    if unmatched := review.unmatched:
        examples = "; ".join(edit.describe() for edit in unmatched[-3:])
        _log.warning(f"{counted(len(unmatched), 'review edit')} matched no item and had no effect ({examples}).")
    bundle = review.bundle(defaults.budget if budget is None else budget, target)
    if profile:
        bundle = _with_profile(bundle)
    pinned = [item for item in bundle.items if item.pinned and item.status == "active"]
    if left_out := sum(item.abridged or not item.selected for item in pinned):
        _log.warning(f"{counted(left_out, 'pinned item')} did not fit. Raise the budget to include what is pinned.")
    return bundle


def summary(bundle: Bundle) -> str:
    """What went in, what came out and what was left behind, in one line."""
    measures = measure(bundle)
    return (
        f"{measures.tokens_in:,} tokens in, {measures.tokens_out:,} out; "
        f"entity coverage {measures.entity_coverage:.0%}; "
        f"{counted(measures.left_out, 'item')} did not fit; {counted(bundle.redactions, 'secret')} redacted."
    )


def remember(bundle: Bundle) -> None:
    """Lists the bundle among the past bundles if its conversations are in the library. Failing is not fatal."""
    if not library_exists():
        return
    from toffee_app.library.store import Library

    try:
        with Library() as library:
            if all(source.id in library for source in bundle.sources):
                library.bundles.add(bundle)
    except ToffeeError as error:
        _log.warning(f"The bundle was not added to the past bundles. {error}")


def _with_profile(bundle: Bundle) -> Bundle:
    from toffee_app.memory.recall import profile_items, with_profile

    if not profile_items():
        _log.warning("Your profile is empty, so it adds nothing. See `toffee memory profile`.")
    return with_profile(bundle)


def _saved_edits(conversations: Sequence[Conversation]) -> list[Edit]:
    if not library_exists():
        return []
    from toffee_app.library.store import Library

    try:
        with Library() as library:
            return [edit for conversation in conversations for edit in library.edits.of(conversation)]
    except ToffeeError as error:
        _log.warning(f"Any review edits were not applied. {error}")
        return []


def turn_range(conversations: Sequence[Conversation], turns: range | slice | None) -> range | None:
    if turns is None:
        return None
    if len(conversations) > 1:
        raise ToffeeError("A range of turns applies to one conversation, not to several.")
    count = len(conversations[0].turns)
    if not (chosen := range(count)[turns.start : turns.stop]):
        raise ToffeeError(f"That range holds no turns. This conversation's turns are 0 to {count - 1}.")
    return chosen
