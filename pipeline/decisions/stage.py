"""Only the person makes a decision: by stating it, by picking or accepting a proposal, or by building on one."""

from collections import defaultdict

from bundles.model import Item
from pipeline.decisions import outcomes
from pipeline.decisions.grounds import reason_in, rejected_in, without_reason
from pipeline.decisions.picks import Pick, picks
from pipeline.decisions.supersede import supersede
from pipeline.decisions.uptake import taken_up
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined, shortened
from pipeline.statements import Statement, statements
from pipeline.tool_calls import add_failed_commands

DECISION_WORTH = 2.5
TAKEN_UP = "suggested by the AI, then built on"


def run(draft: Draft) -> None:
    if draft.model:
        draft.add_from_model("decision", "dead_end", "open")
    else:
        outcomes.add_dead_ends(draft)
        add_failed_commands(draft)
        _add_decisions(draft)
        outcomes.add_open_items(draft)
    outcomes.add_last_request(draft)
    decisions = [item for item in draft.items if item.kind == "decision" and item.status == "active"]
    if not draft.model or any(item.origin == "carried" for item in decisions):
        supersede(sorted(decisions, key=lambda item: max(item.turns)), draft.lexicon)


def _add_decisions(draft: Draft) -> None:
    by_exchange: dict[Exchange, list[Statement]] = defaultdict(list)
    for statement in statements(draft):
        by_exchange[statement.exchange].append(statement)
    answered = set()
    for exchange in draft.exchanges:
        for pick in picks(draft, exchange):
            _add_pick(draft, pick, by_exchange[exchange])
            answered.add(pick.proposal[0].turn)
        for statement in by_exchange[exchange]:
            if statement.act == "decision" and not statement.taken:
                _add_stated(draft, statement)
    for note, echo in taken_up(draft):
        if note.units[-1].turn not in answered:
            draft.add("decision", note.text, [*note.units, echo], DECISION_WORTH * 0.4, label=TAKEN_UP)
            note.taken = True


def _add_stated(draft: Draft, statement: Statement) -> Item:
    reason = reason_in(draft, statement.text)
    text = without_reason(draft, statement.text, reason)
    statement.taken = True
    worth = DECISION_WORTH * (1 if "commit" in statement.cues else statement.confidence) + statement.worth
    return draft.add("decision", text, statement.units, worth, rejected=rejected_in(draft, text), reason=reason)


def _add_pick(draft: Draft, pick: Pick, said: list[Statement]) -> None:
    """The option in its own words. What else the reply says is its reason, or a rider, or a statement of its own."""
    text, reason, units = pick.text, "", [*pick.proposal, pick.reply]
    statement = next((statement for statement in said if pick.reply in statement.units), None)
    if statement and not statement.is_question and statement.act not in ("goal", "preference", "open"):
        remainder = _remainder(draft, pick, statement.units)
        reason = reason_in(draft, remainder)
        remainder = without_reason(draft, f"{text} {remainder}", reason).removeprefix(text).strip()
        if len(draft.lexicon.terms(remainder)) >= 1 + (not pick.pointer):
            if statement.cues & {"order", "change", "want", "choose"} or reason:
                text = f'{text.rstrip(".")}. I said: "{remainder}"'
            else:
                reason = shortened(remainder, 200)
        statement.taken, units = True, [*pick.proposal, *statement.units]
    draft.add("decision", text, units, DECISION_WORTH * 1.5, rejected=pick.rejected, reason=reason)


def _remainder(draft: Draft, pick: Pick, units: list[Unit]) -> str:
    said = joined(draft, units)
    if pick.pointer and pick.pointer in said[: len(pick.pointer) + 12]:
        said = said.partition(pick.pointer)[2]
    return draft.lexicon.pattern(r"^(?:[\s,.!;:，。、！-]|<picking>(?=[,.!])|<picked>(?=[,.!]|$))+").sub("", said)
