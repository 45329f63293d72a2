"""What each statement does: set a goal, decide, prefer, request, ask, put off, or inform."""

from pipeline.analysis import once, usage
from pipeline.draft import Draft, Exchange, Unit
from pipeline.grounds import rejected_in
from pipeline.phrasing import in_reply_to
from pipeline.scoring import scorer
from pipeline.scoring.features import excerpt_features, exchange_features
from pipeline.scoring.scorer import Evidence
from pipeline.stages.decisions.replies import clauses_of, only_quotes, settled_name, value_set
from pipeline.statements import DIRECTIVE, Act, Statement, split_statements
from pipeline.text.words import share_within, words_of

_CHOICE_THRESHOLD = 0.67  # high, since a false decision does more harm than a true one quoted as a request
_PREFERENCE_THRESHOLD = 0.5
_GOAL_THRESHOLD = 0.4
_REQUEST_THRESHOLD = 0.2
_RECENT_EXCHANGES = 6
_SURE = 0.9
_SHORT_PROMPT_UNITS = 6
_FEW_TERMS = 5
_TERSE_TERMS = 3
_SUBJECT_CHARS = 60
_OPENING = 8  # statements among which a goal is always found
_ASKS_FOR_WORK = {"order", "produce", "want", "goal", "imperative", "how_to"}


def evidence(draft: Draft, statement: Statement) -> Evidence:
    exchange, first = statement.exchange, statement.units[0]
    previous = _previous(draft, statement)
    features = excerpt_features(draft, exchange, statement.text, statement.terms)
    features |= {f"cue_{cue}": 1 for cue in statement.cues}
    features |= {
        "question": statement.is_question,
        "question_mark": "?" in statement.text or "？" in statement.text,
        "directive": bool(statement.cues & DIRECTIVE),
        "listed": first.form == "item",
        "opens_prompt": first is exchange.said[0],
        "closes_prompt": statement.units[-1] is exchange.said[-1],
        "sentences": len(statement.units),
        "in_answer": share_within(statement.terms, exchange.answer_terms),
        "in_previous_answer": share_within(statement.terms, previous.answer_terms),
        "in_previous_prompt": share_within(statement.terms, previous.prompt_terms),
        "after_question": any(unit.is_question for unit in previous.answer[-2:]),
        "after_code": any(unit.form == "code" for unit in previous.answer),
    }
    words = [word for unit in statement.units for word in unit.words]
    openings = [f"^{unit.words[0]}" for unit in statement.units if unit.words]
    return Evidence(features, words + openings, exchange_features(draft)[exchange.number])


def _previous(draft: Draft, statement: Statement) -> Exchange:
    return draft.exchanges[statement.exchange.number - 1] if statement.exchange.number else Exchange(0)


@once
def statements(draft: Draft) -> list[Statement]:
    """Every statement, with its act and its worth."""
    found = split_statements(draft)
    rows = [evidence(draft, statement) for statement in found]
    worths, choices, preferences, goals = (
        scorer.predict(name, rows) for name in ("statement", "choice", "preference", "goal")
    )
    for statement, worth, choice, preference, goal in zip(found, worths, choices, preferences, goals, strict=True):
        statement.worth, statement.confidence = worth, choice
        if only_quotes(draft, statement.text):
            statement.act, statement.confidence = "remark", 0.0
        elif _settles(draft, statement):
            statement.act, statement.confidence = "decision", max(choice, _SURE)
        else:
            statement.act = _act(draft, statement, preference, goal)
    _ensure_goal(draft, dict(zip(found[:_OPENING], goals, strict=False)))
    return found


def _ensure_goal(draft: Draft, chances: dict[Statement, float]) -> None:
    carried = any(item.kind == "goal" for item in draft.items)
    if carried or not chances or not draft.exchanges[0].said or any(statement.act == "goal" for statement in chances):
        return
    free = [s for s in chances if s.confidence < _SURE and not s.cues & {"lasting", "later", "failure"}]
    if free:
        max(free, key=lambda statement: chances[statement] * (1 if statement.exchange.number else 4)).act = "goal"


def _settles(draft: Draft, statement: Statement) -> bool:
    """Wording that leaves no doubt, unless it stands deep in a long prompt, as in a pasted manual."""
    cues = statement.cues
    if statement.is_question or cues & {"hedge", "lasting", "failure", "later"}:
        return False
    if len(statement.exchange.prompt) > _SHORT_PROMPT_UNITS and statement.confidence < _REQUEST_THRESHOLD * 1.5:
        return False
    proposed = _previous(draft, statement).answer_terms
    if "commit" in cues or any(_approves(unit, proposed) for unit in statement.units):
        return True
    if statement.exchange.number and _settles_tersely(draft, statement):
        return True
    if "change" in cues and "first_person" in cues and _sets_against(draft, statement.text):
        return True
    if not cues & {"refuse", "order", "choose"}:
        return False
    # An order that sets one thing against another, or a "no" to what was just proposed.
    refused = [draft.lexicon.terms(phrase) for phrase in rejected_in(draft, statement.text)]
    return any(terms <= proposed or ("change" in cues and "refuse" not in cues) for terms in refused)


def _settles_tersely(draft: Draft, statement: Statement) -> bool:
    """One clause takes a proposed thing by its name, sets a value, or turns a proposed thing down."""
    if "refuse" in statement.exchange.said[0].cues and any(map(_redirects, statement.units)):
        return True
    if any(_only_names_a_proposal(draft, statement, unit) for unit in statement.units):
        return True
    # After "restart Docker", "Docker works" reports on a step.
    offers = (unit for unit in _previous(draft, statement).answer if unit.is_prose and not _is_step(unit))
    proposed = frozenset().union(*(unit.terms for unit in offers))
    for clause in clauses_of(draft, statement.text):
        name = settled_name(draft, clause)
        if value_set(draft, clause) or (name and name <= proposed and "success" not in statement.cues):
            return True
        if _takes_what_it_named(draft, clause) and statement.terms & proposed:
            return True
        is_short = len(draft.lexicon.terms(clause)) <= _TERSE_TERMS
        if is_short and any(draft.lexicon.terms(phrase) <= proposed for phrase in rejected_in(draft, clause)):
            return True
    return False


def _is_step(unit: Unit) -> bool:
    return bool(unit.cues & {"fix", "order", "imperative"}) and "recommend" not in unit.cues and not unit.is_question


def _redirects(unit: Unit) -> bool:
    return "change" in unit.cues and bool(unit.cues & {"order", "imperative"})


def _only_names_a_proposal(draft: Draft, statement: Statement, unit: Unit) -> bool:
    """ "I won't cycle at night. Loggers." A name with nothing beside it may as well be the next topic."""
    if unit.cues or not unit.terms or len(unit.words) > _TERSE_TERMS or len(statement.exchange.said) < 2:
        return False
    previous = _previous(draft, statement)
    asks = any(other.is_question or other.cues & {"recommend", "alternatives"} for other in previous.answer)
    is_new = all(usage(draft).introduced_by_assistant(term) == previous.number for term in unit.terms)
    return asks and is_new and unit.form == "sentence" and unit.text.endswith((".", "。"))


def _takes_what_it_named(draft: Draft, clause: str) -> bool:
    """ "We already run RabbitMQ, so use that"."""
    match = draft.lexicon.pattern(r"<taking> (\w+)").fullmatch(clause)
    return match is not None and "pointer" in draft.lexicon.cues(words_of(match[1]))


def _sets_against(draft: Draft, text: str) -> bool:
    """ "I merged the files by hand instead of in code" tells of a choice; "I get None instead of a list" does not."""
    cues = draft.lexicon.cues(words_of(text))
    is_own_doing = bool(cues & {"want", "did", "choose"}) or draft.lexicon.pattern("^<over>").match(text) is not None
    return is_own_doing and draft.lexicon.pattern("<over>").search(text) is not None and bool(rejected_in(draft, text))


def _approves(unit: Unit, proposed: frozenset[str]) -> bool:
    """ "The append-only table is fine", of something that was just proposed."""
    return "approves" in unit.cues and 1 < len(unit.terms) <= _FEW_TERMS and len(unit.terms - proposed) <= 1


def is_recent(draft: Draft, statement: Statement) -> bool:
    return len(draft.exchanges) - statement.exchange.number <= _RECENT_EXCHANGES


def _act(draft: Draft, statement: Statement, preference: float, goal: float) -> Act:
    cues = statement.cues
    if goal >= _GOAL_THRESHOLD and "lasting" not in cues:
        return "goal"
    is_request = bool(cues & _ASKS_FOR_WORK) or statement.confidence >= _REQUEST_THRESHOLD
    if statement.is_question and "lasting" not in cues:
        return "request" if is_request else "question"
    # "Always the same error" is no rule.
    is_lasting = "lasting" in cues and ("failure" not in cues or len(statement.terms) > _FEW_TERMS)
    is_put_off = "unsettled" in cues or ("later" in cues and is_recent(draft, statement))
    if is_put_off and not cues & {"order", "produce", "lasting"} and len(statement.terms) > 1:
        return "open"
    if preference + 0.25 * ("standing" in cues) >= _PREFERENCE_THRESHOLD or is_lasting:
        return "preference"
    leaning = 0.15 * bool(cues & {"choose", "order"}) - 0.15 * (not cues & (DIRECTIVE | {"change", "stance"}))
    # "Give me the whole script" is done with once it is answered.
    only_fetches = "produce" in cues and not cues & {"order", "choose", "change"} and len(statement.terms) <= _FEW_TERMS
    # "For example, ..." and "expand on that" only talk about the work.
    only_talks = bool(draft.lexicon.cues(statement.units[0].words[:2]) & {"example", "curious"})
    is_firm = not cues & {"hedge", "failure"} and len(statement.terms) > 1 and not only_fetches and not only_talks
    if is_firm and statement.confidence + leaning >= _CHOICE_THRESHOLD:
        return "decision"
    is_own_rule = (
        len(statement.exchange.prompt) <= 2 * _SHORT_PROMPT_UNITS and statement.confidence >= _REQUEST_THRESHOLD
    )
    if is_firm and is_own_rule and "requires" in cues:
        return "preference"
    return "request" if is_request else "remark"


def subject_label(draft: Draft, statement: Statement) -> str:
    """For "make it shorter", the request that "it" came from; nothing if that is the goal, which is printed anyway."""
    if not _points_back(statement):
        return ""
    position = _positions(draft)[statement]
    for earlier in reversed(statements(draft)[max(0, position - _OPENING) : position]):
        if earlier.act == "goal":
            break
        if "produce" in earlier.cues or (earlier.act == "decision" and not _points_back(earlier)):
            return in_reply_to(earlier.text, _SUBJECT_CHARS)
    return ""


@once
def _positions(draft: Draft) -> dict[Statement, int]:
    return {statement: position for position, statement in enumerate(split_statements(draft))}


def _points_back(statement: Statement) -> bool:
    first = statement.units[0]
    return first is statement.exchange.said[0] and {"dangling", "order"} <= first.cues
