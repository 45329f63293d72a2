"""What the person said, in pieces that each do one thing: set a goal, choose, prefer, ask or inform."""

from dataclasses import dataclass
from typing import Literal

from pipeline import scorer
from pipeline.analysis import once
from pipeline.draft import Draft, Exchange, Unit
from pipeline.features import excerpt_features
from pipeline.phrasing import joined, shortened
from pipeline.scorer import Evidence
from pipeline.words import share_within

Act = Literal["goal", "decision", "preference", "request", "question", "open", "remark"]

MAX_CHARS = 290
CHOICE_THRESHOLD = 0.55
_PREFERENCE_THRESHOLD = 0.45
_GOAL_THRESHOLD = 0.4
_REQUEST_THRESHOLD = 0.22
_SHORT_PROMPT_UNITS = 6
_SUBJECT_CHARS = 60
_OPENING = 8  # statements among which a goal is always found
_ASKS_FOR_WORK = {"order", "produce", "want", "goal", "imperative", "how_to"}
_OWN_ACTS = {"lasting", "later", "tried", "commit"}
_COMMITS = {"order", "choose", "want", "produce", "imperative", "change", "refuse", "standing", "stance"}


@dataclass(eq=False)
class Statement:
    exchange: Exchange
    units: list[Unit]
    text: str
    terms: frozenset[str]
    cues: frozenset[str]
    act: Act = "remark"
    worth: float = 0.0
    confidence: float = 0.0  # that it states a choice
    taken: bool = False  # an item already holds it

    @property
    def commits(self) -> bool:
        """"Let's use X" settles a matter, unless it stands deep in a long prompt, as in a pasted manual."""
        if "commit" not in self.cues or self.is_question or self.cues & {"hedge", "lasting"}:
            return False
        return self.confidence >= _REQUEST_THRESHOLD * 1.5 or len(self.exchange.prompt) <= _SHORT_PROMPT_UNITS

    @property
    def is_question(self) -> bool:
        """ "Can you add a header?" is an order, whatever its punctuation."""
        return any(map(_asks, self.units))


def _asks(unit: Unit) -> bool:
    return unit.is_question and not unit.cues & {"order", "produce"}


@once
def split_statements(draft: Draft) -> list[Statement]:
    found = []
    for exchange in draft.exchanges:
        for units in _groups(exchange.said):
            terms = frozenset().union(*(unit.terms for unit in units))
            cues = frozenset().union(*(unit.cues for unit in units))
            if terms:
                found.append(Statement(exchange, units, joined(draft, units), terms, cues))
    return found


def _is_courtesy(unit: Unit) -> bool:
    return bool(unit.cues & {"pleasantry", "accept"}) and len(unit.terms) <= 1 and not unit.cues & {"order", "choose"}


def _groups(said: list[Unit]) -> list[list[Unit]]:
    groups: list[list[Unit]] = []
    for unit in said:
        if _is_courtesy(unit):
            continue
        if groups and _continues(groups[-1], unit):
            groups[-1].append(unit)
        else:
            groups.append([unit])
    return groups


def _continues(group: list[Unit], unit: Unit) -> bool:
    last = group[-1]
    if unit.turn != last.turn or unit.start - last.end > 12:
        return False
    if sum(len(member.text) + 1 for member in group) + len(unit.text) > MAX_CHARS:
        return False
    if last.text.endswith((":", "：", ",")) or last.form == "heading" or "dangling" in unit.cues:
        return True
    new_line = unit.paragraph != last.paragraph
    if "shift" in unit.cues or (new_line and (unit.start - last.end > 1 or len(last.text) > 60) and unit.form != "item"):
        return False
    return _asks(unit) == _asks(last) and unit.cues & _OWN_ACTS <= last.cues


def evidence(draft: Draft, statement: Statement) -> Evidence:
    exchange, first = statement.exchange, statement.units[0]
    previous = draft.exchanges[exchange.number - 1] if exchange.number else Exchange(0)
    features = excerpt_features(draft, exchange, statement.text, statement.terms)
    features |= {f"cue_{cue}": 1 for cue in statement.cues}
    features |= {
        "question": statement.is_question,
        "question_mark": "?" in statement.text or "？" in statement.text,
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
    return Evidence(features, words + [f"^{unit.words[0]}" for unit in statement.units if unit.words])


@once
def statements(draft: Draft) -> list[Statement]:
    """Every statement, with its act and its worth."""
    found = split_statements(draft)
    rows = [evidence(draft, statement) for statement in found]
    scores = [scorer.predict(name, rows) for name in ("statement", "choice", "preference", "goal")]
    for statement, worth, choice, preference, goal in zip(found, *scores, strict=True):
        statement.worth, statement.confidence = worth, choice
        statement.act = _act(statement, preference, goal)
    opening = [pair for pair in zip(found[:_OPENING], scores[3], strict=False) if not pair[0].cues & {"commit", "lasting"}]
    has_goal = any(item.kind == "goal" for item in draft.items) or not (draft.exchanges and draft.exchanges[0].said)
    if opening and not has_goal and not any(statement.act == "goal" for statement, _ in opening):
        max(opening, key=lambda pair: pair[1] * (1 if pair[0].exchange.number else 3))[0].act = "goal"
    return found


def _act(statement: Statement, preference: float, goal: float) -> Act:
    cues = statement.cues
    if statement.commits:
        return "decision"
    if goal >= _GOAL_THRESHOLD and "lasting" not in cues:
        return "goal"
    is_request = bool(cues & _ASKS_FOR_WORK) or statement.confidence >= _REQUEST_THRESHOLD
    if statement.is_question:
        return "request" if is_request else "question"
    if "later" in cues and not cues & {"order", "choose", "produce"}:
        return "open"
    if preference + 0.2 * ("standing" in cues) >= _PREFERENCE_THRESHOLD or "lasting" in cues:
        return "preference"
    leaning = 0.15 * bool(cues & {"choose", "order"}) - 0.1 * (not cues & _COMMITS)
    if not cues & {"hedge", "failure"} and len(statement.terms) > 1 and statement.confidence + leaning >= CHOICE_THRESHOLD:
        return "decision"
    return "request" if is_request else "remark"


def subject_label(draft: Draft, statement: Statement) -> str:
    """For "make it shorter", the request that "it" came from; nothing when that is the goal, which is printed anyway."""
    if not _points_back(draft, statement):
        return ""
    found = statements(draft)
    position = _positions(draft)[statement]
    for earlier in reversed(found[max(0, position - _OPENING) : position]):
        if earlier.act != "remark" and not _points_back(draft, earlier) and len(earlier.terms) > 1:
            return "" if earlier.act == "goal" else f"re: {shortened(earlier.text, _SUBJECT_CHARS).replace('(', '').replace(')', '')}"
    return ""


@once
def _positions(draft: Draft) -> dict[Statement, int]:
    return {statement: position for position, statement in enumerate(split_statements(draft))}


def _points_back(draft: Draft, statement: Statement) -> bool:
    opening = statement.units[0].words[:4]
    return statement.units[0] is statement.exchange.said[0] and "pronoun" in draft.lexicon.cues(opening)
