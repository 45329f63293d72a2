"""Only the person makes a decision: by stating it, by picking or accepting a proposal, or by building on one."""

import re
from collections import defaultdict

from pipeline.decisions import outcomes
from pipeline.decisions.grounds import reason_in, rejected_in, without_reason
from pipeline.decisions.picks import Pick, picks
from pipeline.decisions.supersede import supersede
from pipeline.decisions.uptake import taken_up
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined
from pipeline.statements import MAX_CHARS, Statement, statements, subject_label
from pipeline.tool_calls import add_answered_questions, add_failed_commands
from pipeline.words import words_of

DECISION_WORTH = 2.5
OUTCOME = "→"
WITH_OUTCOME = True
EXACT_WORD = re.compile(r"`|\d|[a-z][_.][a-z]{2}|[a-z][A-Z]|[a-z] [A-Z]")
_CHOOSING = {"order", "change", "want", "choose", "commit", "imperative", "produce", "refuse"}
TAKEN_UP = "suggested by the AI, then built on"


def run(draft: Draft) -> None:
    if draft.model:
        draft.add_from_model("decision", "dead_end", "open")
    else:
        outcomes.add_dead_ends(draft)
        add_failed_commands(draft)
        _add_decisions(draft)
        add_answered_questions(draft, DECISION_WORTH)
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


def _add_stated(draft: Draft, statement: Statement) -> None:
    rejected, reason = rejected_in(draft, statement.text), reason_in(draft, statement.text)
    text = without_reason(draft, statement.text, reason)
    if not reason:
        text, reason = _split_off_reason(draft, statement, bool(rejected))
    worth = DECISION_WORTH * (1 if statement.commits else statement.confidence) + statement.worth
    label = subject_label(draft, statement)
    item = draft.add("decision", text, statement.units, worth, rejected=rejected, reason=reason, label=label)
    statement.taken = True
    if outcome := _outcome(draft, statement):
        item.text = f"{text.rstrip('.')} {OUTCOME} {joined(draft, [outcome])}"
        item.turns.append(outcome.turn)
        item.passages.append(outcome.passage)


def _split_off_reason(draft: Draft, statement: Statement, refuses: bool) -> tuple[str, str]:
    """In "No Flutter. Neither of us knows Dart." the sentence that chooses nothing is the reason."""
    remarks = [unit for unit in statement.units[1:] if not unit.cues & _CHOOSING and len(unit.terms) >= 3]
    return statement.text, joined(draft, remarks[:1]) if refuses else ""


def _outcome(draft: Draft, statement: Statement) -> Unit | None:
    """The assistant's word on how it carried an order out, where that adds an exact name or value."""
    exchange = statement.exchange
    if not WITH_OUTCOME or (exchange.number + 1 < len(draft.exchanges) and draft.exchanges[exchange.number + 1].cues & {"failure", "refuse"}):
        return None
    room = MAX_CHARS - len(statement.text)
    reports = [
        unit
        for unit in exchange.answer
        if unit.form == "sentence" and len(unit.text) < room and unit.cues & {"done", "fix"} and not unit.cues & {"chatter", "offer", "dangling"}
        and len(unit.terms & statement.terms) >= 2 and EXACT_WORD.search(unit.text) and len(unit.terms - statement.terms) >= 3
    ]
    return max(reports, key=lambda unit: len(unit.terms & statement.terms), default=None)


def _add_pick(draft: Draft, pick: Pick, said: list[Statement]) -> None:
    """The option in its own words. What else the reply's sentence says is its reason, or a rider."""
    text, reason, units = pick.text, "", [*pick.proposal, pick.reply]
    statement = next((statement for statement in said if pick.reply in statement.units), None)
    if statement and not pick.worked and not statement.is_question and statement.act not in ("goal", "open"):
        at = statement.units.index(pick.reply)
        rider = _remainder(draft, pick)
        if not rider and (following := statement.units[at + 1 : at + 2]) and not following[0].cues & _CHOOSING:
            rider = joined(draft, following)
            units += following
        if draft.lexicon.cues(words_of(rider)) & _CHOOSING:
            text, reason = f'{text.rstrip(".")}. I said: "{rider}"', reason_in(draft, rider)
        elif rider:
            reason = reason_in(draft, rider) or rider
        _leave_rest(draft, statement, units)
    label = "it worked" if pick.worked else ""
    draft.add("decision", text, units, DECISION_WORTH * 1.5, rejected=pick.rejected, reason=reason, label=label)


def _remainder(draft: Draft, pick: Pick) -> str:
    """The reply less its pointer and its yes; empty if nothing of substance is left."""
    said = joined(draft, [pick.reply])
    if pick.pointer and pick.pointer in said[: len(pick.pointer) + 12]:
        said = said.partition(pick.pointer)[2]
    clauses = re.split(r"(?<=[,;，；]) ?", said)
    while clauses and len(draft.lexicon.terms(clauses[0])) <= 1:
        cues = draft.lexicon.cues(words_of(clauses[0]))
        if "order" in cues and "adopt" not in cues:
            break
        clauses.pop(0)
    return " ".join(clauses).strip(" ,.")


def _leave_rest(draft: Draft, statement: Statement, used: list[Unit]) -> None:
    rest = [unit for unit in statement.units if unit not in used and unit.terms]
    statement.taken = not rest
    if rest:
        statement.units, statement.text = rest, joined(draft, rest)
        statement.terms = frozenset().union(*(unit.terms for unit in rest))
        statement.cues = frozenset().union(*(unit.cues for unit in rest))
        if statement.act == "decision" and not statement.cues & _CHOOSING:
            statement.act = "remark"
