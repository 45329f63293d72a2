"""Choose the items that go into the text, so that it never exceeds the budget."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec.structs import replace

from bundles.errors import BundleError
from bundles.model import Bundle, Item, Passage, Target
from bundles.render import always_listed, is_named_in, item_text, render
from bundles.tokens import count_tokens

_LINE_TOKENS = 3  # an item's turn number and line break, on average
_ROUNDS = 4  # costs are estimates, so each round measures the real text and spends what is left
_MAX_OUTLINES = 4

_ITEM_START = re.compile(r"(?<=\n)(?=\[)")

_tokens = lru_cache(maxsize=8192)(count_tokens)


def item_cost(item: Item) -> int:
    return _tokens(item_text(item)) + (1 if item.kind == "entity" else _LINE_TOKENS)


def fit(bundle: Bundle, budget: int, target: Target) -> Bundle:
    """A copy with the best items selected: pinned ones first, then by score. An item scored 0 is never filler."""
    items = [replace(item, selected=False, abridged=False) for item in bundle.items]
    fitted = replace(bundle, items=items, budget=budget, target=target, signature=None)

    def room() -> int:
        # No token runs from a line break into "[", so items can be counted apart, and each only once.
        return budget - sum(map(_tokens, _ITEM_START.split(render(fitted) + "\n")))

    if (left := room()) < 0:
        raise BundleError(f"A budget of {budget} tokens cannot hold the {budget - left}-token header. Raise --budget.")
    queue = [item for item in items if item.status == "active" and (item.pinned or item.score > 0)]
    queue.sort(key=lambda item: (not item.pinned, -item.score))
    for _ in range(_ROUNDS):
        before = [item.selected for item in queue]
        _fill(queue, left)
        if [item.selected for item in queue] == before:
            break
        while (left := room()) < 0:
            _trim(queue, -left)
    return fitted


def _fill(queue: list[Item], room: int) -> None:
    printed = "\n".join(item_text(item) for item in queue if item.selected and item.kind != "entity")
    works = _Works([item for item in queue if item.selected and item.kind == "code" and not item.abridged])
    outlines = sum(item.abridged for item in queue)
    for item in queue:
        if item.selected:
            continue
        if item.kind == "entity" and is_named_in(item.text, printed) and not always_listed(item):
            item.selected = True
            continue
        if room <= 0 or works.repeat(item):
            continue
        if item.kind == "code" and item_cost(item) > room and item.outline and outlines < _MAX_OUTLINES:
            item.abridged = item_cost(replace(item, abridged=True)) <= room
            outlines += item.abridged
        if (cost := item_cost(item)) > room:
            continue
        item.selected, room = True, room - cost
        if item.kind != "entity":
            printed += f"\n{item_text(item)}"
        if item.kind == "code" and not item.abridged:
            works.add(item)
            for note in queue:
                if note.selected and works.repeat(note):
                    room += item_cost(note)
                    note.selected = note.abridged = False


def _trim(queue: list[Item], excess: int) -> None:
    for item in reversed(queue):
        if item.selected:
            # An entity that other items name costs nothing, which only the next measurement shows.
            excess -= 1 if item.kind == "entity" else item_cost(item)
            item.selected = item.abridged = False
            if excess <= 0:
                return


class _Works:
    """Where the selected pieces of work stand, so that nothing quotes a part of them a second time."""

    def __init__(self, works: list[Item]) -> None:
        self._passages: dict[tuple[str, int], list[Passage]] = defaultdict(list)
        for work in works:
            self.add(work)

    def add(self, work: Item) -> None:
        for passage in work.passages:
            self._passages[work.source, passage.turn].append(passage)

    def repeat(self, item: Item) -> bool:
        if item.kind not in ("fact", "code") or item.pinned or item.origin == "carried" or not item.passages:
            return False
        part = item.passages[-1]
        around = self._passages.get((item.source, part.turn), [])
        others = (work for work in around if item.kind == "fact" or work != part)
        return any(work.holds(part) for work in others)
