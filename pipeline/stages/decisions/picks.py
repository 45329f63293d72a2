"""Replies that choose from a list: "B", "the second one", "the Twilio one"."""

import re
from dataclasses import dataclass, field

from pipeline.draft import Draft, Exchange, Unit
from pipeline.stages.decisions.proposals import (
    Menu,
    Option,
    menus,
    recommendation,
)
from pipeline.stages.decisions.references import Reference, affirming_clauses, find, is_bare, named, references, settles

_LOOK_BACK = 3  # exchanges in which "option 2" may still be found
_MAX_REJECTED = 4
_REPLY_UNITS = 4
_COURTESY_TERMS = 3


@dataclass
class Pick:
    text: str
    proposal: list[Unit]
    reply: Unit
    pointer: str = ""  # the words of the reply that stood for the proposal
    rejected: list[str] = field(default_factory=list)
    worked: bool = False
    advice: Unit | None = None  # where the assistant recommended it
    question: Unit | None = None  # the either-or that it answers


def as_pick(menu: Menu, option: Option, reply: Unit, pointer: str = "", also: tuple[Option, ...] = ()) -> Pick:
    """The options beside it become the rejected ones, unless there were too many to have been weighed."""
    others = [other.as_rejected for other in menu.options if other is not option and other not in also]
    rejected = others if len(others) <= _MAX_REJECTED else []
    return Pick(option.text, option.units, reply, pointer, rejected, question=menu.question)


def from_menus(draft: Draft, exchange: Exchange) -> list[Pick]:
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
            # After one pick, only another question of the same answer is left to be answered by name.
            answered = [menu for menu, _, _ in chosen.values()]
            for menu in [*offered, *(_recent_menus(draft, exchange) if settles(draft, clause) else ())]:
                is_open = not answered or (menu.question and menu not in answered)
                if is_open and (option := named(draft, menu, unit, clause)):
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
    opens = follows_pick or not any(earlier.is_question or len(earlier.terms) > _COURTESY_TERMS for earlier in before)
    return opens or (len(unit.words) > 1 and not unit.marker and not unit.is_question)


def _is_glossed_otherwise(draft: Draft, unit: Unit, pointer: str, option: Option) -> bool:
    """ "#2 (Real Estate)" shows which list is meant."""
    gloss = re.search(rf"{re.escape(pointer)} \(([A-Z][^()]{{2,40}})\)", unit.text) if pointer else None
    return bool(gloss and not draft.lexicon.terms(gloss[1]) & draft.lexicon.terms(option.text))


def _earlier_menus(draft: Draft, exchange: Exchange, pointer: str, reference: Reference) -> list[Menu]:
    if not (str(reference).isalpha() or draft.lexicon.pattern("<option>").search(pointer)):
        return []
    return _recent_menus(draft, exchange)


def _recent_menus(draft: Draft, exchange: Exchange) -> list[Menu]:
    earlier = draft.exchanges[max(0, exchange.number - 1 - _LOOK_BACK) : exchange.number - 1]
    return [menu for other in reversed(earlier) for menu in menus(draft, other) if menu.explicit]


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
