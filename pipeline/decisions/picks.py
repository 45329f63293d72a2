"""Replies that choose without naming the choice: "B", "the second one", "yes, do that"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pipeline.decisions.proposals import (
    Menu,
    Option,
    closing_question,
    menus,
    offered_work,
    proposed_fix,
    recommendation,
)
from pipeline.decisions.references import Reference, affirming_clauses, find, is_bare, named, references
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined
from pipeline.statements import DIRECTIVE
from pipeline.words import words_of

_LOOK_BACK = 3  # exchanges in which "option 2" may still be found
_MAX_REJECTED = 4
_REPLY_UNITS = 4
_ADOPTING_TERMS = 3


@dataclass
class Pick:
    text: str
    proposal: list[Unit]
    reply: Unit
    pointer: str = ""  # the words of the reply that stood for the proposal
    rejected: list[str] = field(default_factory=list)
    worked: bool = False
    advice: Unit | None = None  # where the assistant recommended it


def picks(draft: Draft, exchange: Exchange) -> list[Pick]:
    # An answer to a quiz is graded, and decides nothing.
    if not exchange.number or not exchange.said or any("grades" in unit.cues for unit in exchange.answer[:2]):
        return []
    return _from_menus(draft, exchange) or list(_accepted(draft, exchange)) or list(_confirmed(draft, exchange))


def as_pick(menu: Menu, option: Option, reply: Unit, pointer: str = "", also: tuple[Option, ...] = ()) -> Pick:
    """The options beside it become the rejected ones, unless there were too many to have been weighed."""
    others = [other.as_rejected for other in menu.options if other is not option and other not in also]
    return Pick(option.text, option.units, reply, pointer, others if len(others) <= _MAX_REJECTED else [])


def _from_menus(draft: Draft, exchange: Exchange) -> list[Pick]:
    previous = draft.exchanges[exchange.number - 1]
    offered = menus(draft, previous)
    advice = recommendation(previous)
    if advised := advice and recommended_option(draft, previous, advice):
        advised[0].to_choose_from = True
    chosen: dict[Option, tuple[Menu, Unit, str]] = {}

    def choose(candidates: list[Menu], unit: Unit, pointer: str, reference: Reference) -> None:
        for menu in candidates:
            if (option := find(menu, reference)) and not _is_glossed_otherwise(draft, unit, pointer, option):
                chosen.setdefault(option, (menu, unit, pointer))
                return

    first = exchange.said[0]
    if first.marker.isalnum() and not any(unit.marker for unit in exchange.said[1:]) and "curious" not in first.cues:
        # "B. It is cheaper" was parsed as a list of one.
        choose([menu for menu in offered if menu.to_choose_from], first, "", first.marker.lower())
    for unit in exchange.said[:_REPLY_UNITS]:
        if not _may_pick(exchange, unit, follows_pick=bool(chosen)):
            continue
        for clause in affirming_clauses(draft, unit):
            for pointer, reference in references(draft, unit, clause):
                # "Start on block number 1" is no pick from whatever list came last.
                is_plain = is_bare(draft, clause, pointer) or "commit" in unit.cues
                candidates = [menu for menu in offered if menu.to_choose_from or is_plain]
                choose([*candidates, *_earlier_menus(draft, exchange, pointer, reference)], unit, pointer, reference)
            for menu in offered if not chosen else ():
                if option := named(draft, menu, unit, clause):
                    chosen[option] = (menu, unit, "")
                    break
    # "1. Which database?" followed by "1. Postgres" is an answer, not a pick.
    options = tuple(option for option in chosen if not option.text.endswith(("?", "？")))
    found = [as_pick(chosen[option][0], option, *chosen[option][1:], options) for option in options]
    for pick in found:
        pick.advice = advice if advised and advised[1].units is pick.proposal else None
    return found


def _may_pick(exchange: Exchange, unit: Unit, follows_pick: bool) -> bool:
    """A "B." deep in a prompt belongs to a list of the person's own, unless it comes with words that choose."""
    if "hedge" in unit.cues or ("later" in unit.cues and not unit.cues & {"commit", "accept"} and "," not in unit.text):
        return False
    before = exchange.said[: exchange.said.index(unit)]
    opens = follows_pick or not any(earlier.is_question or len(earlier.terms) > _ADOPTING_TERMS for earlier in before)
    return opens or (len(unit.words) > 1 and not unit.marker and not unit.is_question)


def _is_glossed_otherwise(draft: Draft, unit: Unit, pointer: str, option: Option) -> bool:
    """ "#2 (Real Estate)" shows which list is meant."""
    gloss = re.search(rf"{re.escape(pointer)} \(([A-Z][^()]{{2,40}})\)", unit.text) if pointer else None
    return bool(gloss and not draft.lexicon.terms(gloss[1]) & draft.lexicon.terms(option.text))


def _earlier_menus(draft: Draft, exchange: Exchange, pointer: str, reference: Reference) -> list[Menu]:
    if not (str(reference).isalpha() or draft.lexicon.pattern("<option>").search(pointer)):
        return []
    earlier = draft.exchanges[max(0, exchange.number - 1 - _LOOK_BACK) : exchange.number - 1]
    return [menu for other in reversed(earlier) for menu in menus(draft, other) if menu.explicit]


def _accepted(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    previous = draft.exchanges[exchange.number - 1]
    reply = next((unit for unit in exchange.said[:2] if unit.cues & {"accept", "adopt"}), None)
    if reply is None or reply.is_question or reply.cues & {"refuse", "failure", "hedge"}:
        return
    if exchange.said[0].cues & {"refuse", "negation"} and exchange.said[0] is not reply:
        return
    # "Yes" may only answer a question of fact, and "I agree" is about the answer, not about its closing offer.
    offer = None if "agree" in reply.cues else _offer(draft, previous)
    work = offered_work(draft, offer) if offer else ""
    points_back = "pointer" in draft.lexicon.cues(words_of(work)[:4])
    if offer and len(offer.terms) >= 2 and not points_back:
        is_whole = work in (offer.text.rstrip("?？.。 "), "")
        yield Pick(f'Yes to "{offer.text}"' if is_whole else work, [offer], reply)
    elif _adopts(draft, reply) or (offer and offer.is_question and not reply.cues & (DIRECTIVE | {"how_to"})):
        advice = recommendation(previous)
        if advice and (advised := recommended_option(draft, previous, advice)):
            yield replace(as_pick(*advised, reply), advice=advice)
        elif proposal := advice or _fix_carried_out(previous, exchange):
            yield Pick(joined(draft, [proposal]), [proposal], reply)
        elif offer and len(offer.terms) >= 2:
            yield Pick(f'Yes to "{offer.text}"', [offer], reply)


def _fix_carried_out(previous: Exchange, exchange: Exchange) -> Unit | None:
    """What "that" stood for shows in the answer that follows."""
    fix = proposed_fix(previous, exchange.answer_terms, or_done=False)
    is_plain = fix and fix.cues & {"fix", "recommend"} and not fix.cues & {"pleasantry", "introduces"}
    return (
        fix
        if fix and is_plain and (fix.terms & exchange.answer_terms or len(previous.answer) <= _REPLY_UNITS)
        else None
    )


def _offer(draft: Draft, answered: Exchange) -> Unit | None:
    """A closing offer of one thing, which a plain yes accepts."""
    question = closing_question(answered)
    if not question or "offer" not in question.cues or "chatter" in question.cues:
        return None
    is_offer = question.is_question or draft.lexicon.pattern("<offering>").search(question.text)
    return question if is_offer and not draft.lexicon.pattern("<or>").search(question.text) else None


def _adopts(draft: Draft, reply: Unit) -> bool:
    """ "Do it" takes a proposal up; "do it in Rust" is an order of its own."""
    clauses = (
        clause for clause in affirming_clauses(draft, reply) if len(draft.lexicon.terms(clause)) <= _ADOPTING_TERMS
    )
    return any("adopt" in draft.lexicon.cues(words_of(clause)) for clause in clauses)


def _confirmed(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    """ "That worked" keeps the fix that came before it."""
    reply, previous = exchange.said[0], draft.exchanges[exchange.number - 1]
    if "success" in reply.cues and not reply.cues & {"negation", "failure"} and not reply.is_question:
        has_code = any(unit.form == "code" for unit in previous.answer)
        fix = proposed_fix(previous, previous.prompt_terms)
        was_broken = "failure" in previous.cues or any(unit.form == "log" for unit in previous.prompt)
        if fix and has_code and (was_broken or "fixed" in reply.cues) and "introduces" not in fix.cues:
            yield Pick(joined(draft, [fix]), [fix], reply, worked=True)


def recommended_option(draft: Draft, exchange: Exchange, advice: Unit) -> tuple[Menu, Option] | None:
    """The option that the advice stands in, or else the one that it mentions first."""
    for menu in menus(draft, exchange):
        places = {}
        for option in menu.options:
            key = rf"(?<!^)\b(?-i:{option.key.upper()})\b(?![.,]\d)|" if option.key and menu.explicit else ""
            if advice in option.units and not advice.is_question:
                places[option] = -1
            elif mention := re.search(key + re.escape(option.name), advice.text, re.IGNORECASE):
                places[option] = mention.start()
        if places:
            return menu, min(places, key=places.__getitem__)
    return None
