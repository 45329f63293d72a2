"""What of a conversation goes into memory, what waits as a suggestion, and what is left.

Memory is read in every later session, far from the dialogue that would explain or correct it. So a line that nobody
vouched for gets in only if its wording leaves no doubt, makes sense alone, and holds beyond the task at hand.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bundles.model import Item
from bundles.text import is_named_in
from pipeline.text.cues import lexicon_for
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.standing import own_sentences, standing_statements
from toffee_app.memory.wording import says
from toffee_app.memory.written import fate_of

_LASTING_KINDS = ("goal", "decision", "preference", "fact", "dead_end")
_SUGGESTIONS, _UNPROMISING = 6, 2  # from one conversation, and how many of those on the engine's word alone
_WRITTEN_SUGGESTIONS = 12  # and of the lines that an AI wrote about it
_LEAST_TERMS, _LEAST_GOAL_TERMS = 2, 4
_KIND_RANKS = {"decision": 1, "fact": 2}  # a sentence that is offered as several kinds is kept as the lowest
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")
_OUTLINE_CHARS = 200
_MOST_SURE_CHARS, _MOST_CHARS = 300, 600


def lasting(items: Sequence[Item], dismissed: Sequence[Item] = ()) -> list[Item]:
    """Copies of the items worth keeping, with the decisions that those replaced. Suggestions are marked `likely`."""
    active = sorted((item for item in items if item.status == "active"), key=lambda item: -item.score)
    said = own_sentences(active)
    found = [each for item in active if not item.excerpt for each in _lasting(item, said)]
    settled = [*dismissed, *(item for item in found if not item.likely and item.kind != "code")]
    stated = [item for item in standing_statements(active) if not overlaps(item, settled)]
    chosen = [*stated, *(item for item in found if not (item.likely and overlaps(item, stated)))]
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


def _lasting(item: Item, said: Sequence[Item]) -> Iterator[Item]:
    is_vouched = item.pinned or item.confirmed or item.origin == "review"
    if item.kind == "code" and (schemas := list(schemas_in(item.text))):
        for name, definition in schemas if is_vouched or item.health != "broken" else ():
            # A later change that could not be applied may have been to this schema.
            is_sure = is_vouched or (item.changed_in is None and _is_adopted(item, name, said))
            yield Item(
                kind="code",
                text=definition,
                name=name,
                label=name,
                language=item.language,
                outline=" ".join(definition.split())[:_OUTLINE_CHARS],
                source=item.source,
                turns=item.turns,
                origin=item.origin,
                pinned=item.pinned,
                confirmed=item.confirmed,
                likely=not is_sure,
            )
    elif is_vouched:
        yield replace(item, likely=False, confirmed=True)
    elif item.kind in _LASTING_KINDS and len(item.text) <= _MOST_CHARS:
        if item.origin == "model":
            if (fate := fate_of(item, said)) != "left":
                yield replace(item, likely=fate == "suggested")
        elif _is_sure(item):
            yield replace(item)
        elif _may_last(item):
            yield replace(item, likely=True)


def _is_adopted(work: Item, schema: str, said: Sequence[Item]) -> bool:
    """What the AI only proposed may never have been used."""
    if work.origin != "assistant" or work.health == "works":
        return work.origin != "carried"
    turn = max(work.turns, default=0)
    later = [sentence for sentence in said if sentence.source == work.source and sentence.turns[0] > turn]
    is_approved = any(says(each.text, "approval") for each in later if each.turns == later[0].turns)
    return is_approved or any(is_named_in(schema.rpartition(" ")[2], each.text) for each in later)


def _is_sure(item: Item) -> bool:
    # A conversation's goal is a task, and a finished task reads as an order to the next agent.
    if item.likely or item.unsupported or item.kind == "goal":
        return False
    if item.origin != "user" or item.kind == "dead_end" or not _terms(item) or len(item.text) > _MOST_SURE_CHARS:
        return False
    if says(item.text, "passing", "role", "dangling", "unsettled", "trouble", "order", "tweak", "condition"):
        return False
    if item.kind == "fact":
        return _terms(item) > 1 and says(item.text, "setup", "constraint")
    return item.kind == "preference" or bool(item.rejected) or says(item.text, "standing", "rule", "constraint")


def _may_last(item: Item) -> bool:
    if says(item.text, "role"):
        return False
    if item.origin == "carried":
        return item.kind != "fact" or says(item.text, "setup", "constraint")
    if item.kind == "dead_end" or item.origin in ("pasted", "tool") or not _terms(item) or says(item.text, "passing"):
        return False
    if item.kind == "goal":
        return _terms(item) >= _LEAST_GOAL_TERMS and not says(item.text, "unsettled", "trouble", "dangling", "tweak")
    if item.kind == "fact" and item.origin != "user":
        return False
    # The patterns know little of other scripts, so there the engine's word has to do.
    needed = (
        0
        if _OTHER_SCRIPT.search(item.text) or item.kind == "preference" or (item.kind == "decision" and not item.likely)
        else 1
    )
    return _terms(item) >= _LEAST_TERMS and _promise(item) >= needed


def overlaps(item: Item, others: Sequence[Item]) -> bool:
    places = (passage for other in others if other.source == item.source for passage in other.passages)
    return any(place.overlaps(own) for place in places for own in item.passages)


def _is_covered(goal: Item, others: list[Item]) -> bool:
    """A chat may open with a choice. Kept as its goal too, that would outlive the choice."""
    statements = (other.text.casefold() for other in others if other.kind == "decision" and other.turns == goal.turns)
    return goal.kind == "goal" and any(text in goal.text.casefold() for text in statements)


def _best_suggestions(suggestions: list[Item]) -> list[Item]:
    """A few from each conversation, a sentence once, and only the first goal: a later one is mostly a step of it."""
    by_source: dict[str, list[Item]] = defaultdict(list)
    for item in sorted(suggestions, key=lambda item: (-_promise(item), _KIND_RANKS.get(item.kind, 0), -item.score)):
        if item.kind == "code" or item.origin == "model" or not overlaps(item, by_source[item.source]):
            by_source[item.source].append(item)
    best = []
    for items in by_source.values():
        best += sorted((item for item in items if item.kind == "goal"), key=lambda item: item.turns[:1])[:1]
        best += [item for item in items if item.kind != "goal" and item.origin == "model"][:_WRITTEN_SUGGESTIONS]
        others = [item for item in items if item.kind != "goal" and item.origin != "model"]
        best += [item for at, item in enumerate(others[:_SUGGESTIONS]) if at < _UNPROMISING or _promise(item) > 0]
    return best


def _promise(item: Item) -> int:
    """How much its wording, or a model's judgement, says that it lasts."""
    good = sum(says(item.text, name) for name in ("rule", "setup", "constraint", "standing", "wish"))
    bad = sum(says(item.text, name) for name in ("order", "dangling", "unsettled", "trouble", "tweak"))
    return good + bool(item.rejected) + (item.origin in ("model", "carried", "assistant")) - bad


def _terms(item: Item) -> int:
    return len(lexicon_for([item.text]).terms(item.text))
