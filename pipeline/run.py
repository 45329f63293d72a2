"""Stages 1 to 7, in order, over one draft. Stage 8 is in pipeline.stages.bundle, as review comes between."""

from collections.abc import Callable, Mapping

from bundles.model import Source
from parsers.model import Conversation
from pipeline.draft import Draft, Model
from pipeline.errors import PipelineError
from pipeline.redacted import Redacted, redacted
from pipeline.stages import entities, knowledge, preferences
from pipeline.stages.code import stage as code
from pipeline.stages.decisions import stage as decisions
from pipeline.stages.parse import stage as parse
from pipeline.stages.ranking import stage as ranking
from pipeline.text.cues import lexicon_for

MAX_CHARS = 20_000_000

STAGES: tuple[Callable[[Draft], None], ...] = (
    parse.run,
    entities.run,
    decisions.run,
    preferences.run,
    knowledge.run,
    code.run,
    ranking.run,
)


def check_size(conversation: Conversation, turns: range | None) -> None:
    chosen = conversation.turns[turns.start : turns.stop] if turns else conversation.turns
    if sum(len(turn.content) for turn in chosen if turn.role != "tool") > MAX_CHARS:
        raise PipelineError(f"The conversation has over {MAX_CHARS:,} characters. Pack a range of its turns.")


def new_draft(conversation: Conversation | Redacted, turns: range | None = None) -> Draft:
    if isinstance(conversation, Conversation):
        check_size(conversation, turns)
        conversation = redacted(conversation)
    shown = conversation.conversation
    turns = range(len(shown.turns)) if turns is None else turns
    source = Source(
        id=shown.id,
        platform=shown.platform,
        title=shown.title,
        updated=shown.updated,
        turns=(turns.start, turns.stop),
        prompts=sum(
            turn.role == "user" and bool(turn.content.strip()) for turn in shown.turns[turns.start : turns.stop]
        ),
        missing=list(shown.missing),
        agent=bool(shown.directory) or any(turn.tool and turn.tool.changed for turn in shown.turns),
    )
    spoken = (turn.content for turn in shown.turns[turns.start : turns.stop] if turn.role != "tool")
    return Draft(conversation, source, lexicon_for(spoken), turns)


def extract(
    conversation: Conversation | Redacted,
    *,
    turns: range | None = None,
    model: Model | None = None,
    weights: Mapping[str, float] | None = None,
    sendable: Callable[[], Conversation] | None = None,
) -> Draft:
    """A conversation is redacted first, unless it comes as a view. `sendable` gives what a model may be sent of it."""
    draft = new_draft(conversation, turns)
    draft.model, draft.weights, draft.sendable = model, weights or {}, sendable
    for stage in STAGES:
        stage(draft)
    draft.analyses.clear()
    return draft
