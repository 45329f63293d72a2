"""What of a conversation goes into memory, what waits as a suggestion, and what is left.

Memory is read in every later session, far from the dialogue that would explain or correct it. So a line that nobody
vouched for gets in only if its wording leaves no doubt, makes sense alone, and holds beyond the task at hand.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from bundles.model import Item
from pipeline.text.cues import lexicon_for
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.standing import standing_statements
from toffee_app.memory.wording import says

_LASTING_KINDS = ("goal", "decision", "preference", "fact", "dead_end")
_SUGGESTIONS = 8  # from one conversation
_LEAST_GOAL_TERMS = 4
_MOST_SURE_CHARS, _MOST_CHARS = 300, 600


def lasting(items: Sequence[Item], dismissed: Sequence[Item] = ()) -> list[Item]:
    """Copies of the items worth keeping, with the decisions that those replaced. Suggestions are marked `likely`."""
    active = sorted((item for item in items if item.status == "active"), key=lambda item: -item.score)
    found = [each for item in active if not item.excerpt for each in _lasting(item)]
    settled = [*dismissed, *(item for item in found if not item.likely and item.kind != "code")]
    stated = [item for item in standing_statements([i for i in active if i.excerpt]) if not _overlaps(item, settled)]
    chosen = [*stated, *(item for item in found if not (item.likely and _overlaps(item, stated)))]
    kept = [item for item in chosen if not item.likely]
    for newer in kept:
        if newer.kind != "code" and newer.id:
            replaced = (replace(old, likely=False) for old in items if old.superseded_by == newer.id)
            kept += [old for old in replaced if old not in kept]
    kept += _best_suggestions([item for item in chosen if item.likely and not _is_covered(item, chosen)])
    return sorted(kept, key=lambda item: max(item.turns, default=-1))


def is_personal_rule(item: Item) -> bool:
    """Such as "always use an Oxford comma": it holds on every occasion, and names nothing of one project."""
    unfit = ("particular", "dangling", "passing", "unsettled")
    return item.kind == "preference" and says(item.text, "personal") and not says(item.text, *unfit)


def _lasting(item: Item) -> Iterator[Item]:
    is_vouched = item.pinned or item.confirmed or item.origin == "review"
    if item.kind == "code" and (schemas := list(schemas_in(item.text))):
        for name, definition in schemas if is_vouched or item.health != "broken" else ():
            outline = " ".join(definition.split())[:200]
            states: dict[str, Any] = {"note": "", "part": False, "cut_off": False, "patched": False, "changed_in": None}
            # A later change that could not be applied may have been to this schema.
            is_stale = item.changed_in is not None and not is_vouched
            yield replace(
                item, id="", text=definition, name=name, label=name, outline=outline, likely=is_stale, **states
            )
    elif is_vouched:
        yield replace(item, likely=False, confirmed=True)
    elif item.kind in _LASTING_KINDS and len(item.text) <= _MOST_CHARS:
        if _is_sure(item):
            yield replace(item)
        elif _may_last(item):
            yield replace(item, likely=True)


def _is_sure(item: Item) -> bool:
    # A conversation's goal is a task, and a finished task reads as an order to the next agent.
    if item.likely or item.unsupported or item.kind == "goal":
        return False
    if item.origin == "model":
        return not says(item.text, "role")
    if item.origin != "user" or item.kind == "dead_end" or not _terms(item) or len(item.text) > _MOST_SURE_CHARS:
        return False
    if says(item.text, "passing", "role", "dangling", "unsettled", "trouble", "order"):
        return False
    if item.kind == "fact":
        return _terms(item) > 1 and says(item.text, "setup", "constraint")
    return item.kind == "preference" or bool(item.rejected) or says(item.text, "standing", "rule", "constraint")


def _may_last(item: Item) -> bool:
    if says(item.text, "role"):
        return False
    if item.origin in ("model", "carried"):
        return item.kind != "fact" or item.origin == "model" or says(item.text, "setup", "constraint")
    if item.kind == "dead_end" or item.origin in ("pasted", "tool") or not _terms(item) or says(item.text, "passing"):
        return False
    if item.kind == "goal":
        return _terms(item) >= _LEAST_GOAL_TERMS and not says(item.text, "unsettled", "trouble", "dangling")
    if item.kind == "fact":
        is_said = item.origin == "user" and not says(item.text, "unsettled", "trouble", "order")
        return is_said and _terms(item) > 1 and (item.likely or says(item.text, "setup", "constraint"))
    return _promise(item) > 0 or not says(item.text, "order", "unsettled", "dangling")


def _overlaps(item: Item, others: Sequence[Item]) -> bool:
    places = (passage for other in others if other.source == item.source for passage in other.passages)
    return any(place.overlaps(own) for place in places for own in item.passages)


def _is_covered(goal: Item, others: list[Item]) -> bool:
    """A chat may open with a choice. Kept as its goal too, that would outlive the choice."""
    statements = (other.text.casefold() for other in others if other.kind == "decision" and other.turns == goal.turns)
    return goal.kind == "goal" and any(text in goal.text.casefold() for text in statements)


def _best_suggestions(suggestions: list[Item]) -> list[Item]:
    """A few from each conversation, with one goal at most: what it takes up later is mostly a step of the first."""
    by_source: dict[str, list[Item]] = defaultdict(list)
    for item in sorted(suggestions, key=_promise, reverse=True):
        by_source[item.source].append(item)
    best = []
    for items in by_source.values():
        best += sorted((item for item in items if item.kind == "goal"), key=lambda item: item.turns[:1])[:1]
        best += [item for item in items if item.kind != "goal"][:_SUGGESTIONS]
    return best


def _promise(item: Item) -> int:
    """How much its wording says that it lasts."""
    good = sum(says(item.text, name) for name in ("rule", "setup", "constraint", "standing"))
    return good + bool(item.rejected) - sum(says(item.text, name) for name in ("order", "dangling", "unsettled"))


def _terms(item: Item) -> int:
    return len(lexicon_for([item.text]).terms(item.text))
