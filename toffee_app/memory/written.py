"""Which of an AI's checked lines last. It wrote them for the next chat, so many tell only where the work stood."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from bundles.model import Item
from bundles.wording import SEE_WORK
from toffee_app.memory.wording import says

if TYPE_CHECKING:
    from pipeline.draft import Draft

Fate = Literal["kept", "suggested", "left"]


def fate_of(line: Item, said: Sequence[Item]) -> Fate:
    """`said` are the person's sentences. In doubt a line is suggested, which costs one key; a wrong one misleads."""
    if says(line.text, "role", "summary_title") or SEE_WORK in line.text:
        return "left"
    if line.kind == "goal":  # a finished task reads as an order to the next agent
        return "suggested"
    if says(line.text, "in_flight"):
        return "left" if line.kind in ("fact", "dead_end") else "suggested"
    if line.kind == "dead_end":
        fate = _of_failure(line)
    elif line.kind == "fact":
        fate = _of_fact(line, said)
    else:
        fate = _of_choice(line)
    # The checker's note or role says that the person never said it.
    is_doubted = line.likely or line.unsupported or line.note or line.role
    is_deed = line.kind != "decision" and says(line.text, "deed")
    waits = is_doubted or is_deed or says(line.text, "provisional", "vague_subject")
    return "suggested" if fate == "kept" and waits else fate


def work_captions(draft: Draft) -> list[str]:
    from pipeline.summary.engine import Summary

    return draft.model.work_captions(draft) if isinstance(draft.model, Summary) else []


def _of_choice(line: Item) -> Fate:
    is_step = line.kind == "decision" and not line.rejected and says(line.text, "step", "event")
    return "suggested" if is_step and not says(line.text, "standing", "footing") else "kept"


def _of_fact(line: Item, said: Sequence[Item]) -> Fate:
    if says(line.text, "footing"):  # "we now have 4,000 users" lasts, and has its date
        return "kept"
    is_passing = says(line.text, "event", "current", "measure", "error_report")
    needs_heading = bool(line.topic) and not says(line.topic, "plain_topic")
    return "suggested" if is_passing or needs_heading or _is_explanation(line, said) else "kept"


def _of_failure(line: Item) -> Fate:
    """Most are bugs that the same chat mended. One is a lesson if it says what cannot be used, and why."""
    if says(line.text, "mended"):
        return "left"
    has_cause = bool(line.reason) or says(line.text, "cause")
    return "kept" if has_cause and says(line.text, "identifier", "specific") else "suggested"


def _is_explanation(line: Item, said: Sequence[Item]) -> bool:
    """It rests only on questions about how things work, and on their answers."""
    own = [sentence for sentence in said if sentence.source == line.source]
    prompts = {sentence.turns[0] for sentence in own}
    asking = {sentence.turns[0] for sentence in own if says(sentence.text, "asks_why")}
    answered = {max((prompt for prompt in prompts if prompt <= turn), default=-1) for turn in line.turns}
    return bool(answered) and answered <= asking
