"""Stage 5: the goal, if it is known, and the excerpts that make up the conversation part."""

import re

from bundles.budget import WHOLE_TOKENS
from bundles.model import Item, Place, item_id
from pipeline.draft import Draft, Unit
from pipeline.scoring.claims import likeliest
from pipeline.stages.decisions.agent_work.established import add_tool_facts
from pipeline.stages.decisions.links import links
from pipeline.stages.decisions.sure import is_meant, is_plain_statement
from pipeline.stages.parse.stage import SPEAKERS
from pipeline.text.words import share_within

_GOAL_TERMS = 3
_LATE_SHARE = 0.5  # of the goal's terms, still in use in the last third of the chat
_LEAD_WORDS = 14
_MOST_INDENT = 8
_PUNCTUATED = re.compile(r"[^\w)\]`'\"”]$")


def run(draft: Draft) -> None:
    add_tool_facts(draft)
    draft.add_from_model("goal", "fact")
    if not draft.model:
        _add_goal(draft)
        for unit, chance in likeliest(draft, "fact").items():
            draft.add("fact", unit.text, [unit], likely=True, score=chance)
    ids = [item_id(draft.source.id, "excerpt", f"{unit.turn}:{unit.start}") for unit in draft.units]
    draft.found += [_excerpt(draft, unit, ids) for unit in draft.units]


def _add_goal(draft: Draft) -> None:
    """Sure only if the person opens by saying what they are working toward, and the chat ends on that subject."""
    late = draft.exchanges[len(draft.exchanges) * 2 // 3 :]
    in_use = frozenset().union(*(exchange.said_terms | exchange.answer_terms for exchange in late))
    stated = [
        unit
        for exchange in draft.exchanges[:1]
        for unit in exchange.said
        if "aim" in unit.cues and is_plain_statement(unit) and not unit.cues & {"failure", "negation"}
        if len(unit.terms) >= _GOAL_TERMS and share_within(unit.terms, in_use) >= _LATE_SHARE
        if is_meant(draft, unit, "aim")
    ][:1]
    for unit in stated:
        draft.add("goal", draft.lexicon.without_filler(unit.text), [unit])
    for unit, chance in likeliest(draft, "goal").items() if not stated else ():
        draft.add("goal", unit.text, [unit], likely=True, score=chance)


def _excerpt(draft: Draft, unit: Unit, ids: list[str]) -> Item:
    before = draft.units[unit.number - 1] if unit.number else None
    after = draft.units[unit.number + 1] if unit.number + 1 < len(draft.units) else None
    first = before is None or before.turn != unit.turn
    turn = draft.conversation.turns[unit.turn]
    if unit.block:
        text = unit.text.lstrip("\n")
        joint = unit.text[: len(unit.text) - len(text)]
    else:
        is_exact = unit.speaker != "assistant" or draft.source.tokens <= WHOLE_TOKENS
        text = draft.quote(unit) if is_exact else _without_markup(draft, unit)
        joint = "\n" if first or not before else _joint(turn.content[before.end : unit.start], is_exact)
    last = after is None or after.turn != unit.turn
    return Item(
        id=ids[unit.number],
        kind="fact",
        text=text,
        source=draft.source.id,
        turns=[unit.turn],
        passages=[unit.passage],
        origin=unit.speaker or "user",
        excerpt=True,
        speaker=SPEAKERS[turn.role],
        place=Place(unit.number, joint, first, last, unit.block.units[0].number if unit.block else None),
        language=unit.block.language if unit.block else "",
        role="stop" if unit.exchange == len(draft.exchanges) - 1 else "",
        needs=[ids[other.number] for other in _needed(draft, unit)],
    )


def _without_markup(draft: Draft, unit: Unit) -> str:
    """Emphasis, heading marks and a table's padding cost tokens and say nothing."""
    if unit.form == "heading":
        return unit.text if _PUNCTUATED.search(unit.text) else f"{unit.text}:"
    marker = "" if not unit.marker else f"{unit.marker}. " if unit.marker.isalnum() else "- "
    return f"{'> ' * (unit.quoted and draft.quote(unit).startswith('>'))}{marker}{unit.text}"


def _joint(gap: str, is_exact: bool) -> str:
    if "\n" not in gap:
        return gap if gap.isspace() or not gap else " "
    indent = gap.rpartition("\n")[2]
    if is_exact and gap.isspace():
        return "\n" * min(gap.count("\n"), 2) + indent
    return "\n " if indent[:_MOST_INDENT].isspace() else "\n"


def _needed(draft: Draft, unit: Unit) -> list[Unit]:
    """What it answers, and the lead without which it could be misread."""
    return [*links(draft).answered.get(unit, []), *([unit.lead] if unit.lead and _leans_on(unit, unit.lead) else [])]


def _leans_on(unit: Unit, lead: Unit) -> bool:
    if lead.form == "row":
        return True
    if unit.block or len(lead.words) > _LEAD_WORDS:
        return False
    # A heading such as "Conclusion" adds nothing to a sentence, and a far one may no longer apply.
    return (
        lead.form != "heading"
        or unit.form != "sentence"
        or (len(lead.terms) > 1 and unit.paragraph == lead.paragraph + 1)
    )
