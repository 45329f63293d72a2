"""The selected excerpts as a dialogue: in order, with speakers, turn numbers and a mark at each cut."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from bundles.model import Item, Passage, Place
from bundles.text import CONTROL, fenced
from bundles.wording import CUT, SEE_WORK, SPEAKERS, STRUCTURAL

_NOWHERE = Place(0, first=True, last=True)
_LINE_BREAK = "\n"


class Works:
    """Where some pieces of work stand, so that no excerpt prints a part of them a second time."""

    def __init__(self, works: Iterable[Item]) -> None:
        self._passages: dict[tuple[str, int], list[Passage]] = defaultdict(list)
        for work in works:
            self.add(work)

    @classmethod
    def printed(cls, items: Iterable[Item]) -> "Works":
        return cls(item for item in items if item.kind == "code" and item.selected and not item.abridged)

    def add(self, work: Item) -> None:
        for passage in work.passages:
            self._passages[work.source, passage.turn].append(passage)

    def hold(self, excerpt: Item) -> bool:
        if not excerpt.passages or excerpt.origin == "review":
            return False
        part = excerpt.passages[0]
        wholes = self._passages.get((excerpt.source, part.turn))
        return wholes is not None and any(whole.holds(part) for whole in wholes)


def place_of(excerpt: Item) -> Place:
    return excerpt.place or _NOWHERE


def dialogue(excerpts: list[Item], works: Works, cite: Callable[[Item], str]) -> list[tuple[Item, str]]:
    """One entry for each turn, with the excerpt that opens it. `excerpts` are in order: selected, or in `works`."""
    held = {id(excerpt) for excerpt in excerpts if works.hold(excerpt)}
    entries: list[tuple[Item, str]] = []
    before: Item | None = None
    for turn in _turns(excerpts):
        opening = turn[0]
        if all(id(excerpt) in held for excerpt in turn) and _answers_nothing_shown(opening, before):
            continue  # the work gives its own turn number
        if before and before.source == opening.source and _turns_are_skipped(place_of(before), place_of(opening)):
            entries.append((opening, CUT))
        words = "".join(_pieces(turn, held))
        speaker = SPEAKERS.get(opening.speaker, "Me")
        entries.append((opening, f"{cite(opening)} {speaker}:{words}"))
        before = turn[-1]
    return entries


def _turns(excerpts: Iterable[Item]) -> list[list[Item]]:
    turns: list[list[Item]] = []
    for _, group in groupby(excerpts, lambda excerpt: (excerpt.source, excerpt.turns, excerpt.speaker)):
        for position, excerpt in enumerate(group):
            # The turns of an earlier chat all stand in the one turn into which they were pasted.
            if not position or place_of(excerpt).first:
                turns.append([])
            turns[-1].append(excerpt)
    return turns


def _answers_nothing_shown(opening: Item, before: Item | None) -> bool:
    return opening.speaker == "assistant" and opening.role != "stop" and (not before or before.speaker == "assistant")


def _turns_are_skipped(before: Place, after: Place) -> bool:
    return before.last and after.first and after.number > before.number + 1


def _pieces(turn: list[Item], held: set[int]) -> Iterator[str]:
    """Runs of prose, blocks and pointers to the latest work, each with the white space or cut that leads to it."""
    number = place_of(turn[0]).number - (1 if place_of(turn[0]).first else 2)
    after_block = False
    for (is_held, block), group in groupby(turn, lambda each: _run_of(each, held)):
        run = list(group)
        start = place_of(run[0])
        is_cut = start.number != number + 1
        if is_held:
            yield f"{_lead_in(is_cut, after_block)}{_LINE_BREAK if after_block else ' '}{SEE_WORK}"
        elif block is not None:
            code = "".join(_joined(run, f"\n{CUT}"))
            yield f"{_lead_in(is_cut, after_block)}\n{fenced(code, run[0].language)}"
        else:
            prose = STRUCTURAL.sub(r"\\", CONTROL.sub("", "".join(_joined(run, f" {CUT}"))))
            yield f"{_lead_in(is_cut, after_block)}{' ' if run[0] is turn[0] else _line_break(start)}{prose}"
        number, after_block = place_of(run[-1]).number, block is not None
    yield _lead_in(not place_of(turn[-1]).last, after_block)


def _run_of(excerpt: Item, held: set[int]) -> tuple[bool, int | None]:
    return (True, None) if id(excerpt) in held else (False, place_of(excerpt).block)


def _lead_in(is_cut: bool, after_block: bool) -> str:
    if not is_cut:
        return ""
    return f"\n{CUT}" if after_block else f" {CUT}"


def _line_break(place: Place) -> str:
    return place.joint if "\n" in place.joint else "\n"


def _joined(run: list[Item], cut: str) -> Iterator[str]:
    for position, excerpt in enumerate(run):
        place = place_of(excerpt)
        if position:
            is_cut = place.number != place_of(run[position - 1]).number + 1
            yield f"{cut}{place.joint or ' '}" if is_cut else place.joint
        yield excerpt.text
