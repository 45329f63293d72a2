"""Choose the items that go into the text, so that it never exceeds the budget."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from bundles.budget import CONTEXT_FILE_BYTES
from bundles.dialogue import Works
from bundles.errors import BundleError
from bundles.model import Bundle, Item, Target
from bundles.render import render
from bundles.statements import item_text
from bundles.tokens import count_tokens

_TURN_TOKENS = 5  # "[12] AI:" and a line break
_FENCE_TOKENS = 3
_ROUNDS = 4  # costs are estimates, so each round measures the real text and spends what is left
_CLOSE_ENOUGH = 0.004
_MOST_OUTLINES = 5
_CONTEXT_FILE_FAVOUR = 1.5  # for the brief and the work, over the dialogue

tokens_of = lru_cache(maxsize=32_768)(count_tokens)


def item_cost(item: Item) -> int:
    if item.excerpt:
        return tokens_of(item.text) + (_FENCE_TOKENS if item.place and item.place.block is not None else 1)
    return tokens_of(item_text(item)) + (1 if item.kind == "entity" else _TURN_TOKENS)


def fit(bundle: Bundle, budget: int, target: Target) -> Bundle:
    """A copy with the best items selected: pinned ones first, then by score.

    An excerpt scored 0 goes in only if all do.
    """
    for_file = target == "agents" and bundle.default_budget
    fitted = _fitted(bundle, budget, target, for_file)
    limit = budget
    while for_file and (size := len((text := render(fitted)).encode())) > CONTEXT_FILE_BYTES:
        limit = min(limit - 1, count_tokens(text) * CONTEXT_FILE_BYTES // size * 49 // 50)
        fitted = _fitted(bundle, limit, target, for_file)
    return replace(fitted, budget=budget)


def within(items: list[Item], room: int) -> list[Item]:
    """Roughly those that a budget could ever print, with the excerpts that their pieces of work hold."""
    if sum(item_cost(item) for item in items if item.kind != "code") <= room:
        return items
    selection = _Selection([replace(item, selected=False, abridged=False) for item in items], favour=1.0)
    selection.fill(room)
    return [
        replace(item, text="") if copy.abridged else item
        for item, copy in zip(items, selection.items, strict=True)
        if copy.selected or item.pinned or item.status != "active" or selection.holds(copy)
    ]


def _fitted(bundle: Bundle, budget: int, target: Target, for_file: bool) -> Bundle:
    items = [replace(item, selected=False, abridged=False) for item in bundle.items]
    fitted = replace(bundle, items=items, target=target, signature=None)

    def room() -> int:
        return budget - count_tokens(render(fitted) + "\n")

    if (left := room()) < 0:
        raise BundleError(f"A budget of {budget} tokens cannot hold the {budget - left}-token header. Raise it.")
    selection = _Selection(items, _CONTEXT_FILE_FAVOUR if for_file else 1.0)
    if sum(tokens_of(item.text) for item in items if item.excerpt) <= budget:
        selection.take_all()
        if room() >= 0:
            return fitted
        selection.trim(None)
    for _ in range(_ROUNDS):
        if left < budget * _CLOSE_ENOUGH or not selection.fill(left):
            break
        while (left := room()) < 0:
            selection.trim(-left)
    return fitted


class _Selection:
    """Sets `selected` and `abridged` on the items, best first, and takes the latest back when they prove too many."""

    def __init__(self, items: list[Item], favour: float) -> None:
        self.items = items
        self._active = [item for item in items if item.status == "active" and not item.likely]
        self._queue = sorted(
            (item for item in self._active if item.pinned or item.score > 0),
            key=lambda item: (not item.pinned, -item.score * (1 if item.excerpt else favour)),
        )
        self._excerpts = {item.id: item for item in self._active if item.excerpt}
        self._in_turn: dict[tuple[str, int], list[Item]] = defaultdict(list)
        for quote in filter(_is_quote, self._active):
            self._in_turn[quote.source, quote.passages[0].turn].append(quote)
        self._taken: list[Item] = []
        self._open_turns: Counter[tuple[str, int]] = Counter()
        self._works = Works([])

    def holds(self, item: Item) -> bool:
        return _is_quote(item) and self._works.hold(item)

    def take_all(self) -> None:
        works_first = sorted(self._active, key=lambda item: item.kind != "code")
        self._take(item for item in works_first if (item.excerpt or item.pinned or item.score) and not self.holds(item))

    def fill(self, room: int) -> bool:
        """Whether anything was added."""
        before = len(self._taken)
        for item in self._queue:
            if room <= 0:
                break
            if item.selected or self.holds(item):
                continue
            if item.kind == "code":
                room -= self._add_work(item, room)
            elif item_cost(item) <= room:
                room -= self._add_with_needs(item, room)
        return len(self._taken) != before

    def trim(self, excess: int | None) -> None:
        """None takes everything back."""
        while self._taken and (excess is None or excess > 0):
            item = self._taken.pop()
            if item.selected:
                excess = None if excess is None else excess - item_cost(item)
                self._release(item)
        self._works = Works.printed(self._taken)

    def _add_with_needs(self, item: Item, room: int) -> int:
        group = [item]
        for member in group:
            needed = (self._excerpts.get(each) for each in member.needs)
            group += [each for each in needed if each and not (each.selected or each in group or self.holds(each))]
        new_turns = {_turn(each) for each in group if each.excerpt and not self._open_turns[_turn(each)]}
        cost = sum(map(item_cost, group)) + _TURN_TOKENS * len(new_turns)
        if cost > room:
            return 0
        self._take(reversed(group))
        return cost

    def _add_work(self, work: Item, room: int) -> int:
        own = Works([work])
        turns = {(work.source, passage.turn) for passage in work.passages}
        repeats = [each for turn in turns for each in self._in_turn[turn] if each.selected and own.hold(each)]
        cost = item_cost(work) + 2 * _TURN_TOKENS - sum(map(item_cost, repeats))
        if work.text and cost <= room:
            for excerpt in repeats:
                self._release(excerpt)
        else:
            cost = item_cost(replace(work, abridged=True))
            if not work.outline or cost > room or sum(item.abridged for item in self._taken) >= _MOST_OUTLINES:
                return 0
            work.abridged = True
        self._take([work])
        return cost

    def _take(self, items: Iterable[Item]) -> None:
        for item in items:
            item.selected = True
            self._taken.append(item)
            self._open_turns[_turn(item)] += item.excerpt
            if item.kind == "code":
                item.abridged |= not item.text
                if not item.abridged:
                    self._works.add(item)

    def _release(self, item: Item) -> None:
        item.selected = item.abridged = False
        self._open_turns[_turn(item)] -= item.excerpt


def _is_quote(item: Item) -> bool:
    return bool(item.passages) and (
        item.excerpt or (item.kind == "fact" and item.origin == "assistant" and not item.pinned)
    )


def _turn(item: Item) -> tuple[str, int]:
    return item.source, item.turns[0] if item.turns else -1
