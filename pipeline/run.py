"""Stages 1 to 7, in order, over one draft. Stage 8 is in pipeline.stages.bundle, as review comes between."""

from collections.abc import Callable, Mapping

from bundles.model import Source
from parsers.model import Conversation
from pipeline.draft import Draft, Model
from pipeline.errors import PipelineError
from pipeline.stages import entities, knowledge, preferences, ranking
from pipeline.stages.code import stage as code
from pipeline.stages.decisions import stage as decisions
from pipeline.stages.parse import stage as parse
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


def new_draft(conversation: Conversation, turns: range | None = None) -> Draft:
    turns = range(len(conversation.turns)) if turns is None else turns
    chosen = [turn for turn in conversation.turns[turns.start : turns.stop] if turn.role != "tool"]
    if sum(len(turn.content) for turn in chosen) > MAX_CHARS:
        raise PipelineError(f"The conversation has over {MAX_CHARS:,} characters. Pack a part of it with --turns A:B.")
    source = Source(
        id=conversation.id, platform=conversation.platform, title=conversation.title, updated=conversation.updated
    )
    return Draft(conversation, source, lexicon_for(turn.content for turn in chosen), turns)


def extract(
    conversation: Conversation,
    *,
    focus: str = "",
    turns: range | None = None,
    redact: bool = True,
    model: Model | None = None,
    weights: Mapping[str, float] | None = None,
) -> Draft:
    draft = new_draft(conversation, turns)
    draft.focus, draft.redact, draft.model, draft.weights = focus, redact, model, weights or {}
    for stage in STAGES:
        stage(draft)
    draft.analyses.clear()
    return draft
