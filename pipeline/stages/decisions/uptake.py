"""Silent uptake: the person never says yes, but builds on what was proposed.

It takes a real proposal, a name that the assistant brought in with it, and the person using that name for their own
work. Asking what the name means, or weighing it against its rivals, is not taking it up.
"""

from collections.abc import Iterator

from pipeline.analysis import once, usage
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined
from pipeline.stages.decisions.picks import Pick, as_pick, recommended_option
from pipeline.stages.decisions.proposals import Option, menus, recommendation
from pipeline.text.names import names
from pipeline.text.words import share_within

_DOUBTS = {"refuse", "failure", "hedge", "negation", "curious", "later", "if"}
_BUILDS = {"order", "choose", "want", "produce", "imperative", "how_to", "success", "did"}
_NAME_MARKS = {"proper", "camel", "acronym", "library", "code"}
_MIN_LATER_USES = 2
_LABEL_TERMS = 4


def taken_up(draft: Draft, exchange: Exchange) -> Iterator[Pick]:
    """At most one proposal of the previous answer."""
    previous = draft.exchanges[exchange.number - 1] if exchange.number else None
    if previous is None or not exchange.said or exchange.said[0].cues & {"refuse", "failure"}:
        return
    used = usage(draft)
    for reply in exchange.said:
        coined = {term for term in reply.terms if used.introduced_by_assistant(term) == previous.number}
        if coined and not reply.cues & _DOUBTS and (pick := _proposal(draft, previous, reply, coined)):
            yield pick
            return


def _proposal(draft: Draft, previous: Exchange, reply: Unit, coined: set[str]) -> Pick | None:
    builds = bool(reply.cues & _BUILDS)
    advice = recommendation(previous)
    advised = recommended_option(draft, previous, advice) if advice else None
    for menu in menus(draft, previous):
        named = [option for option in menu.options if draft.lexicon.terms(option.name) & coined]
        if len(named) > 1:
            return None
        if named and _is_called_by_name(draft, named[0], reply, coined):
            is_advised = advised is not None and advised[1] is named[0]
            is_used_again = any(len(usage(draft).prompts[term]) > 1 for term in coined)
            if (builds and (menu.to_choose_from or is_advised)) or (is_advised and is_used_again):
                return as_pick(menu, named[0], reply)
    lasting = {term for term in coined & _name_terms(draft) if _later_uses(draft, term) >= _MIN_LATER_USES}
    if not advice or advice.cues & {"dangling", "offer", "negation", "if"}:
        return None
    if (builds and advice.terms & lasting) or _presumes(draft, advice, reply, coined):
        return Pick(joined(draft, [advice]), [advice], reply)
    return None


def _presumes(draft: Draft, advice: Unit, reply: Unit, coined: set[str]) -> bool:
    """After "I suggest a key", "how do I generate the key?" takes it for granted."""
    if not reply.is_question or "how_to" not in reply.cues or reply.cues & {"if", "change"}:
        return False
    spoken_of = draft.lexicon.terms(" ".join(draft.lexicon.pattern(r"<definite> ?(\w+)").findall(reply.text)))
    advised = draft.lexicon.terms(advice.text.partition(", ")[0])
    return bool(spoken_of & coined & advised) and not draft.lexicon.pattern("<or>").search(advice.text)


def _is_called_by_name(draft: Draft, option: Option, reply: Unit, coined: set[str]) -> bool:
    name = draft.lexicon.terms(option.name)
    is_label = len(name) <= _LABEL_TERMS
    return is_label and (share_within(name, reply.terms) > 0.5 or bool(name & coined & _name_terms(draft)))


def _later_uses(draft: Draft, term: str) -> int:
    used = usage(draft)
    return len(used.prompts[term]) + len(used.answers[term]) - 1


@once
def _name_terms(draft: Draft) -> frozenset[str]:
    return draft.lexicon.terms(" ".join(name.text for name in names(draft) if name.marks & _NAME_MARKS))
