"""Running the engine over one conversation, with what its saved edits say must or must not be read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from parsers.model import Conversation
from pipeline.draft import Draft, Model
from pipeline.redacted import NO_CORRECTIONS, Redacted, redacted
from pipeline.run import check_size, extract
from pipeline.summary.request import closing_summary
from toffee_app.errors import ToffeeError
from toffee_app.library.edits import Action, Edit
from toffee_app.review.withheld import Withheld, standing_drops

if TYPE_CHECKING:
    from toffee_app.library.store import Library


@dataclass(frozen=True)
class Reading:
    turns: range | None
    redact: bool
    model: Model | None
    summary: str
    weights: Mapping[str, float]

    def draft(self, conversation: Conversation, library: Library | None, edits: Sequence[Edit]) -> Draft:
        check_size(conversation, self.turns)
        corrections = library.corrections(conversation.id) if library else NO_CORRECTIONS
        view = redacted(conversation, corrections) if self.redact else Redacted(conversation)
        turns = self.turns or range(len(conversation.turns))
        summary = self.summary or current_text("summary", conversation, edits)
        if (closing := closing_summary(conversation, turns)) and closing.turns:
            turns, summary = closing.turns, summary or closing.text
        return extract(
            view,
            turns=turns,
            model=self.model or (checked_summary(summary) if summary else None),
            weights=self.weights,
            sendable=lambda: Withheld(conversation, view, standing_drops(edits)).conversation(keep_places=True),
        )


def checked_summary(text: str) -> Model:
    """Refuses what is no summary. Few reviews have one, so its engine is loaded only now."""
    from pipeline.summary.engine import Summary

    return Summary(text)


def outgoing(conversation: Conversation, library: Library | None) -> Conversation:
    """What may leave of a conversation: redacted, and less what was dropped. The engine does not run."""
    if library is None:
        return redacted(conversation).conversation
    drops = standing_drops(saved_edits(conversation, library))
    return Withheld(conversation, library.view(conversation), drops).conversation()


def saved_edits(conversation: Conversation, library: Library) -> list[Edit]:
    """Going on without them would print what was dropped."""
    try:
        return library.edits.of(conversation)
    except (ToffeeError, msgspec.DecodeError, UnicodeError) as error:
        cause = error if isinstance(error, ToffeeError) else "One is damaged, or from a newer Toffee."
        raise unreadable_edits(cause) from None


def unreadable_edits(cause: object) -> ToffeeError:
    return ToffeeError(
        f"Your review edits cannot be read, so nothing is handed over: it could hold what you dropped. {cause}"
    )


def current_text(action: Action, conversation: Conversation, edits: Sequence[Edit]) -> str:
    """The latest next step or summary, unless the conversation has gone on since."""
    given = [edit for edit in edits if edit.action == action and edit.source == conversation.id]
    return given[-1].text or "" if given and given[-1].seen == conversation.turns[-1].key else ""
