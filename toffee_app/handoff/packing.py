"""The one way to pack. The command line, the terminal app, the MCP server and the API all go through `Packing`."""

from __future__ import annotations

import dataclasses
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bundles.dialogue import Works
from bundles.model import Bundle, Target
from bundles.text import one_line, shortened
from parsers.model import Conversation
from pipeline.merge import oldest_first
from toffee_app import settings
from toffee_app.errors import ToffeeError
from toffee_app.handoff import whereabouts
from toffee_app.handoff.outgoing import Handoff
from toffee_app.handoff.rendering import checked_target
from toffee_app.handoff.transcript import transcript
from toffee_app.handoff.turn_ranges import turn_range
from toffee_app.library.location import library_exists
from toffee_app.review.reading import unreadable_edits
from toffee_app.review.session import Review
from toffee_app.system.files import write_atomically
from toffee_app.system.plural import counted

if TYPE_CHECKING:
    from pipeline.draft import Model
    from toffee_app.handoff.sources import Readable
    from toffee_app.library.store import Library

_READING_CHOICES = {"turns", "redact", "model", "summary", "weights"}
_QUOTED_CHARS = 80


@dataclass(frozen=True)
class Choices:
    budget: int | str | None = None
    target: Target = "markdown"
    emphasis: str = ""  # what bears on it is favoured
    next_step: str = ""  # in place of the one that was set in review
    transcript: str = ""  # the name of the transcript file that will be attached
    profile: bool = False
    turns: range | slice | None = None
    redact: bool = True
    model: Model | None = None
    summary: str = ""  # in place of one that was pasted in review, or that ends the chat
    weights: Mapping[str, float] | None = None


class Packing:
    """A review, and the choices that make a hand-off of it. `budget` and `target` default to the settings."""

    def __init__(self, conversations: Sequence[Conversation], library: Library | None, **choices: Any) -> None:
        defaults = settings.load()
        choices["target"] = checked_target(choices.get("target") or defaults.target)
        choices["budget"] = defaults.budget if choices.get("budget") is None else choices["budget"]
        self.choices = Choices(**choices)
        self._conversations, self._library = conversations, library
        self._noted: set[str] = set()
        self.review = self._review(self.choices)

    @classmethod
    def open(cls, library: Library, ids: Sequence[str], **choices: Any) -> Packing:
        return cls([library.get(each) for each in dict.fromkeys(ids)], library, **choices)

    def handoff(self) -> Handoff:
        return self._handoff(self.review, self.choices)

    def change(self, **changes: Any) -> Handoff:
        """Choices that give no bundle, such as a budget too small for the header, are refused and the old ones stay."""
        choices = dataclasses.replace(self.choices, **changes)
        review = self._review(choices) if changes.keys() & _READING_CHOICES else self.review
        handoff = self._handoff(review, choices)
        self.review, self.choices = review, choices
        return handoff

    def transcript(self) -> str:
        """The packed turns as Markdown: redacted, and less what was dropped."""
        drafts = oldest_first(self.review.drafts)
        return transcript([(self.review.outgoing(draft.source.id), draft.turns) for draft in drafts])

    def save_transcript(self, path: Path) -> None:
        write_atomically(path, self.transcript().encode())

    def note_files(self, sources: Sequence[object], always: bool = False) -> None:
        """Lets an agent print any turn of a conversation that was read from one of these files."""
        files = [Path(each) for each in sources if isinstance(each, str | os.PathLike) and os.path.exists(each)]  # noqa: PTH110
        wanted = always or self.choices.target == "agents"
        if files and (ids := [draft.source.id for draft in self.review.drafts if wanted or draft.source.agent]):
            with suppress(OSError, ToffeeError):  # then the text does not promise it
                whereabouts.note(ids, files)
                self._noted.update(ids)

    def _review(self, choices: Choices) -> Review:
        return Review(
            self._conversations,
            self._library,
            turns=turn_range(self._conversations, choices.turns),
            redact=choices.redact,
            model=choices.model,
            summary=choices.summary,
            weights=choices.weights,
        )

    def _handoff(self, review: Review, choices: Choices) -> Handoff:
        for source in (draft.source for draft in review.drafts):
            source.reachable = (
                source.agent or source.id in self._noted or bool(self._library and source.id in self._library)
            )
        bundle = review.bundle(
            choices.budget,
            choices.target,
            emphasis=choices.emphasis,
            next_step=choices.next_step,
            transcript=choices.transcript,
        )
        notes = list(_review_notes(review))
        if choices.profile:
            from toffee_app.memory.recall import profile_items, with_profile

            notes += [] if profile_items() else ["Your profile is empty, so it adds nothing."]
            bundle = with_profile(bundle)
        return Handoff.of(bundle, [*notes, *_bundle_notes(bundle, review)])


def pack(
    *sources: Readable,
    conversation: str | Sequence[str] = (),
    budget: int | str | None = None,
    target: Target | None = None,
    focus: str = "",
    turns: range | slice | None = None,
    redact: bool = True,
    model: str | Model | None = None,
    weights: Mapping[str, float] | None = None,
    profile: bool = False,
    summary: str = "",
    next_step: str = "",
) -> Bundle:
    """An unsigned bundle of the sources, with the edits made in review applied.

    A source is whatever `read` takes. `conversation` chooses, by id or title, within an export that holds several.
    `budget` and `target` default to the settings, and `weights` to what feedback has taught. `profile` adds the
    personal profile. `summary` is an AI's own summary, to check and complete. A `model`, such as "ollama:llama3.2",
    is called without asking.
    """
    from toffee_app.handoff.sources import select  # with every parser, which a review of the library never needs

    if model and summary:
        raise ToffeeError("Give a summary or a model, not both.")
    if isinstance(model, str):
        from toffee_app.llm import models

        model = models.model(model)
    with opened_library() as library:
        conversations = select(
            sources, [conversation] if isinstance(conversation, str) else conversation or (), library
        )
        packing = Packing(
            conversations,
            library,
            budget=budget,
            target=target,
            emphasis=focus,
            next_step=next_step,
            profile=profile,
            turns=turns,
            redact=redact,
            model=model,
            summary=summary,
            weights=weights,
        )
        packing.note_files(sources)
        handoff = packing.handoff()
    for note in handoff.notes:
        logging.getLogger("toffee").warning(note)
    return handoff.bundle


@contextmanager
def opened_library() -> Iterator[Library | None]:
    """The person's library, if they have one."""
    if not library_exists():
        yield None
        return
    from toffee_app.library.store import Library

    try:
        library = Library()
    except ToffeeError as error:
        raise unreadable_edits(error) from None
    with library:
        yield library


def _review_notes(review: Review) -> Iterator[str]:
    if unmatched := review.unmatched:
        examples = "; ".join(edit.describe() for edit in unmatched[-3:] if edit.action != "drop")
        yield f"{counted(len(unmatched), 'review edit')} matched no item{f' ({examples})' if examples else ''}."
    if doubtful := {spot.value for view in review.views.values() for spot in view.doubtful}:
        yield f"{counted(len(doubtful), 'value')} that may be secret stayed in. The review lists them."
    stated = [item for item in review.items if item.origin == "model" and item.kind != "code"]
    if len(stated) > 2 and sum(bool(item.unsupported) and not item.turns for item in stated) * 2 > len(stated):
        yield "Most of the summary has no source in this conversation. Is it of another one?"
    for item in sorted(review.items, key=lambda item: item.order):
        if item.unsupported and item.origin == "model":
            lacking, statement = ", ".join(item.unsupported), shortened(one_line(item.text), _QUOTED_CHARS)
            yield f'Not in the conversation: {lacking} (in "{statement}").'


def _bundle_notes(bundle: Bundle, review: Review) -> Iterator[str]:
    printed = {item.id for item in bundle.items if item.selected and not item.abridged}
    works = Works.printed(bundle.items)
    lacking = [
        item
        for item in review.items
        if (item.pinned or item.origin == "model") and item.status == "active" and item.id not in printed
        if not (item.excerpt and works.hold(item))
    ]
    if pinned := sum(item.pinned for item in lacking):
        yield f"{counted(pinned, 'pinned item')} did not fit. Raise the budget to include what is pinned."
    if stated := sum(not item.pinned for item in lacking):
        yield f"{counted(stated, 'statement')} of the AI's brief did not fit. Raise the budget to include them all."
