"""Replies that choose without naming the choice: "B", "the second one", "yes, do that"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.decisions.proposals import (
    Menu,
    Option,
    closing_question,
    menus,
    offered_work,
    proposed_fix,
    recommendation,
)
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined
from pipeline.words import words_of

_LOOK_BACK = 3  # exchanges in which "option 2" may still be found
_MAX_REJECTED = 4
_REPLY_UNITS = 4
_CLAUSE = re.compile(r"[,;:，；、]| [-–—] ")
_ORDINALS = 5


@dataclass
class Pick:
    text: str
    proposal: list[Unit]
    reply: Unit
    pointer: str = ""  # the words of the reply that stood for the proposal
    rejected: list[str] = field(default_factory=list)
    worked: bool = False


def picks(draft: Draft, exchange: Exchange) -> list[Pick]:
    if not exchange.number or not exchange.said:
        return []
    return list(_from_menus(draft, exchange)) or list(_accepted(draft, exchange)) or list(_confirmed(draft, exchange))


def _from_menus(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    previous = menus(draft, draft.exchanges[exchange.number - 1])
    if not previous and not draft.lexicon.pattern("<option>").search(exchange.said[0].text):
        return
    chosen: dict[Option, tuple[Menu, Unit, str]] = {}
    for unit in exchange.said[:_REPLY_UNITS]:
        if "hedge" in unit.cues:
            continue
        for clause in _affirming_clauses(draft, unit):
            for pointer, reference in _references(draft, exchange, unit, clause):
                for menu in previous or _earlier_menus(draft, exchange, pointer):
                    if option := _find(menu, reference):
                        chosen.setdefault(option, (menu, unit, pointer))
                        break
            if not chosen and (named := _named(draft, previous, unit, clause)):
                chosen[named[1]] = (named[0], unit, "")
    for option, (menu, unit, pointer) in chosen.items():
        # "1. Which database?" followed by "1. Postgres" is an answer, not a pick.
        if not option.text.endswith(("?", "？")):
            yield Pick(option.text, option.units, unit, pointer, _siblings(menu, list(chosen)))


def _siblings(menu: Menu, chosen: list[Option]) -> list[str]:
    others = [option.name for option in menu.options if option not in chosen]
    return others if len(others) <= _MAX_REJECTED else []


def _affirming_clauses(draft: Draft, unit: Unit) -> Iterator[str]:
    for clause in _CLAUSE.split(unit.text):
        cues = draft.lexicon.cues(words_of(clause))
        asks = "ask" in cues or (clause.endswith(("?", "？")) and not cues & {"order", "choose"})
        if asks:
            return
        if not cues & {"negation", "refuse", "failure"}:
            yield clause.strip()


def _earlier_menus(draft: Draft, exchange: Exchange, pointer: str) -> list[Menu]:
    if not draft.lexicon.pattern("<option>").search(pointer):
        return []
    earlier = draft.exchanges[max(0, exchange.number - _LOOK_BACK) : exchange.number - 1]
    return [menu for other in reversed(earlier) for menu in menus(draft, other) if menu.explicit]


def _references(draft: Draft, exchange: Exchange, unit: Unit, clause: str) -> Iterator[tuple[str, str | int]]:
    """Each pointer in a clause, with the key or the position that it points at."""
    lexicon = draft.lexicon
    marked = [other for other in exchange.said[:_REPLY_UNITS] if other.marker]
    if unit is exchange.said[0] and marked == [unit] and unit.marker.isalnum() and unit.marker != "1":
        yield "", unit.marker.lower()
    key = r"\(?#?([1-9a-h])\)?"
    for match in lexicon.pattern(rf"(?:<option> ?|#)#?([1-9]|(?-i:[A-H])|[b-h]|a(?=\W*$))(?![a-z0-9]|[.,]\d)").finditer(
        clause
    ):
        yield match[0], match[1].lower()
    bare = lexicon.pattern(
        rf"^(?:<picking> ?)*{key}(?: ?(?:<and>|&|\+) ?{key})?(?= ?(?:$|[.!。！](?!\d)|<picked>))"
    ).match(clause)
    if bare:
        yield from ((bare[0], found.lower()) for found in bare.groups() if found)
    for position in (*range(_ORDINALS), -1):
        ordinal = lexicon.phrases("ordinals", position) if position >= 0 else "<last>"
        template = (
            rf"(?:<picking> ?)*{ordinal} ?(?:<one>|<option>)|(?:<picking> ?)+{ordinal}(?= ?(?:$|[.!。！]|<picked>))"
        )
        if len(clause) < 200 and (found := lexicon.pattern(rf"{template}|^{ordinal}(?=\W*$|<picked>)").search(clause)):
            yield found[0], position


def _find(menu: Menu, reference: str | int) -> Option | None:
    if isinstance(reference, str):
        keyed = next((option for option in menu.options if option.key == reference), None)
        if keyed or not reference.isdigit() or menu.options[0].key:
            return keyed
        reference = int(reference) - 1
    return menu.options[reference] if reference < len(menu.options) else None


def _named(draft: Draft, candidates: list[Menu], unit: Unit, clause: str) -> tuple[Menu, Option] | None:
    """The one option whose name the clause uses, when the clause chooses or is nothing but that name."""
    terms = draft.lexicon.terms(clause)
    for menu in candidates:
        names = [draft.lexicon.terms(option.name) for option in menu.options]
        own = [name.difference(*names[:at], *names[at + 1 :]) for at, name in enumerate(names[:12])]
        hits = [at for at, name in enumerate(own) if name and len(name & terms) * 2 >= len(name)]
        if len(hits) == 1 and ("choose" in unit.cues or (menu.explicit and terms <= names[hits[0]])):
            return menu, menu.options[hits[0]]
    return None


def _accepted(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    previous = draft.exchanges[exchange.number - 1]
    reply = next((unit for unit in exchange.said[:2] if unit.cues & {"accept", "adopt"}), None)
    if reply is None or reply.is_question or reply.cues & {"refuse", "failure", "hedge"}:
        return
    if exchange.said[0].cues & {"refuse", "negation"} and exchange.said[0] is not reply:
        return
    question, advice = closing_question(previous), recommendation(previous)
    offer = question if question and "offer" in question.cues and "chatter" not in question.cues else None
    # "Yes" may only answer a question of fact, and "I agree" is about the answer, not about its closing offer.
    if offer and "agree" not in reply.cues and not draft.lexicon.pattern("<or>").search(offer.text):
        work = offered_work(draft, offer)
        if len(offer.terms) >= 2 and "pointer" not in draft.lexicon.cues(words_of(work)[-2:]):
            yield Pick(work[:1].upper() + work[1:], [offer], reply)
            return
    if "adopt" not in reply.cues and not offer:
        return
    if advice and (pick := _recommended_option(draft, previous, advice, reply)):
        yield pick
    elif proposal := advice or proposed_fix(previous, offer.terms if offer else exchange.answer_terms):
        yield Pick(joined(draft, [proposal]), [proposal], reply)


def _confirmed(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    """ "That worked" keeps the fix that came before it."""
    reply, previous = exchange.said[0], draft.exchanges[exchange.number - 1]
    if "success" in reply.cues and not reply.cues & {"negation", "failure"} and not reply.is_question:
        has_code = any(unit.form == "code" for unit in previous.answer)
        fix = proposed_fix(previous, previous.prompt_terms)
        if fix and has_code and "introduces" not in fix.cues:
            yield Pick(joined(draft, [fix]), [fix], reply, worked=True)


def _recommended_option(draft: Draft, exchange: Exchange, advice: Unit, reply: Unit) -> Pick | None:
    for menu in menus(draft, exchange):
        for option in menu.options:
            by_key = option.key and re.search(rf"\b{option.key.upper()}\b(?![.,]\d)", advice.text[1:])
            if advice in option.units or (by_key and menu.explicit) or option.name.lower() in advice.text.lower():
                return Pick(option.text, option.units, reply, "", _siblings(menu, [option]))
    return None
