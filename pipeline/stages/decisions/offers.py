"""Replies that accept without naming what: "yes", "do that", "that worked"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined, shortened
from pipeline.stages.decisions.picks import Pick, as_pick, recommended_option
from pipeline.stages.decisions.proposals import (
    closing_question,
    offered_work,
    proposed_fix,
    recommendation,
)
from pipeline.stages.decisions.references import affirming_clauses
from pipeline.statements import DIRECTIVE, MAX_CHARS
from pipeline.text.words import share_within, words_of

_ADOPTING_TERMS = 3
_SHORT_ANSWER_UNITS = 8
_ASIDE = re.compile(r"\([^()]*\)")


def accepted(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    previous = draft.exchanges[exchange.number - 1]
    reply = next((unit for unit in exchange.said[:2] if unit.cues & {"accept", "adopt"}), None)
    if reply is None or reply.is_question or reply.cues & {"refuse", "failure", "hedge"}:
        return
    if exchange.said[0].cues & {"refuse", "negation"} and exchange.said[0] is not reply:
        return
    # "Yes" may only answer a question of fact, and "I agree" is about the answer, not about its closing offer.
    offer = None if "agree" in reply.cues else _offer(draft, previous)
    if offer and (pick := _offered(draft, previous, offer, reply)):
        yield pick
    elif (
        _adopts(draft, reply)
        or _was_checked(previous)
        or (offer and offer.is_question and not reply.cues & (DIRECTIVE | {"how_to"}))
    ):
        advice = recommendation(previous)
        if advice and (advised := recommended_option(draft, previous, advice)):
            yield replace(as_pick(*advised, reply), advice=advice)
        elif proposal := advice or _fix_carried_out(previous, exchange):
            yield Pick(joined(draft, [proposal]), [proposal], reply)
        elif offer and len(offer.terms) >= 2:
            yield Pick(_yes_to(offer), [offer], reply)


def _was_checked(answered: Exchange) -> bool:
    return any(unit.is_question and "checks" in unit.cues for unit in answered.answer[-1:])


def _offered(draft: Draft, previous: Exchange, offer: Unit, reply: Unit) -> Pick | None:
    """The work that an offer spells out, in its own sentence or in a list under it."""
    if listed := [unit for unit in previous.answer if unit.lead is offer and unit.form == "item"]:
        return Pick(shortened(joined(draft, listed), MAX_CHARS), [offer, *listed], reply)
    work = offered_work(draft, offer)
    points_back = "pointer" in draft.lexicon.cues(words_of(work)[:4]) and len(draft.lexicon.terms(work)) <= 3
    if len(offer.terms) < 2 or points_back:
        return None
    return Pick(_yes_to(offer) if not work or offer.text.startswith(work) else work, [offer], reply)


def _yes_to(offer: Unit) -> str:
    return f'Yes to "{offer.text.removesuffix(".")}"'


def _fix_carried_out(previous: Exchange, exchange: Exchange) -> Unit | None:
    """What "that" stood for. In a long answer that is a guess, unless the answer that follows bears it out."""
    fix = proposed_fix(previous, exchange.answer_terms, or_done=False)
    if not fix or not fix.cues & {"fix", "recommend"} or fix.cues & {"pleasantry", "introduces"}:
        return None
    is_short = len(previous.answer) <= _SHORT_ANSWER_UNITS
    return (
        fix if is_short or (fix.form == "sentence" and share_within(fix.terms, exchange.answer_terms) >= 0.5) else None
    )


def _offer(draft: Draft, answered: Exchange) -> Unit | None:
    """A closing offer of one thing, which a plain yes accepts."""
    question = closing_question(answered)
    if not question or "offer" not in question.cues or "chatter" in question.cues:
        return None
    is_offer = question.is_question or draft.lexicon.pattern("<offering>").search(question.text)
    has_choice = draft.lexicon.pattern("<or>").search(_ASIDE.sub("", question.text))
    return question if is_offer and not has_choice else None


def _adopts(draft: Draft, reply: Unit) -> bool:
    """ "Do it" takes a proposal up; "do it in Rust" is an order of its own."""
    clauses = (
        clause for clause in affirming_clauses(draft, reply) if len(draft.lexicon.terms(clause)) <= _ADOPTING_TERMS
    )
    return any("adopt" in draft.lexicon.cues(words_of(clause)) for clause in clauses)


def confirmed(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    """ "That worked" keeps the fix that came before it."""
    reply, previous = exchange.said[0], draft.exchanges[exchange.number - 1]
    if "success" in reply.cues and not reply.cues & {"negation", "failure"} and not reply.is_question:
        has_code = any(unit.form == "code" for unit in previous.answer)
        fix = proposed_fix(previous, previous.prompt_terms)
        if fix and has_code and (previous.asks_for_a_fix or "fixed" in reply.cues) and "introduces" not in fix.cues:
            yield Pick(joined(draft, [fix]), [fix], reply, worked=True)
