"""Only the person makes a decision: by stating it, by picking or accepting a proposal, or by building on one."""

import re
from collections import defaultdict

from bundles.wording import TAKEN_UP
from pipeline.acts import statements, subject_label
from pipeline.draft import Draft, Exchange, Unit
from pipeline.grounds import explains, reason_in, rejected_in, without_reason
from pipeline.phrasing import as_order, in_reply_to, joined
from pipeline.stages.decisions import outcomes
from pipeline.stages.decisions.offers import accepted, confirmed
from pipeline.stages.decisions.picks import Pick, from_menus
from pipeline.stages.decisions.proposals import recommendation
from pipeline.stages.decisions.references import in_full
from pipeline.stages.decisions.replies import clauses_of, settled_name, value_set
from pipeline.stages.decisions.uptake import taken_up
from pipeline.statements import DIRECTIVE, MAX_CHARS, Statement
from pipeline.text.words import words_of
from pipeline.tool_calls import add_answered_questions, add_failed_commands

DECISION_WORTH = 2.5
_BARE_TERMS = 6
_ECHO_CHARS = 120
_QUESTION_CHARS = 70
_EXACT_WORD = re.compile(r"`|\d|[a-z][_.][a-z]{2}|[a-z][A-Z]|[a-z] [A-Z]")


def run(draft: Draft) -> None:
    if draft.model:
        draft.add_from_model("decision", "dead_end", "open")
    else:
        _add_decisions(draft)
        add_answered_questions(draft, DECISION_WORTH)
        outcomes.add_dead_ends(draft)
        add_failed_commands(draft)
        outcomes.add_open_items(draft)
    outcomes.add_last_request(draft)


def _add_decisions(draft: Draft) -> None:
    by_exchange: dict[Exchange, list[Statement]] = defaultdict(list)
    for statement in statements(draft):
        by_exchange[statement.exchange].append(statement)
    for exchange in draft.exchanges:
        chosen = _picks(draft, exchange)
        for pick in chosen:
            _add_pick(draft, pick, chosen, exchange, by_exchange[exchange])
        decided = [
            statement for statement in by_exchange[exchange] if statement.act == "decision" and not statement.taken
        ]
        for statement in decided:
            _add_stated(draft, statement)
        for pick in () if chosen else taken_up(draft, exchange):
            if not any(pick.reply in statement.units for statement in decided):
                draft.add("decision", pick.text, [*pick.proposal, pick.reply], DECISION_WORTH / 2, label=TAKEN_UP)


def _picks(draft: Draft, exchange: Exchange) -> list[Pick]:
    # An answer to a quiz is graded, and decides nothing.
    if not exchange.number or not exchange.said or any("grades" in unit.cues for unit in exchange.answer[:2]):
        return []
    return from_menus(draft, exchange) or list(accepted(draft, exchange)) or list(confirmed(draft, exchange))


def _add_stated(draft: Draft, statement: Statement) -> None:
    reason = reason_in(draft, statement.text)
    text = as_order(draft, without_reason(draft, statement.text, reason))
    rejected, units = rejected_in(draft, text), statement.units
    if not rejected and (told := _replaced_according_to_answer(draft, statement)):
        rejected, units = [told[0]], [*units, told[1]]
    if approved := _approved(draft, statement):
        text, units = f"{text.rstrip('.')} → {approved[0]}", [*units, approved[1]]
    elif outcome := _outcome(draft, statement) or _value_echo(draft, statement):
        text, units = f"{text.rstrip('.')} → {joined(draft, [outcome])}", [*units, outcome]
    worth = DECISION_WORTH * statement.confidence + statement.worth
    draft.add("decision", text, units, worth, rejected=rejected, reason=reason, label=subject_label(draft, statement))
    statement.taken = True


def _replaced_according_to_answer(draft: Draft, statement: Statement) -> tuple[str, Unit] | None:
    """To "switch to SQLite", the answer often says what from."""
    if "change" not in statement.cues:
        return None
    echoes = [unit for unit in statement.exchange.answer[:3] if unit.is_prose and unit.terms & statement.terms]
    told = ((phrase, unit) for unit in echoes for phrase in rejected_in(draft, unit.text))
    return next(((phrase, unit) for phrase, unit in told if not draft.lexicon.terms(phrase) & statement.terms), None)


def _approved(draft: Draft, statement: Statement) -> tuple[str, Unit] | None:
    """ "The window is fine" says nothing without the clause that proposed a window."""
    name = settled_name(draft, statement.text)
    advice = recommendation(draft.exchanges[statement.exchange.number - 1]) if statement.exchange.number else None
    if not name or not advice:
        return None
    clause = next((part for part in advice.text.split(", ") if name < draft.lexicon.terms(part)), "")
    return (clause.rstrip("."), advice) if re.search(r"\d", clause) else None


def _value_echo(draft: Draft, statement: Statement) -> Unit | None:
    """After "make that 20", the answer tells what is now 20."""
    for clause in clauses_of(draft, statement.text):
        value = value_set(draft, clause)
        if value and "pointer" in draft.lexicon.cues(words_of(clause)):
            short = (unit for unit in statement.exchange.answer[:3] if unit.is_prose and len(unit.text) <= _ECHO_CHARS)
            has_value = re.compile(rf"(?<![\d.]){re.escape(value)}(?!\d)").search
            return next((unit for unit in short if has_value(unit.text) and unit.terms - statement.terms), None)
    return None


def _outcome(draft: Draft, statement: Statement) -> Unit | None:
    """The assistant's word on how it carried an order out, where that adds an exact name or value."""
    reaction = draft.exchanges[statement.exchange.number + 1 :][:1]
    if reaction and reaction[0].cues & {"failure", "refuse"}:
        return None
    reports = [
        unit
        for unit in statement.exchange.answer
        if unit.form == "sentence"
        and "done" in unit.cues
        and not unit.text.endswith((":", "："))
        and not unit.cues & {"chatter", "offer", "dangling", "if"}
        and len(unit.text) + len(statement.text) < MAX_CHARS
        and len(unit.terms & statement.terms) >= 2
        and any(word not in statement.text for word in _EXACT_WORD.findall(unit.text))
    ]
    return max(reports, key=lambda unit: len(unit.terms & statement.terms), default=None)


def _add_pick(draft: Draft, pick: Pick, chosen: list[Pick], exchange: Exchange, said: list[Statement]) -> None:
    """The option in its own words. What else the reply's sentence says is its reason, or a rider."""
    text, reason, used = pick.text, "", [pick.reply]
    if not pick.worked and not pick.reply.is_question and not pick.reply.cues & {"lasting", "later"}:
        rider = _remainder(draft, pick, chosen)
        following = next(iter(exchange.said[exchange.said.index(pick.reply) + 1 :]), None)
        is_remark = following and not following.is_question and not following.cues & DIRECTIVE
        if not rider and following and is_remark and explains(draft, following.text):
            rider, used = joined(draft, [following]), [pick.reply, following]
        reason = reason_in(draft, rider) or (rider if explains(draft, rider) else "")
        rider = without_reason(draft, rider, reason).removesuffix(reason)
        if rider := draft.lexicon.pattern(r",? *(?:<since>|<so_that>),? ?$").sub("", rider):
            text = f'{text.rstrip(".")}. I said: "{rider.strip(" ,")}"'
        for statement in said:
            _leave_rest(draft, statement, used)
    reason = reason or _reason_before(draft, pick, exchange)
    if not reason and pick.advice and (reason := reason_in(draft, pick.advice.text, bare=False)):
        used = [*used, pick.advice]
    label = "it worked" if pick.worked else ""
    if pick.question and pick.question.is_question and len(draft.lexicon.terms(pick.text)) <= _BARE_TERMS:
        label = in_reply_to(pick.question.text, _QUESTION_CHARS)
    reaction = draft.exchanges[exchange.number + 1 :][:1]
    if reaction and outcomes.failure_report(draft, reaction[0]):
        label = f"then reported failing in turn {reaction[0].prompt[0].turn}"
    worth = DECISION_WORTH * 1.5
    draft.add("decision", text, [*pick.proposal, *used], worth, rejected=pick.rejected, reason=reason, label=label)


def _reason_before(draft: Draft, pick: Pick, exchange: Exchange) -> str:
    """ "We tried a survey and got four back. B." """
    before = exchange.said[: exchange.said.index(pick.reply)]
    if pick.worked or not before or before[-1].is_question:
        return ""
    said = joined(draft, before[-1:]).rstrip(".")
    if rejected_in(draft, said):
        # "Too expensive" alone would seem to be said of the option that was picked.
        return said if reason_in(draft, said) else ""
    return reason_in(draft, said) or (said if explains(draft, said) else "")


def _remainder(draft: Draft, pick: Pick, chosen: list[Pick]) -> str:
    """The reply less its pointer, its yes and the options' names; empty if nothing of substance is left."""
    said = joined(draft, [pick.reply])
    if pick.pointer and pick.pointer in said[: len(pick.pointer) + 20]:
        said = said.partition(pick.pointer)[2]
    known = draft.lexicon.terms(" ".join(other.text for other in chosen))
    clauses = [clause for clause in draft.lexicon.pattern(r"(?<=[,;，；]) ?| (?=<since>|<but>)").split(said) if clause]
    while clauses:
        cues = draft.lexicon.cues(words_of(clauses[0]))
        new = draft.lexicon.terms(draft.lexicon.pattern("<choosing>|<picked>|<settled>").sub(" ", clauses[0]))
        is_new = any(in_full(term, [known]) not in known for term in new)
        if is_new and not cues & {"adopt", "accept", "pleasantry"}:
            break
        clauses.pop(0)
    return " ".join(clauses).strip(" ,.")


def _leave_rest(draft: Draft, statement: Statement, used: list[Unit]) -> None:
    if statement.act == "goal" or not set(used) & set(statement.units):
        return
    rest = [unit for unit in statement.units if unit not in used and unit.terms]
    statement.taken = not rest
    if rest and not statement.holding(draft, rest).cues & DIRECTIVE and statement.act == "decision":
        statement.act = "remark"
