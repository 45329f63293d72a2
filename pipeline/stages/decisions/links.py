"""The linker: with every reply, the words that it answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.draft import Draft, Exchange, Unit, once
from pipeline.stages.decisions.picks import Menu, Pick, menus, picks

ASSENT_CUES = frozenset({"accept", "adopt", "choose", "commit", "success"})

_REPLY_UNITS = 4  # a pick deeper in a prompt belongs to a list of the person's own
_CLOSING_UNITS = 6
_LOOK_BACK = 3  # exchanges in which "option 2" may still be found
_BRIEF_TERMS = 6
_MOST_OFFERED = 5


@dataclass
class Links:
    answered: dict[Unit, list[Unit]] = field(default_factory=dict)  # by the reply
    picks: dict[Unit, list[Pick]] = field(default_factory=dict)


@once
def links(draft: Draft) -> Links:
    found = Links()
    recent: list[list[Menu]] = []
    for previous, exchange in zip(draft.exchanges, draft.exchanges[1:], strict=False):
        recent = [menus(draft.lexicon, previous), *recent[: _LOOK_BACK - 1]]
        earlier = [menu for offered in recent[1:] for menu in offered if menu.to_choose_from]
        for position, reply in enumerate(exchange.said):
            answered = list(_same_number(reply, recent[0]))
            if position < _REPLY_UNITS and not answered and (recent[0] or earlier):
                offered = recent[0] + (earlier if reply.cues & {"choose", "commit"} else [])
                if chosen := picks(draft.lexicon, reply, offered):
                    found.picks[reply] = chosen
                    answered = [unit for pick in chosen for unit in _with_gloss(draft, pick.option.unit)]
            if position < 2 and not answered:
                answered = _numbered_in_prose(draft, reply, previous) or _answered(
                    reply, previous, is_first=not position
                )
            if answered:
                found.answered[reply] = answered
    return found


def closing_question(exchange: Exchange) -> Unit | None:
    closing = [unit for unit in exchange.answer[-_CLOSING_UNITS:] if unit.is_prose and not unit.quoted]
    asking = [unit for unit in closing if "offer" in unit.cues or (unit.is_question and "chatter" not in unit.cues)]
    return next((unit for unit in reversed(asking) if unit.form != "item"), asking[-1] if asking else None)


def _same_number(reply: Unit, offered: list[Menu]) -> Iterator[Unit]:
    """ "4. Yes, keep it" answers the fourth of a list of questions, and "B. It is cheaper" picks B."""
    for menu in offered if reply.marker.isalnum() else ():
        if menu.to_choose_from or any(option.unit.is_question for option in menu.options):
            yield from (option.unit for option in menu.options if option.key == reply.marker.lower())
            return


def _numbered_in_prose(draft: Draft, reply: Unit, previous: Exchange) -> list[Unit]:
    """ "Option 2" may point into a sentence: "take the train (1) or the coach (2)"."""
    keys = draft.lexicon.pattern(r"<option> ([1-9])\b").findall(reply.text)
    marks = [mark for key in keys for mark in (f"({key})", f" {key}. ")]
    holders = (unit for unit in previous.answer if any(mark in f" {unit.text} " for mark in marks))
    return _with_gloss(draft, holder) if (holder := next(holders, None)) else []


def _with_gloss(draft: Draft, option: Unit) -> list[Unit]:
    """An option that is only a name comes with the sentence that explains it."""
    following = draft.units[option.number + 1 : option.number + 2]
    is_bare = len(option.terms) <= _BRIEF_TERMS
    return [
        option,
        *(
            unit
            for unit in following
            if is_bare and unit.is_prose and (unit.lead is option or not option.text.strip("0123456789.) "))
        ),
    ]


def _answered(reply: Unit, previous: Exchange, is_first: bool) -> list[Unit]:
    if reply.cues & {"failure", "success"}:
        fixes = [unit for unit in previous.answer if unit.cues & {"fix", "done"} and "chatter" not in unit.cues]
        return [unit for unit in fixes if len(unit.terms) > 2][:1]
    is_brief = is_first and len(reply.terms) <= _BRIEF_TERMS and not reply.is_question
    if not (is_brief or reply.cues & {"accept", "adopt"} or (is_first and "refuse" in reply.cues)):
        return []
    question = closing_question(previous)
    offered = [unit for unit in previous.answer if question and unit.lead is question and unit.form == "item"]
    advice = [unit for unit in previous.answer if "recommend" in unit.cues and "adopt" in reply.cues]
    return [*advice[-1:], *([question] if question else []), *offered[:_MOST_OFFERED]]
