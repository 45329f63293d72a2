"""Whether anything that the person says later may bear on a choice. Doubt is enough: the dialogue has both."""

import re
from collections.abc import Iterable

from pipeline.draft import Draft, Exchange, Unit
from pipeline.text.cues import Lexicon
from pipeline.text.families import alternatives_to

NAME = re.compile(r"(?<=.)\b(?:[A-ZÀ-ÞА-Я]|[a-z]+[A-Z_\d])\w*", re.ASCII)
_UNSETTLING = {"change", "commit", "refuse", "failure", "hedge", "negation", "retire"}
_CHOOSING = {"change", "commit"}
_TURNING = {"change", "chatter", "negation"}  # "sorry to hear", "instead of", "is not available"
_BUILDING_ON = {"order", "produce", "imperative", "success"}
_MOVING_ON = {"commit", "lasting", "produce", "additive", "pleasantry", "accept", "adopt", "success", "go_on", "ask"}
_BAD_NEWS = {"change", "refuse", "negation", "retire"}
_BACKGROUND = {"situation", "want", "goal", "standing", "unsettled", "choose"}
_BRIEF_TERMS = 3
_TERSE_TERMS = 6
_ECHO_UNITS = 2  # an answer opens by repeating what it was told


def reopened_by(
    subject: frozenset[str], rivals: frozenset[str], later: Iterable[Exchange], setting: frozenset[str] = frozenset()
) -> Exchange | None:
    """The first exchange that names a rival, has news of the subject, or chooses anew in its company.

    The setting is the rest of the choice's words, such as "font" in "Let's use the Graphik font".
    """
    alternatives = alternatives_to(subject)
    for exchange in later:
        if rivals & exchange.said_terms or (exchange.cues & _CHOOSING and alternatives & exchange.said_terms):
            return exchange
        if exchange.cues & _CHOOSING and (subject | setting) & exchange.said_terms:
            return exchange
        if any(subject & unit.terms and _may_unsettle(unit) for unit in exchange.said):
            return exchange
        # "They are fully booked" and "Let's use Memcached" name nothing, but their answers will.
        if any(map(_may_unsettle, exchange.said[:1])) and any(
            subject & unit.terms and unit.cues & _TURNING for unit in exchange.answer[:_ECHO_UNITS]
        ):
            return exchange
        if exchange.cues & _CHOOSING and any(
            rivals & unit.terms or (subject & unit.terms and (position < _ECHO_UNITS or unit.cues & _UNSETTLING))
            for position, unit in enumerate(exchange.answer)
        ):
            return exchange
    return None


def takes_back(lexicon: Lexicon, choice: Unit, reply: Unit) -> bool:
    """Straight after a choice, a few words such as "Scratch that" or "Make it Thursday" may undo it unnamed."""
    if reply.speaker != "user" or lexicon.pattern("<over>").search(reply.text):
        return False
    if "change" in reply.cues:
        return len(reply.terms) <= _BRIEF_TERMS + 1
    if reply.is_question:
        return False
    # Only a name can take the place of a name.
    is_alike = len(reply.terms) == 1 or NAME.search(reply.text) or not NAME.search(choice.text)
    most = _BRIEF_TERMS - bool(reply.cues & _BUILDING_ON)
    return bool(is_alike) and 0 < len(reply.terms) <= most and not reply.cues & _MOVING_ON


def named_beside(draft: Draft, choice: Unit, subject: frozenset[str]) -> frozenset[str]:
    """The names that the chosen thing was weighed against just before, as in "Grafana or Metabase"."""
    weighed = (
        unit.text
        for exchange in draft.exchanges[max(choice.exchange - 1, 0) : choice.exchange + 1]
        for unit in (*exchange.said, *exchange.answer)
        if unit.number < choice.number and subject & unit.terms and draft.lexicon.pattern("<or>").search(unit.text)
    )
    return draft.lexicon.terms(" ".join(name for text in weighed for name in NAME.findall(text))) - subject


def turns_away(draft: Draft, choice: Unit, rivals: frozenset[str]) -> bool:
    """No list of words covers "the fitter talked us into tile", so news that is not understood may undo a choice."""
    following = draft.units[choice.number + 1 : choice.number + 2]
    if any(unit.turn == choice.turn and is_news(unit) and _is_bad(unit) for unit in following):
        return True
    for distance, exchange in enumerate(draft.exchanges[choice.exchange + 1 :]):
        # Far from the choice, a report of a fault is about other things.
        news = [unit for unit in exchange.said if is_news(unit) and not (distance and "failure" in unit.cues)]
        is_brief_reply = not distance and len(exchange.said_terms) < _BRIEF_TERMS  # `takes_back` judges those
        unknown = [unit for unit in news if unit.terms and not (unit.cues & _BACKGROUND or is_brief_reply)]
        if any(map(_is_bad, news)) or any(not distance or _is_terse(unit) for unit in unknown):
            return True
        if news and any(rivals & unit.terms for unit in exchange.answer[:_ECHO_UNITS]):
            return True
        if any(_takes_up(draft.lexicon, unit) for unit in exchange.said):
            return True
    return False


def _takes_up(lexicon: Lexicon, reply: Unit) -> bool:
    """ "Sounds good" and "convert everything to that" agree to whatever was proposed."""
    ending = reply.words[-2:]
    points = (
        "pointer" in lexicon.cues(ending) and not lexicon.terms(ending[-1]) and len(reply.terms) <= _BRIEF_TERMS + 1
    )
    return "adopt" in reply.cues or (points and not reply.is_question and not reply.cues & {"failure", "success"})


def _is_bad(news: Unit) -> bool:
    return bool(news.cues & _BAD_NEWS) or ("pointer" in news.cues and _is_terse(news))


def _is_terse(news: Unit) -> bool:
    """A short remark leans on what went before. A long one names its own subject."""
    return len(news.terms) <= _TERSE_TERMS


def is_news(unit: Unit) -> bool:
    return not (unit.is_question or unit.cues & (_BUILDING_ON | _MOVING_ON))


def _may_unsettle(unit: Unit) -> bool:
    """Only a plain question or order takes its subject for granted; "they are fully booked" has no cue at all."""
    return bool(unit.cues & _UNSETTLING) or not (unit.is_question or unit.cues & _BUILDING_ON)
