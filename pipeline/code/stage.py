"""Turn linked works into items, each with its name, its state and an outline for when it does not fit."""

import re

from bundles.model import Item, Passage, item_id
from pipeline import scorer
from pipeline.analysis import once, usage
from pipeline.code.versions import linked_works
from pipeline.code.works import Work
from pipeline.draft import Draft
from pipeline.features import exchange_features, excerpt_features
from pipeline.phrasing import shortened
from pipeline.scorer import Evidence
from pipeline.words import likeness, share_within

WORK_WORTH = 7.0
_DOUBT_POWER = 1.3  # a doubtful piece of work costs as much room as a sure one, and may mislead
_SIZE_POWER = 0.3
_STALE_SHARE = 0.2
_ON_DISK_SHARE = 0.25  # an agent wrote the real files, which the next one can read
_MIN_CHANCE = 0.04
_LOOK_AHEAD = 12  # later works that one is compared with
_SHELLS = ("bash", "sh", "shell", "console", "powershell", "cmd", "zsh")
_OUTLINE_ENTRIES = 10


def run(draft: Draft) -> None:
    draft.add_from_model("code")
    pointers = [item for item in draft.items if item.kind == "code" and item.origin == "model"]
    draft.items = [item for item in draft.items if not (item.kind == "code" and item.origin == "model")]
    latest = latest_works(draft)
    on_disk = any(turn.tool and turn.tool.changed for turn in draft.conversation.turns)
    items: dict[Work, Item] = {}
    for work, chance in zip(latest, scorer.predict("work", work_evidence(draft)), strict=True):
        if _is_pointed_at(work, pointers) or work.is_artifact:
            chance = max(chance, 0.8)
        if chance >= _MIN_CHANCE:
            share = _ON_DISK_SHARE if work.is_code and on_disk else 1.0
            items[work] = _add(draft, work, WORK_WORTH * share * chance**_DOUBT_POWER * _size_factor(work))
    replaced: dict[int, list[tuple[Passage, Work]]] = {}
    for work in linked_works(draft):
        newest = _newest(work)
        if work is not newest and newest in items and work not in newest.patches and work.text != newest.text:
            replacement = item_id(draft.source.id, "code", items[newest].text)
            _add(draft, work, 0.0, status="superseded", superseded_by=replacement)
            replaced.setdefault(work.turn, []).append((work.passage, newest))
    _demote_stale(draft, replaced)
    _retire_carried(draft, items)


def _demote_stale(draft: Draft, replaced: dict[int, list[tuple[Passage, Work]]]) -> None:
    """A sentence or a name that was last seen in a replaced version, and is not in the latest, is out of date."""
    for item in draft.items:
        if item.kind in ("fact", "entity") and item.origin == "assistant" and item.passages:
            seen = item.passages[-1]
            for old, newest in replaced.get(seen.turn, ()):
                if old.start <= seen.start and seen.end <= old.end and item.text not in newest.text:
                    item.score *= _STALE_SHARE


def _size_factor(work: Work) -> float:
    """A longer piece holds more of the work, though less than in proportion."""
    return float((len(work.text) / 1000) ** _SIZE_POWER)


def _newest(work: Work) -> Work:
    while work.replaced_by:
        work = work.replaced_by
    return work


def _is_pointed_at(work: Work, pointers: list[Item]) -> bool:
    own = work.passage
    return any(
        p.turn == own.turn and p.start < own.end and own.start < p.end for item in pointers for p in item.passages
    )


def _retire_carried(draft: Draft, items: dict[Work, Item]) -> None:
    for carried in [item for item in draft.items if item.kind == "code" and item.origin == "carried"]:
        terms = draft.lexicon.terms(carried.text)
        for work, item in items.items():
            if work.turn > carried.turns[0] and not work.elided and likeness(terms, work.terms) >= 0.6:
                carried.status, carried.superseded_by = "superseded", item_id(item.source, "code", item.text)


@once
def latest_works(draft: Draft) -> list[Work]:
    return [work for work in linked_works(draft) if not work.replaced_by]


def work_evidence(draft: Draft) -> list[Evidence]:
    works = latest_works(draft)
    return [
        _evidence(draft, work, works[at + 1 : at + 1 + _LOOK_AHEAD], len(works) - at) for at, work in enumerate(works)
    ]


def _evidence(draft: Draft, work: Work, later: list[Work], remaining: int) -> Evidence:
    exchange = draft.exchanges[max(other.exchange.number for other in (work, *work.patches))]
    peers = [other for other in later if other.is_code == work.is_code]
    setting = exchange_features(draft)[exchange.number]
    features = excerpt_features(draft, exchange, work.text, work.terms)
    for count in ("numbers", "identifiers", "names", "commas"):
        features[count] /= len(work.text)
    features |= {
        "is_code": work.is_code,
        "is_shell": work.language in _SHELLS,
        "from_person": work.units[0].speaker != "assistant",
        "named": bool(work.name),
        "symbols": len(work.symbols),
        "lines": work.text.count("\n"),
        "versions": work.versions,
        "set_apart": work.set_apart,
        "elided": work.elided,
        "broken": work.broken,
        "cut_off": work.cut_off,
        "changed_later": work.changed_in is not None,
        "works_left": remaining,
        "later_peers": len(peers),
        "like_later": max((likeness(work.terms, other.terms) for other in peers), default=0),
        "within_later": max((share_within(work.terms, other.terms) for other in peers), default=0),
        "share_of_answer": len(work.text) / (setting["answer_chars"] + 1),
        "share_of_chat": len(work.text) / (draft.source.tokens + 1),
        "explains": sum("example" in unit.cues for unit in work.units) / len(work.units),
        "prompt_revise": "revise" in exchange.cues,
        "chat_has_code": len(usage(draft).in_code) / len(usage(draft).rarity or "-"),
    }
    return Evidence(features, [word for unit in exchange.said[:3] for word in unit.words], setting)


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
        "reported broken": work.broken,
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
