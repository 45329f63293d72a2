"""A check's findings as plain text, for the command line and the terminal app."""

from bundles.model import Item
from bundles.render import one_line
from toffee_app.check.quiz_session import Graded, Result
from toffee_app.check.report import Report

_MOST_LISTED = 40
_ITEM_CHARS = 100


def describe_report(report: Report) -> str:
    entities, decisions = len(report.entities), len(report.decisions)
    lines = [f"Entity coverage: {report.entity_coverage:.0%} ({entities - len(report.missing_entities)} of {entities})"]
    if report.missing_entities:
        lines.append(f"  missing: {', '.join(_listed([one_line(item.text) for item in report.missing_entities]))}")
    lines.append(f"Decisions kept: {decisions - len(report.missing_decisions)} of {decisions}")
    lines += [f"  missing: {line}" for line in _listed([_cited(item) for item in report.missing_decisions])]
    supported = report.items_checked - len(report.unsupported)
    lines.append(f"Items whose words stand in their turns: {supported} of {report.items_checked}")
    unsupported = [f"{_cited(each.item)} (not there: {', '.join(each.words[:8])})" for each in report.unsupported]
    return "\n".join(lines + [f"  {line}" for line in _listed(unsupported)])


def describe_result(result: Result) -> str:
    total = len(result.graded)
    lines = [f"Quiz: {result.right} of {total} right with the bundle, {result.guessed} of {total} without it"]
    for number, graded in enumerate(result.graded, 1):
        lines += [f"{number:3}. {graded.question.text}", f"     {_mark(graded)}"]
    return "\n".join(lines)


def verdict(problems: list[str]) -> str:
    return f"Failed: {'; '.join(problems)}." if problems else "Passed."


def _mark(graded: Graded) -> str:
    expected = graded.question.answer
    if graded.right:
        return f"right: {expected}" + (" (also guessed without the bundle)" if graded.guessed else "")
    if graded.question.accepts(graded.answer):
        return f"not counted: {expected} is right, but the bundle does not say that it was decided"
    return f"wrong: {one_line(graded.answer)[:_ITEM_CHARS] or 'no answer'} (expected {expected})"


def _cited(item: Item) -> str:
    return f"[{','.join(map(str, item.turns)) or '-'}] {one_line(item.text)[:_ITEM_CHARS]}"


def _listed(entries: list[str]) -> list[str]:
    rest = len(entries) - _MOST_LISTED
    return entries if rest <= 0 else [*entries[:_MOST_LISTED], f"and {rest:,} more"]
