"""What failed, what is still open, and where the chat stopped."""

from itertools import pairwise

from bundles.model import Kind
from bundles.wording import EARLIER_REQUEST, LAST_REQUEST
from pipeline.acts import is_recent, statements
from pipeline.analysis import once, usage
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import error_line, joined, shortened
from pipeline.stages.decisions.proposals import closing_question, proposed_fix
from pipeline.statements import Statement
from pipeline.text.words import likeness

_DEAD_END_WORTH = 1.0
_SELF_CONTAINED_TERMS = 3
_OPEN_WORTH = 1.0
_LAST_REQUEST_WORTH = 3.0
_LAST_REQUEST_CHARS = 240


def reported_error(exchange: Exchange) -> tuple[Unit, str] | None:
    logs = ((unit, error_line(unit)) for unit in exchange.prompt if unit.form == "log")
    return next(((unit, line) for unit, line in logs if line), None)


@once
def failure_report(draft: Draft, exchange: Exchange) -> tuple[Unit, str] | None:
    """Where a prompt says that the previous answer did not work. A different error is no such report."""
    if not exchange.number:
        return None
    error = reported_error(exchange)
    complaint = next((unit for unit in exchange.said[:4] if "failure" in unit.cues and "hedge" not in unit.cues), None)
    if complaint:
        said = shortened(joined(draft, [complaint]), 160)
        return complaint, f"{said}: {error[1]}" if error and len(complaint.terms) < 4 else said
    before = reported_error(draft.exchanges[exchange.number - 1])
    if error and before and likeness(draft.lexicon.terms(error[1]), draft.lexicon.terms(before[1])) > 0.8:
        return error
    return None


def add_dead_ends(draft: Draft) -> None:
    told = set()
    for statement in statements(draft):
        names_attempt = "tried" in statement.cues or len(statement.terms) >= _SELF_CONTAINED_TERMS
        is_report = statement.exchange.number or "tried" in statement.cues
        if "failure" in statement.cues and names_attempt and is_report and statement.act in ("remark", "request"):
            # "That didn't work" is told below, together with what "that" was.
            points_back = "pointer" in draft.lexicon.cues(statement.units[0].words[:1])
            if "tried" in statement.cues or (not points_back and _names_the_fix(draft, statement)):
                draft.add("dead_end", statement.text, statement.units, _DEAD_END_WORTH + statement.worth)
                statement.taken = True
                told.add(statement.exchange)
    quoted = set()
    for previous, exchange in pairwise(draft.exchanges):
        report = failure_report(draft, exchange) if exchange not in told else None
        fix = proposed_fix(previous, exchange.prompt_terms) if report else None
        # A list item may be any of many things that the answer did, unless the complaint names it.
        is_sure = fix and (fix.form != "item" or fix.terms & exchange.prompt_terms or _reports_trouble(previous))
        if report and fix and is_sure:
            text = f"TRIED: {shortened(joined(draft, [fix]), 220).rstrip('.')}, RESULT: {report[1]}"
            draft.add("dead_end", text, [fix, report[0]], _DEAD_END_WORTH, origin="user")
            quoted.add(report[0])
    for statement in statements(draft):
        statement.taken |= statement.act in ("remark", "request") and quoted.issuperset(statement.units)


def _reports_trouble(exchange: Exchange) -> bool:
    return "failure" in exchange.cues or reported_error(exchange) is not None


def _names_the_fix(draft: Draft, statement: Statement) -> bool:
    before = statement.exchange.number - 1
    return any(usage(draft).introduced_by_assistant(term) == before for term in statement.terms & usage(draft).in_code)


def add_open_items(draft: Draft) -> None:
    for statement in statements(draft):
        if statement.act == "open" and not statement.taken:
            # The further back it was put off, the likelier it was settled since.
            label = "" if is_recent(draft, statement) else "put off earlier"
            draft.add("open", statement.text, statement.units, max(statement.worth, _OPEN_WORTH), label=label)
            statement.taken = True
    question = closing_question(draft.exchanges[-1]) if draft.exchanges else None
    if question and "chatter" not in question.cues and len(question.terms) >= 3:
        draft.add("open", joined(draft, [question]), [question], _OPEN_WORTH / 4, label="the AI asked")


def add_last_request(draft: Draft) -> None:
    asked = [statement for statement in statements(draft) if statement.exchange.number >= len(draft.exchanges) - 3]
    if not asked:
        return
    for carried in draft.items:
        if carried.origin == "carried":
            carried.label = carried.label.replace(LAST_REQUEST, EARLIER_REQUEST)
    exchange = asked[-1].exchange
    own = [statement for statement in asked if statement.exchange is exchange]
    requests = [s for s in own if s.is_question or s.cues & {"order", "produce", "want"}]
    last = own if sum(len(s.text) for s in own) <= _LAST_REQUEST_CHARS else (requests or own)[-1:]
    units = [unit for statement in last for unit in statement.units]
    state = "answered" if exchange.answer else "not answered yet"
    if exchange.answer and _was_cut_off(draft, exchange.answer[-1]):
        state = "the answer may be cut off"
    text = last[0].text if len(last) == 1 else joined(draft, units)
    passages = {unit.passage for unit in units}
    others = [item for item in draft.items if not (item.kind == "open" and passages.issuperset(item.passages))]
    kind: Kind = "goal" if state == "answered" and len(others) == len(draft.items) else "open"
    draft.items = others
    draft.add(kind, text, units, _LAST_REQUEST_WORTH, label=f"{LAST_REQUEST}, {state}")
    for statement in last:
        # In a chat of one exchange, the last request is the goal too.
        statement.taken |= statement.act in ("question", "remark", "request") or (
            statement.act == "goal" and len(draft.exchanges) == 1
        )


def _was_cut_off(draft: Draft, unit: Unit) -> bool:
    ending = draft.conversation.turns[unit.turn].content[unit.start : unit.end].strip()
    if unit.is_prose:
        return unit.form == "sentence" and len(unit.words) > 8 and ending[-1].isalpha() and "://" not in ending
    return ending.startswith("```") and not ending.endswith("```")
