"""Where the agent stopped: its to-do list, and its last edits and commands, which its own words leave out."""

from collections.abc import Callable

from bundles.text import one_line, shortened
from pipeline.draft import Draft, once
from pipeline.stages.decisions.agent_work.calls import Call, calls, failures, last_prompt, state
from pipeline.text.errors import LINE_BREAK, failure_reason, gist

_MOST_STEPS = 12
_WHOLE_EDITS = 3  # the latest, which may be half of a change
_WHOLE_EDIT_CHARS, _EDIT_CHARS = 700, 300
_TODO_WORTH, _LATEST_WORTH, _AGEING = 3.5, 1.9, 0.85
_PATCH_FRAME = ("+++", "---", "*** ", "@@")


def add_last_steps(draft: Draft) -> None:
    _add_todo_list(draft)
    edits = [call for call in last_steps(draft) if call.changed]
    for age, call in enumerate(reversed(last_steps(draft))):
        text = _edit(call, call in edits[-_WHOLE_EDITS:]) if call.changed else _step(call, call in failures(draft))
        state(draft, "fact", text, [call], _LATEST_WORTH * _AGEING**age, "stop")


@once
def last_steps(draft: Draft) -> list[Call]:
    """Since the last prompt: what changed something, and whatever the session ends on if that did not succeed."""
    start = last_prompt(draft)
    recent = [call for call in calls(draft) if call.turn > start]
    steps = [call for call in recent[:-1] if call.changed or call.is_run or call.name == "saved prompt"]
    steps += [call for call in recent[-1:] if call.changed or call.is_run or not call.ok]
    return steps[-_MOST_STEPS:]


def untested(draft: Draft) -> str:
    """A sentence to add where the session ends in the middle of the work, or nothing."""
    acts = [call for call in calls(draft) if call.changed or (call.is_run and call.ok is not None)]
    return " Nothing has been run since the last edit." if acts and acts[-1].changed else ""


def outcome(call: Call, summarised: Callable[[str], str]) -> str:
    """Of a command that ended with exit code 0, which after a pipe does not say that it worked."""
    said = summarised(call.output)
    return f"{'Ran' if call.command.masked else 'Worked'}: {call.quoted}{f' → {said}' if said else ''}"


def _add_todo_list(draft: Draft) -> None:
    for call in [call for call in calls(draft) if call.is_todo][-1:]:
        entries = "; ".join(line.removeprefix("- ") for line in call.output.split("\n"))
        if call.turn > last_prompt(draft):
            state(draft, "fact", f"To-do list: {entries}", [call], _TODO_WORTH, "stop")
        elif "[to do]" in entries or "[in progress]" in entries:
            state(draft, "fact", f"To-do list for an earlier request, not updated since: {entries}", [call], 0.8)


def _edit(call: Call, whole: bool) -> str:
    """With the lines that it added or, if it added none, those that it took out."""
    if call.command.text:  # `cat > FILE <<EOF`
        verb, lines = "writing", call.command.text.split("\n")[1:]
    else:
        diff = [line for line in call.output.split("\n") if not line.startswith(_PATCH_FRAME)]
        added, removed = ([line.removeprefix(sign) for line in diff if line.startswith((sign, "[… "))] for sign in "+-")
        verb, lines = ("adding", added) if added else ("removing", removed)
    text = shortened(LINE_BREAK.join(filter(None, map(one_line, lines))), _WHOLE_EDIT_CHARS if whole else _EDIT_CHARS)
    return f"Edited {', '.join(call.changed)}{f', {verb}: {text}' if text else ''}"


def _step(call: Call, is_under_failed: bool) -> str:
    if call.name == "saved prompt":
        return f"A saved prompt of mine was run: {shortened(one_line(call.output), _WHOLE_EDIT_CHARS)}"
    what = call.quoted if call.command.text else f"A call to {call.name}"
    if call.ok is False:
        reason = "" if is_under_failed else failure_reason(call.output)
        return f"{what} failed{f': {reason}' if reason else ''}"
    if call.ok is None:
        said = gist(call.output)
        return f"{what} gave no exit status, and printed: {said}" if said else f"{what} has no result in the log"
    return call.commit or outcome(call, gist)
