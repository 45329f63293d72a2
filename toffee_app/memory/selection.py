"""What of a conversation goes into memory, what waits as a suggestion, and what is left.

Memory is read in every later session, far from the dialogue that would explain or correct it. So a line that nobody
vouched for gets in only if its wording leaves no doubt, makes sense alone, and holds beyond the task at hand.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bundles.model import Item
from pipeline.text.cues import lexicon_for
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.wording import pattern

_LASTING_KINDS = ("goal", "decision", "preference", "fact", "dead_end")
_SUGGESTIONS = 8  # from one conversation
_LEAST_GOAL_TERMS = 4
_MOST_SURE_CHARS, _MOST_CHARS = 300, 600


def lasting(items: Sequence[Item]) -> list[Item]:
    """Copies of the items worth keeping, with the decisions that those replaced. Suggestions are marked `likely`."""
    ranked = sorted((item for item in items if item.status == "active"), key=lambda item: -item.score)
    chosen = [each for item in ranked for each in _lasting(item)]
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
    return item.kind == "preference" and _says(item, "rule") and not _says(item, *unfit)


def _lasting(item: Item) -> Iterator[Item]:
    is_vouched = item.pinned or item.confirmed or item.origin == "review"
    if item.kind == "code" and (schemas := list(schemas_in(item.text))):
        for name, definition in schemas:
            outline = " ".join(definition.split())[:200]
            yield replace(item, id="", text=definition, label=name, outline=outline, likely=False)
    elif is_vouched:
        yield replace(item, likely=False, confirmed=True)
    elif item.kind in _LASTING_KINDS and not item.excerpt and len(item.text) <= _MOST_CHARS:
        if _is_sure(item):
            yield replace(item, likely=False)
        elif _may_last(item):
            yield replace(item, likely=True)


def _is_sure(item: Item) -> bool:
    # A conversation's goal is a task, and a finished task reads as an order to the next agent.
    if item.kind == "goal" or item.origin == "carried":
        return False
    if item.origin == "model":
        return not item.likely
    if item.origin != "user" or not _terms(item) >= 1 or len(item.text) > _MOST_SURE_CHARS:
        return False
    if _says(item, "passing", "dangling", "unsettled", "trouble", "order"):
        return False
    if item.kind == "fact":
        return _terms(item) > 1 and _says(item, "setup", "constraint") and not item.likely
    return (
        item.kind != "dead_end"
        and not item.likely
        and bool(item.rejected or _says(item, "standing", "rule", "constraint") or item.kind == "preference")
    )


def _may_last(item: Item) -> bool:
    if item.origin in ("model", "carried"):
        return item.kind != "fact" or item.origin == "model" or _says(item, "setup", "constraint")
    if item.kind == "dead_end" or item.origin in ("pasted", "tool") or not _terms(item) or _says(item, "passing"):
        return False
    if item.kind == "goal":
        return _terms(item) >= _LEAST_GOAL_TERMS and not _says(item, "unsettled", "trouble")
    if item.kind == "fact":
        is_said = item.origin == "user" and not _says(item, "unsettled", "trouble", "order")
        return is_said and _terms(item) > 1 and (item.likely or _says(item, "setup", "constraint"))
    return _promise(item) > 0 or not _says(item, "order", "unsettled", "dangling")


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
    good = sum(_says(item, name) for name in ("rule", "setup", "constraint", "standing"))
    return good + bool(item.rejected) - sum(_says(item, name) for name in ("order", "dangling", "unsettled"))


def _terms(item: Item) -> int:
    return len(lexicon_for([item.text]).terms(item.text))


def _says(item: Item, *names: str) -> bool:
    return any(pattern("memory", name).search(item.text) for name in names)
