"""Sure decisions, likely ones for review, failures, and where the chat stopped."""

from bundles.model import Passage
from pipeline.draft import Draft, Unit
from pipeline.scoring.claims import likeliest
from pipeline.stages.decisions.agent_work.established import add_answered_questions, add_failed_commands
from pipeline.stages.decisions.agent_work.last_steps import add_last_steps, untested
from pipeline.stages.decisions.links import links
from pipeline.stages.decisions.sure import is_outright, is_plain_statement, is_sure, picked_choice, stated_choice

_BRIEF_TERMS = 3
_RECENT_EXCHANGES = 4
_LONG_ANSWER_CHARS = 1500


def run(draft: Draft) -> None:
    add_failed_commands(draft)
    add_last_steps(draft)
    _add_where_it_stopped(draft)
    if draft.model:
        draft.add_from_model("decision", "dead_end", "open")
        return
    add_answered_questions(draft)
    likely = likeliest(draft, "decision")
    for exchange in draft.exchanges:
        for unit in exchange.said:
            if unit in likely or unit.cues & {"commit", "choose"} or unit in links(draft).picks:
                _add_decision(draft, unit, likely.get(unit))
            if len(unit.terms) > _BRIEF_TERMS:
                _add_outcome(draft, unit)


def _add_decision(draft: Draft, unit: Unit, chance: float | None) -> None:
    picks = links(draft).picks.get(unit, [])
    choice = picked_choice(draft.lexicon, picks) if picks else stated_choice(draft.lexicon, unit)
    cited = [unit, *(pick.option.unit for pick in picks)]
    if is_sure(draft, unit, choice, picks):
        draft.add("decision", choice.text, cited, rejected=choice.rejected, reason=choice.reason)
    elif chance is not None or any(pick.menu.to_choose_from for pick in picks) or is_outright(draft, unit, "commit"):
        # A reply that says little is shown with what it answers, and one that adds to a pick keeps its own words.
        answered = links(draft).answered.get(unit, []) if len(unit.terms) <= _BRIEF_TERMS else []
        if picks:
            text = f"{unit.text} → {choice.text}" if len(unit.terms - choice.subject) > 1 else choice.text
        else:
            text = " ".join([*(f"{each.text} →" for each in answered[:1]), unit.text])
            cited += answered[:1]
        draft.add("decision", text, cited, likely=True, score=chance or 0.0)


def _add_outcome(draft: Draft, unit: Unit) -> None:
    if "pointer" in draft.lexicon.cues(unit.words[:4]):
        return
    if {"tried", "failure"} <= unit.cues and is_plain_statement(unit):
        draft.add("dead_end", unit.text, [unit])
    elif (
        "unsettled" in unit.cues and not unit.is_question and len(draft.exchanges) - unit.exchange <= _RECENT_EXCHANGES
    ):
        later = draft.exchanges[unit.exchange + 1 :]
        if not any(unit.terms & exchange.said_terms for exchange in later):
            draft.add("open", unit.text, [unit])


def _add_where_it_stopped(draft: Draft) -> None:
    if not draft.exchanges:
        return
    last = draft.packed_turns[-1]
    cause = f" ({last.cut_off})" if last.cut_off else ""
    if last.role in ("user", "attachment"):
        state = f"My last message was not answered{cause}: the answer is still owed."
    elif cause or _breaks_off(draft, draft.units[-1]):
        state = f"The last answer was cut off{cause}: the rest is still owed.{untested(draft)}"
    elif last.role == "tool" or (draft.source.agent and last.content.endswith(":")):
        state = f"The session ends in the middle of the work, before any closing report.{untested(draft)}"
    else:
        return
    draft.add("open", state, role="stop", origin="tool", turns=[last.index], passages=[Passage(last.index, 0, 0)])


def _breaks_off(draft: Draft, unit: Unit) -> bool:
    """Inside a fence, or in the middle of a long answer's sentence."""
    if unit.block:
        return (
            unit.speaker == "assistant"
            and unit.block.fenced
            and not draft.quote(unit).rstrip().endswith(("```", "~~~"))
        )
    return (
        unit.form == "sentence"
        and unit.end > _LONG_ANSWER_CHARS
        and len(unit.words) > 3
        and draft.quote(unit)[-1:].islower()
        and "://" not in unit.text
    )
