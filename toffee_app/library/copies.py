"""Two copies that claim one id: whether they are one conversation, and what to keep of them."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bundles.secret_values import is_random
from parsers.model import Conversation, Turn
from toffee_app.library import regroup

_DAY = 24 * 60 * 60  # two exports of one chat may put it in different time zones, but no further apart than this
_ZONE_STEP = 15 * 60  # a date with no time of day is a multiple of this


def reconciled(stored: Conversation, incoming: Conversation) -> Conversation | None:
    """The one conversation that both are copies of. None if nothing shows that there is one: then both are kept."""
    if is_dated_log(stored) and is_dated_log(incoming) and re.fullmatch("[0-9a-f]{12,}", incoming.id.partition("~")[0]):
        return united(stored, incoming)
    shares_ids = not set(_unique_ids(stored)).isdisjoint(_unique_ids(incoming))
    if not shares_ids and _opened_on_different_days(stored, incoming):
        return None
    lead = incoming.updated - stored.updated if incoming.updated and stored.updated else 0
    lost, gained = _difference(stored, incoming)
    if lost and not gained:
        # An older export, or a page that was saved before it had loaded every turn.
        return replace(stored, title=incoming.title) if lead > 0 else stored
    if not lost:
        return incoming if gained or (lead or _length(incoming) - _length(stored)) >= 0 else stored
    for earlier, later in ((stored, incoming), (incoming, stored)):
        if _was_cut_off(earlier, later):
            return later
        if spliced := _spliced(earlier, later):
            return spliced
    # The two part ways: a prompt was edited or an answer regenerated, or two chats share an id.
    if not lead or stored.platform != incoming.platform or not (shares_ids or _began_together(stored, incoming)):
        return None
    return incoming if lead > 0 else stored


def is_dated_log(conversation: Conversation) -> bool:
    """Whether it is a thread of Takeout, which only ever gains records at one end and loses them at the other."""
    return conversation.platform == regroup.PLATFORM and all(
        turn.timestamp and not turn.id for turn in conversation.turns if turn.role == "user" or not turn.index
    )


def united(stored: Conversation, incoming: Conversation) -> Conversation:
    """Every exchange of two dated logs, once, in order of time."""
    exchanges = regroup.records(stored.turns)
    unmatched: dict[str, list[int]] = {}
    for number, exchange in enumerate(exchanges):
        unmatched.setdefault(_words(exchange[0]), []).append(number)
    for exchange in regroup.records(incoming.turns):
        numbers = unmatched.get(_words(exchange[0]), [])
        gaps = {number: abs(_time(exchanges[number]) - _time(exchange)) for number in numbers}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest is None or not _is_same_record(exchanges[nearest], exchange, gaps[nearest]):
            exchanges.append(exchange)
            continue
        numbers.remove(nearest)
        if sum(len(turn.content) for turn in exchange) > sum(len(turn.content) for turn in exchanges[nearest]):
            exchanges[nearest] = exchange
    first = min(stored, incoming, key=lambda each: _time(each.turns))
    if exchanges == regroup.records(stored.turns):
        return stored
    return replace(regroup.holding(first, sorted(exchanges, key=_time)), id=stored.id)


def _is_same_record(one: Sequence[Turn], other: Sequence[Turn], gap: float) -> bool:
    """For one prompt. The HTML log drops fractions of a second, and its time zone cannot always be read."""
    in_another_zone = gap < _DAY and (gap + 1) % _ZONE_STEP < 2
    return gap < 1 or (in_another_zone and list(map(_words, one)) == list(map(_words, other)))


def _time(turns: Sequence[Turn]) -> float:
    return turns[0].timestamp or 0


def _words(turn: Turn) -> str:
    return f"{turn.role} {' '.join(turn.content.split())}"


def _unique_ids(conversation: Conversation) -> list[str]:
    """Messages numbered 1, 2, 3 or "msg-1" have the same ids in every chat, so only a generated id names one."""
    return [turn.id for turn in conversation.turns if is_random(turn.id)]


def _difference(stored: Conversation, incoming: Conversation) -> tuple[int, int]:
    """How many turns only the stored version has, and how many only the incoming one."""
    differences = []
    # Sources of one chat may disagree on message ids, or on wording; agreeing on either is enough.
    for name in (lambda turn: turn.id if is_random(turn.id) else _words(turn), _words):
        before, after = Counter(map(name, stored.turns)), Counter(map(name, incoming.turns))
        differences.append(((before - after).total(), (after - before).total()))
    return min(differences)


def _length(conversation: Conversation) -> int:
    return sum(len(turn.content) for turn in conversation.turns)


def _was_cut_off(earlier: Conversation, later: Conversation) -> bool:
    """Whether `earlier` was saved while its last answer was still being written."""
    *whole, last = earlier.turns
    return (
        last.role != "user"
        and len(later.turns) > len(whole)
        and later.turns[len(whole)].content.startswith(last.content)
        and all(one.content == other.content for one, other in zip(whole, later.turns, strict=False))
    )


def _spliced(earlier: Conversation, later: Conversation) -> Conversation | None:
    """Both as one, if `later` lacks the oldest turns and begins with the last exchanges of `earlier`."""
    before, after = [_words(turn) for turn in earlier.turns], [_words(turn) for turn in later.turns]
    for start in range(max(1, len(before) - len(after)), len(before) - 1):
        if before[start] == after[0] and before[start:] == after[: len(before) - start]:
            turns = [replace(turn, index=index) for index, turn in enumerate(earlier.turns[:start] + later.turns)]
            return replace(earlier, turns=turns, updated=later.updated or earlier.updated)
    return None


def _opened_on_different_days(stored: Conversation, incoming: Conversation) -> bool:
    one, other = (each.turns[0].timestamp or each.created for each in (stored, incoming))
    return bool(one and other and abs(one - other) >= _DAY) and _words(stored.turns[0]) == _words(incoming.turns[0])


def _began_together(stored: Conversation, incoming: Conversation) -> bool:
    """Two chats can open with the same words, but hardly in the same second."""
    moments = ((stored.created, incoming.created), (stored.turns[0].timestamp, incoming.turns[0].timestamp))
    return any(one and one == other and one % _ZONE_STEP for one, other in moments)
