"""Stage 5: the goal, and facts that stand alone."""

from itertools import pairwise

from bundles.wording import ASKED
from pipeline.acts import statements
from pipeline.draft import Draft
from pipeline.notes import Note, note_evidence, notes
from pipeline.phrasing import in_reply_to, joined
from pipeline.scoring import scorer
from pipeline.stages.decisions.outcomes import failure_report
from pipeline.stages.decisions.proposals import closing_question
from pipeline.statements import Statement
from pipeline.tool_calls import add_tool_facts

_GOAL_WORTH = 2.0
_INTERIM_SHARE = 0.1  # "Now the tests." is worth little once the agent has given its report
_FAILED_SHARE = 0.2  # the diagnosis behind a fix that failed is likely to be wrong
_CAUSE_WORTH = 0.5  # and the one behind a fix that worked is a finding
_VERDICT_WORTH = 0.25
_LAST_VERDICT_WORTH = 0.4
_BRIEF_TERMS = 3
_QUESTION_CHARS = 100
_MIN_WORTH_PER_TERM = 0.0022  # ranking would drop anything less as filler, unless a focus lifts it


def run(draft: Draft) -> None:
    add_tool_facts(draft)
    if draft.model:
        draft.add_from_model("goal", "fact")
        return
    _add_pasted_goal(draft)
    for statement in statements(draft):
        if not statement.taken:
            _add_statement(draft, statement)
    _add_notes(draft)


def _add_statement(draft: Draft, statement: Statement) -> None:
    question = _question_label(draft, statement)
    if statement.act == "goal":
        draft.add("goal", statement.text, statement.units, _GOAL_WORTH + statement.worth)
    elif statement.act == "request" and not question:
        # Not surely a decision, so it is quoted as something that the person asked for.
        draft.add("goal", statement.text, statement.units, statement.worth, label=ASKED)
    else:
        draft.add("fact", statement.text, statement.units, statement.worth, label=question)


def _add_notes(draft: Draft) -> None:
    settled = ("decision", "dead_end", "open")
    cited = {passage for item in draft.items if item.kind in settled for passage in item.passages}
    said = "\n".join(statement.text for statement in statements(draft))
    failed = {before for before, after in pairwise(draft.exchanges) if failure_report(draft, after)}
    fixed = {before for before, after in pairwise(draft.exchanges) if "fixed" in after.cues}
    verdicts = _verdicts(draft)
    for note, worth in zip(notes(draft), scorer.predict("note", note_evidence(draft)), strict=True):
        if note in verdicts:
            worth = max(worth, _LAST_VERDICT_WORTH if note.exchange is draft.exchanges[-1] else _VERDICT_WORTH)
        if note.units[0].interim and "cause" not in note.cues:
            worth *= _INTERIM_SHARE
        if note.exchange in failed and note.units[0].speaker == "assistant":
            if note.cues & {"fix", "recommend"}:
                continue  # it would read as advice that still stands
            worth *= _FAILED_SHARE
        elif note.exchange in fixed and "cause" in note.cues and note.units[0].speaker == "assistant":
            worth = max(worth, _CAUSE_WORTH)
            fixed.remove(note.exchange)
        is_repeat = (
            note.text in said if note.shape == "log" else note.shape != "digest" and note.units[-1].passage in cited
        )
        if not is_repeat and (draft.focus or worth >= _MIN_WORTH_PER_TERM * len(note.terms)):
            draft.add("fact", note.text, note.units, worth)


def _verdicts(draft: Draft) -> set[Note]:
    """The opening of the last answer, and each opening that says no: its question alone would mislead."""
    openings = (note for note in notes(draft) if note.position == 0 and note.units[0].speaker == "assistant")
    return {
        note
        for note in openings
        if note.shape == "sentence"
        and not note.cues & {"introduces", "done"}
        and (note.exchange is draft.exchanges[-1] or ("negation" in note.cues and note.exchange.asks))
    }


def _question_label(draft: Draft, statement: Statement) -> str:
    """A brief answer, such as "about 40", needs its question."""
    exchange = statement.exchange
    is_brief = len(statement.terms) <= _BRIEF_TERMS and not (
        statement.is_question or statement.cues & {"order", "produce"}
    )
    if not (is_brief and exchange.number and statement.units[0] is exchange.said[0]):
        return ""
    question = closing_question(draft.exchanges[exchange.number - 1])
    if not question or not question.is_question or question.cues & {"offer", "chatter"}:
        return ""
    return in_reply_to(question.text, _QUESTION_CHARS)


def _add_pasted_goal(draft: Draft) -> None:
    """A chat that opens with nothing but a pasted plan or brief has that for its goal."""
    if draft.exchanges and not draft.exchanges[0].said:
        opening = [unit for unit in draft.exchanges[0].prompt if unit.is_prose and unit.terms][:4]
        if opening:
            draft.add("goal", joined(draft, opening), opening, _GOAL_WORTH * 2, label="pasted")
