"""Whether anything that the person says later may bear on a choice. Doubt is enough: the dialogue has both."""

from collections.abc import Iterable

from pipeline.draft import Exchange

_UNSETTLING = {"change", "commit", "refuse", "failure", "hedge", "negation"}
_CHOOSING = {"change", "commit"}


def reopened_by(subject: frozenset[str], rivals: frozenset[str], later: Iterable[Exchange]) -> Exchange | None:
    """The first exchange that names a rival, speaks of the subject with doubt, or chooses anew in its company."""
    for exchange in later:
        if rivals & exchange.said_terms:
            return exchange
        # The doubt may stand in the sentence after the subject, or the subject only in the answer's "instead of X".
        if exchange.cues & _UNSETTLING and subject & exchange.said_terms:
            return exchange
        if exchange.cues & _CHOOSING and any(
            subject & unit.terms and (position < 2 or unit.cues & _UNSETTLING)
            for position, unit in enumerate(exchange.answer)
        ):
            return exchange
    return None
