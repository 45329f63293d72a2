"""Turn linked works into items, each with its name, its state and an outline for when it does not fit."""

from typing import Any

from bundles.model import Item, item_id
from bundles.text import one_line, shortened
from pipeline.draft import Draft
from pipeline.stages.code.versions import linked_works, newest
from pipeline.stages.code.works import Work

_OUTLINE_ENTRIES = 6
_OUTLINED_CHARS = 500  # the outline of anything shorter would save too little
_CAPTION_CHARS = 60
_SNIPPET_CHARS = 120  # an unnamed snippet or command this short reads better where it stands in the dialogue


def run(draft: Draft) -> None:
    draft.found += [item for item in draft.model_items if item.kind == "code" and item.text]
    pointers = [item for item in draft.model_items if item.kind == "code" and not item.text]
    works = linked_works(draft)
    chosen = {_whole(work): pointer for work in works for pointer in pointers if _points_at(pointer, work)}
    chosen = {_whole(work.changed_in): pointer for work, pointer in chosen.items() if work.changed_in} | chosen
    passed_over = set(map(newest, chosen))  # an AI may choose an earlier version
    items = {
        work: _add(draft, work, name=work.name or (chosen[work].name if work in chosen else ""), score=work in chosen)
        for work in works
        if work in chosen or (not work.replaced_by and work not in passed_over and _stands_alone(draft, work))
    }
    for work in works:
        latest = newest(work)
        if latest in items and work not in items and work not in latest.parts and work.text != latest.text:
            _add(draft, work, name=work.name, status="superseded", superseded_by=items[latest].id)


def _whole(work: Work) -> Work:
    """A continuation, a patch or a detail stands for the piece that it belongs to."""
    while work.replaced_by and work.replaced_by.turn <= work.turn:
        work = work.replaced_by
    return work


def _stands_alone(draft: Draft, work: Work) -> bool:
    if work.block:
        # An answer's unfenced lines that define nothing are most often formulas.
        is_program = (work.block.fenced or work.is_pasted or bool(work.symbols)) and not work.is_command
        return not work.is_echo and (bool(work.name) or (is_program and len(work.text) > _SNIPPET_CHARS))
    return work.commissioned and not draft.source.agent  # an agent's work is in files, and its prose only reports


def _points_at(pointer: Item, work: Work) -> bool:
    """A pointer at a block does not also choose the answer around it."""
    blocks = [] if work.is_code else [unit.passage for unit in work.units if unit.block]
    return any(at.overlaps(work.passage) and not any(map(at.overlaps, blocks)) for at in pointer.passages)


def _add(draft: Draft, work: Work, name: str, score: float = 0, **fields: Any) -> Item:
    return draft.add(
        "code",
        work.text,
        id=item_id(draft.source.id, "code", work.text),
        origin=work.units[0].speaker,
        turns=sorted({part.turn for part in work.parts}),
        passages=[part.passage for part in work.parts],
        language=work.block.language.partition(":")[0] if work.block else "",
        outline=_outline(work) if len(work.text) >= _OUTLINED_CHARS else "",
        score=float(score),
        name=name or _description(work),
        speaker="pasted" if work.is_pasted else "",
        health="broken" if work.broken else "",
        part=work.elided,
        cut_off=work.cut_off,
        patched=bool(work.patches),
        changed_in=work.changed_in.turn if work.changed_in else None,
        **fields,
    )


def _description(work: Work) -> str:
    """What it defines or, failing that, the few words that present it."""
    lead = work.units[0].lead
    if work.is_code and not work.symbols and lead and lead.terms and len(lead.text) <= _CAPTION_CHARS:
        return lead.text.rstrip(":：. ")
    return ", ".join(work.symbols[:2]) or ("code" if work.is_code else "text")


def _outline(work: Work) -> str:
    entries = (work.symbols or [unit.text for unit in work.units if unit.form == "heading"])[:_OUTLINE_ENTRIES]
    opening = f"begins {shortened(one_line(work.text[:200]), 50)}"
    return f"{work.text.count(chr(10)) + 1} lines; {shortened(', '.join(entries), 140) or opening}"
