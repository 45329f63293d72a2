"""Whether anything that the person says later may bear on a choice. Doubt is enough: the dialogue has both."""

import re
from collections.abc import Iterable

from pipeline.draft import Exchange, Unit
from pipeline.text.cues import Lexicon
from pipeline.text.families import alternatives_to

NAME = re.compile(r"(?<=.)\b(?:[A-ZÀ-ÞА-Я]|[a-z]+[A-Z_\d])\w*", re.ASCII)
_UNSETTLING = {"change", "commit", "refuse", "failure", "hedge", "negation", "retire"}
_CHOOSING = {"change", "commit"}
_TURNING = {"change", "chatter", "negation"}  # "sorry to hear", "instead of", "is not available"
_BUILDING_ON = {"order", "produce", "imperative", "success"}
_MOVING_ON = {"commit", "lasting", "produce", "additive", "pleasantry", "accept", "adopt", "success", "go_on", "ask"}
_BRIEF_TERMS = 3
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
    if reply.is_question or reply.speaker != "user" or lexicon.pattern("<over>").search(reply.text):
        return False
    if "change" in reply.cues:
        return len(reply.terms) <= _BRIEF_TERMS + 1
    # Only a name can take the place of a name.
    is_alike = len(reply.terms) == 1 or NAME.search(reply.text) or not NAME.search(choice.text)
    most = _BRIEF_TERMS - bool(reply.cues & _BUILDING_ON)
    return bool(is_alike) and 0 < len(reply.terms) <= most and not reply.cues & _MOVING_ON


def _may_unsettle(unit: Unit) -> bool:
    """Only a plain question or order takes its subject for granted; "they are fully booked" has no cue at all."""
    return bool(unit.cues & _UNSETTLING) or not (unit.is_question or unit.cues & _BUILDING_ON)
