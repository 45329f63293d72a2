"""A check's results as plain text, for the command line and the terminal app."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from bundles.model import Item
from bundles.text import one_line, shortened
from toffee_app.check.doubts import Doubt
from toffee_app.check.marking import Marked, Result
from toffee_app.check.report import Report, Unsupported
from toffee_app.check.sources import Chat
from toffee_app.system.plural import counted

Entry = TypeVar("Entry")

_MOST_LISTED = 12
_MOST_NAMES = 20
_MOST_WORDS = 4
_ITEM_CHARS = 100
_QUOTE_CHARS = 180


def describe_report(report: Report) -> str:
    lines = [
        f"Note: {_short(chat.clean(chat.source.title))!r} reads otherwise than when packed; turn numbers may differ."
        for chat in report.chats
        if not chat.is_as_packed
    ]
    found = report.compared - len(report.unsupported)
    lines.append(
        f"Quotes, names and numbers: {found:,} of {counted(report.compared, 'item')} found in the conversation"
    )
    lines += _listed(sorted(report.unsupported, key=lambda each: bool(each.excuse)), _unsupported)
    if report.decisions:
        lines.append(f"Decisions that a later turn reopens: {len(report.doubts)} of {report.decisions}")
    lines += _listed(sorted(report.doubts, key=lambda doubt: not doubt.went_on_with), _doubt)
    lines += _coverage(report)
    lines.append(f"Prompts left out: {len(report.missing_prompts)} of {report.prompts}")
    lines += _listed(report.missing_prompts, lambda at: [f"  {at[0].cite(at[1].index)} {_short(at[1].content)}"])
    return "\n".join(lines)


def describe_result(result: Result) -> str:
    counts = f"{result.count('right')} of {len(result.marked)} right, {result.count('wrong')} wrong"
    lines = [f"Reconstruction test: {counts}, {result.count('missed')} missed"]
    for number, each in enumerate(result.marked, 1):
        lines += [f"{number:3}. {each.question.text}", *(f"     {line}" for line in _marked(each))]
    if result.set_aside:
        lines.append(f"Set aside: {counted(result.set_aside, 'question')} without a true quote or a choice")
    return "\n".join(lines)


def problems_of(report: Report, result: Result | None) -> list[str]:
    return report.problems + (result.problems if result else [])


def verdict(report: Report, result: Result | None = None) -> str:
    """Only a reader's test can be passed."""
    if problems := problems_of(report, result):
        return f"Failed: {'; '.join(problems)}."
    doubts = len(report.doubts) + len(report.unsupported)
    to_read = f"{counted(doubts, 'doubt')} for you to read"
    if result:
        knew = f"Passed: a reader with only the bundle knew {result.count('right')} of {len(result.marked)} answers."
        return f"{knew} That leaves {to_read}." if doubts else knew
    return f"{f'In doubt: {to_read}' if doubts else 'No fault found in the words'}. The meaning was not tested."


def _coverage(report: Report) -> Iterator[str]:
    if not report.names:
        yield "Entity coverage: the conversation has no typed names"
        return
    kept = report.names - len(report.missing_names)
    yield f"Entity coverage: {kept * 100 // report.names}% ({kept:,} of {counted(report.names, 'typed name')})"
    if names := [_short(name.text) for name in report.missing_names]:
        rest = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
        yield f"  left out: {', '.join(names[:_MOST_NAMES])}{rest}"


def _unsupported(each: Unsupported) -> list[str]:
    # Single words could be the pieces of a secret, which `clean` would not know.
    shown = each.chat.clean("\n".join([each.item.text, each.item.reason, *each.item.rejected]))
    words = "; ".join(_short(word) for word in each.words[:_MOST_WORDS] if word in one_line(shown))
    excuse = f" ({each.excuse})" if each.excuse else ""
    return [
        f"  {'doubt' if each.excuse else 'wrong'}: {_cited(each.chat, each.item)}",
        f"    not in the conversation: {words or 'a hidden part'}{excuse}",
    ]


def _doubt(doubt: Doubt) -> list[str]:
    lines = [
        f"  {'wrong' if doubt.went_on_with else 'doubt'}: {_cited(doubt.chat, doubt.decision)}",
        f"    later: {doubt.chat.cite(doubt.turn)} {_short(doubt.words, _QUOTE_CHARS)}",
    ]
    if doubt.went_on_with:
        option = _short(doubt.chat.clean(doubt.went_on_with))
        lines.append(f"    from there the chat goes on with {option}, which the bundle calls rejected")
    return lines


def _marked(each: Marked) -> Iterator[str]:
    question = each.question
    right = question.options[question.right]
    if each.mark == "right":
        yield f"right: {right}"
        return
    if each.mark == "wrong":
        yield f"wrong: {question.options[each.choice]} (it is: {right})"
        yield f"the bundle: {_short(each.grounds, _QUOTE_CHARS)}"
    else:
        yield f"missed: {right}{' (the reader only guessed)' if each.choice else ''}"
    yield f"the chat: {question.chat.cite(question.turn)} {_short(question.quote, _QUOTE_CHARS)}"


def _cited(chat: Chat, item: Item) -> str:
    return f"{chat.cite(*item.turns)} {_short(chat.clean(item.text))}"


def _short(text: str, limit: int = _ITEM_CHARS) -> str:
    return shortened(one_line(text), limit)


def _listed(entries: Sequence[Entry], describe: Callable[[Entry], list[str]]) -> list[str]:
    lines = [line for entry in entries[:_MOST_LISTED] for line in describe(entry)]
    return lines if len(entries) <= _MOST_LISTED else [*lines, f"  and {len(entries) - _MOST_LISTED:,} more"]
