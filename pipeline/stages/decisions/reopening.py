"""Whether anything that the person says later may bear on a choice. Doubt is enough: the dialogue has both."""

from collections.abc import Iterable

from pipeline.draft import Exchange, Unit

_UNSETTLING = {"change", "commit", "refuse", "failure", "hedge", "negation"}
_CHOOSING = {"change", "commit"}
_BUILDING_ON = {"order", "produce", "imperative", "success"}
_ECHO_UNITS = 2  # an answer opens by repeating what it was told


def reopened_by(
    subject: frozenset[str], rivals: frozenset[str], later: Iterable[Exchange], setting: frozenset[str] = frozenset()
) -> Exchange | None:
    """The first exchange that names a rival, has news of the subject, or chooses anew in its company.

    The setting is the rest of the choice's words, such as "font" in "Let's use the Graphik font".
    """
    for exchange in later:
        if rivals & exchange.said_terms:
            return exchange
        if exchange.cues & _CHOOSING and (subject | setting) & exchange.said_terms:
            return exchange
        if any(subject & unit.terms and _may_unsettle(unit) for unit in exchange.said):
            return exchange
        # "Let's use Memcached" names no Redis, but its answer will.
        if exchange.cues & _CHOOSING and any(
            rivals & unit.terms or (subject & unit.terms and (position < _ECHO_UNITS or unit.cues & _UNSETTLING))
            for position, unit in enumerate(exchange.answer)
        ):
            return exchange
    return None


def _may_unsettle(unit: Unit) -> bool:
    """Only a plain question or order takes its subject for granted; "they are fully booked" has no cue at all."""
    return bool(unit.cues & _UNSETTLING) or not (unit.is_question or unit.cues & _BUILDING_ON)
