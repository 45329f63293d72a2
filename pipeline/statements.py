"""What the person said, in pieces that each make one point."""

from dataclasses import dataclass
from typing import Literal

from pipeline.analysis import once
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import error_line, joined

Act = Literal["goal", "decision", "preference", "request", "question", "open", "remark"]

MAX_CHARS = 290
DIRECTIVE = frozenset({"order", "choose", "commit", "want", "produce", "imperative", "refuse", "lasting"})
_OWN_ACTS = {"lasting", "later", "tried", "commit", "requires"}
_CHOOSES = {"order", "choose", "commit", "refuse", "lasting"}
_ERROR_BLOCK_CHARS = 300
_CONTEXT_CHARS = 150
_SHORT_LINE_CHARS = 60


@dataclass(eq=False)
class Statement:
    exchange: Exchange
    units: list[Unit]
    text: str = ""
    terms: frozenset[str] = frozenset()
    cues: frozenset[str] = frozenset()
    act: Act = "remark"
    worth: float = 0.0
    confidence: float = 0.0  # that it states a choice
    taken: bool = False  # an item already holds it

    def holding(self, draft: Draft, units: list[Unit]) -> "Statement":
        self.units, self.text = units, joined(draft, units)
        self.terms = frozenset().union(*(unit.terms for unit in units))
        self.cues = frozenset().union(*(unit.cues for unit in units))
        if not self.cues & _CHOOSES and (error := _errors_shown(draft).get(units[-1])):
            self.text = f"{self.text.rstrip('.')}{' ' if self.text.endswith('?') else ': '}{error}"
        return self

    @property
    def is_question(self) -> bool:
        return any(map(_asks, self.units))


@once
def split_statements(draft: Draft) -> list[Statement]:
    found = (
        Statement(exchange, units).holding(draft, units) for exchange in draft.exchanges for units in _groups(exchange)
    )
    return [statement for statement in found if statement.terms]


@once
def _errors_shown(draft: Draft) -> dict[Unit, str]:
    """ "I get this error" says nothing without the line that follows it."""
    blocks = (unit for exchange in draft.exchanges for unit in exchange.prompt if not unit.is_prose)
    output = (unit for unit in blocks if unit.form == "log" or len(unit.text) <= _ERROR_BLOCK_CHARS)
    return {unit.lead: line for unit in output if unit.lead and (line := error_line(unit))}


def _asks(unit: Unit) -> bool:
    # "Can you add a header?" is an order, whatever its punctuation.
    return unit.is_question and not unit.cues & {"order", "produce"}


def _is_courtesy(unit: Unit) -> bool:
    return bool(unit.cues & {"pleasantry", "accept"}) and len(unit.terms) <= 1 and not unit.cues & {"order", "choose"}


def _groups(exchange: Exchange) -> list[list[Unit]]:
    groups: list[list[Unit]] = []
    for unit in exchange.said:
        if _is_courtesy(unit):
            continue
        if groups and _continues(groups[-1], unit, is_brief=not exchange.number):
            groups[-1].append(unit)
        else:
            groups.append([unit])
    return groups


def _continues(group: list[Unit], unit: Unit, is_brief: bool) -> bool:
    """The first prompt is a brief, which reads best whole; later ones tend to make several points."""
    last, size = group[-1], sum(len(member.text) + 1 for member in group)
    if unit.turn != last.turn or unit.start - last.end > 12 or size + len(unit.text) > MAX_CHARS:
        return False
    if last.text.endswith((":", "：", ",")) or last.form == "heading":
        return True
    if _asks(unit) != _asks(last):
        return "dangling" in unit.cues or (_asks(unit) and "pointer" in unit.cues and not last.cues & DIRECTIVE)
    if "dangling" in unit.cues:
        return True
    new_line = unit.paragraph != last.paragraph and unit.form != "item"
    if "shift" in unit.cues or (new_line and (unit.start - last.end > 1 or len(last.text) > _SHORT_LINE_CHARS)):
        return False
    cues = frozenset().union(*(member.cues for member in group))
    if not unit.cues & _OWN_ACTS <= cues and (cues & DIRECTIVE or is_brief or size > _CONTEXT_CHARS):
        return False
    if is_brief or unit.form == "item" or not unit.cues & DIRECTIVE:
        return not (is_brief and cues & _OWN_ACTS and unit.cues & DIRECTIVE)
    on_same_matter = any(unit.terms & member.terms for member in group)
    if cues & DIRECTIVE:
        return on_same_matter and not cues & {"lasting", "later"}
    # What comes just before an order is usually why it is given.
    return on_same_matter or size <= _CONTEXT_CHARS
