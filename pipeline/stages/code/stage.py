"""Turn linked works into items, each with its name, its state and an outline for when it does not fit."""

import re

from bundles.model import Item, item_id
from pipeline.draft import Draft
from pipeline.phrasing import shortened
from pipeline.scoring import scorer
from pipeline.stages.code.evidence import latest_works, work_evidence
from pipeline.stages.code.versions import linked_works
from pipeline.stages.code.works import Work
from pipeline.text.words import likeness

WORK_WORTH = 7.0
_DOUBT_POWER = 1.3  # a doubtful piece of work costs as much room as a sure one, and may mislead
_SIZE_POWER = 0.3
_SURE_CHANCE = 0.8
_FILE_CHANCE = 0.2  # the latest version of a whole file counts, however early it came
_STALE_SHARE = 0.2
_ON_DISK_SHARE = 0.25  # an agent wrote the real files, which the next one can read
_MIN_CHANCE = 0.08
_OUTLINE_ENTRIES = 10


def run(draft: Draft) -> None:
    draft.add_from_model("code")
    pointers = [item for item in draft.items if item.kind == "code" and item.origin == "model"]
    draft.items = [item for item in draft.items if not (item.kind == "code" and item.origin == "model")]
    on_disk = any(turn.tool and turn.tool.changed for turn in draft.conversation.turns)
    items = {
        work: _add(draft, work, _worth(work, chance) * (_ON_DISK_SHARE if work.is_code and on_disk else 1.0))
        for work, chance in _chances(draft, pointers).items()
        if chance >= _MIN_CHANCE
    }
    replaced: dict[int, list[tuple[Work, Work]]] = {}
    for work in linked_works(draft):
        newest = _newest(work)
        if work not in items and newest in items and work not in newest.patches and work.text != newest.text:
            replacement = item_id(draft.source.id, "code", items[newest].text)
            _add(draft, work, 0.0, status="superseded", superseded_by=replacement)
            replaced.setdefault(work.turn, []).append((work, newest))
    _demote_stale(draft, replaced)
    _retire_carried(draft, items)


def _chances(draft: Draft, pointers: list[Item]) -> dict[Work, float]:
    """That the next chat needs each piece. `pointers` are a model's choices, which outrank the scorer."""
    chances = dict(zip(latest_works(draft), scorer.predict("work", work_evidence(draft)), strict=True))
    for work, chance in chances.items():
        if work.is_artifact:
            chances[work] = max(chance, _SURE_CHANCE)
        elif pointers and not work.is_code:
            chances[work] = 0.0
        elif work.name and not (work.broken or work.elided) and work.units[0].speaker == "assistant":
            chances[work] = max(chance, _FILE_CHANCE)
    for work in linked_works(draft) if pointers else ():
        if work not in _newest(work).patches and (pointer := _pointer_at(work, pointers)):
            work.purpose = pointer.label or work.purpose
            chances[work] = max(chances.get(work, 0.0), _SURE_CHANCE)
    return chances


def _demote_stale(draft: Draft, replaced: dict[int, list[tuple[Work, Work]]]) -> None:
    """A sentence or a name that was last seen in a replaced version, and is not in the latest, is out of date."""
    for item in draft.items:
        if item.kind in ("fact", "entity") and item.origin == "assistant" and item.passages:
            seen = item.passages[-1]
            for old, newest in replaced.get(seen.turn, ()):
                if item.text in newest.text:
                    continue
                if item.kind == "entity" and item.text in old.text:
                    item.score *= _STALE_SHARE**2
                elif old.passage.holds(seen):
                    item.score *= _STALE_SHARE


def _worth(work: Work, chance: float) -> float:
    """A longer piece holds more of the work, though less than in proportion."""
    return float(WORK_WORTH * chance**_DOUBT_POWER * (len(work.text) / 1000) ** _SIZE_POWER)


def _newest(work: Work) -> Work:
    while work.replaced_by:
        work = work.replaced_by
    return work


def _pointer_at(work: Work, pointers: list[Item]) -> Item | None:
    """A pointer at a block does not also choose the answer around it."""
    own = [part.passage for part in (work, *work.patches)]
    blocks = [] if work.is_code else [unit.passage for unit in work.units if unit.form == "code"]
    for item in pointers:
        for at in item.passages:
            if at not in blocks and any(map(at.overlaps, own)):
                return item
    return None


def _retire_carried(draft: Draft, items: dict[Work, Item]) -> None:
    for carried in [item for item in draft.items if item.kind == "code" and item.origin == "carried"]:
        terms = draft.lexicon.terms(carried.text)
        for work, item in items.items():
            if work.turn > carried.turns[0] and not work.elided and likeness(terms, work.terms) >= 0.6:
                carried.status, carried.superseded_by = "superseded", item_id(item.source, "code", item.text)


def _add(draft: Draft, work: Work, worth: float, **fields: object) -> Item:
    text = _compact(work)
    item = draft.add("code", text, work.units[:1], worth, label=_label(work), language=work.language, **fields)
    item.passages = [part.passage for part in (work, *work.patches)]
    item.turns = sorted({passage.turn for passage in item.passages})
    item.outline = _outline(work) if worth >= WORK_WORTH * 0.25 else ""
    return item


def _compact(work: Work) -> str:
    """Code stays exact. A drafted text loses only spaces at line ends and runs of blank lines."""
    if work.is_code:
        return work.text
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in work.text.split("\n")))


def _label(work: Work) -> str:
    name = work.name or ", ".join(work.symbols[:2]) or work.purpose or ("code" if work.is_code else "text")
    states = {
        "pasted by me": work.units[0].speaker != "assistant",
        "reported broken" if work.is_code else "reported wrong": work.broken,
        "cut off in the chat": work.cut_off,
        "a part only": work.elided,
        "later changes applied": bool(work.patches),
        f"partly changed in turn {work.changed_in.turn if work.changed_in else ''}": work.changed_in is not None,
    }
    return ", ".join([name, *(state for state, holds in states.items() if holds)])


def _outline(work: Work) -> str:
    headings = [unit.name for unit in work.units if unit.name and unit.is_prose]
    entries = (work.symbols or headings)[:_OUTLINE_ENTRIES]
    opening = shortened(" ".join(work.text[:200].split()), 80)
    return f"{work.text.count(chr(10)) + 1} lines; {shortened(', '.join(entries), 200) or f'begins {opening}'}"
