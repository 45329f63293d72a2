"""What the whole session's calls establish: the files changed, the commits, and the commands that worked or failed."""

import re

from bundles.model import Item
from parsers.agents.steps import ASK_USER
from pipeline.draft import Draft
from pipeline.stages.decisions.agent_work.calls import Call, calls, failures, quoted, runs_by_command, state
from pipeline.stages.decisions.agent_work.last_steps import last_steps, outcome
from pipeline.text.errors import failure_reason, gist, tally

_MOST_CHECKS = _MOST_OTHERS = 6
_MOST_COMMITS = _MOST_REFUSALS = 3
_FILES_PER_ITEM = 8
_LAST_FAILURE_WORTH = 2.5
_REFUSAL = re.compile(r"[^\n]{0,100}?(?:failed|denied|rejected|blocked|doesn't want)", re.IGNORECASE)
_REMOVAL = re.compile(r"(?:git )?rm ")


def add_failed_commands(draft: Draft) -> None:
    """Those whose last run failed, with what followed that may have mended them."""
    failed = failures(draft)
    for call in failed:
        later = [each for each in calls(draft) if each.turn > call.turn]
        worked = (text for each in later if each.ok for text in each.command.proven)
        variant = next((text for text in worked if _is_variant(text, call.command.text)), "")
        text = f"TRIED: {call.quoted}, RESULT: {failure_reason(call.output) or 'failed, with no message'}"
        if variant:
            text += f" (later, {quoted(variant)} worked)"
        elif call.command.is_check and any(each.changed for each in later):
            text += " (not run again after later edits)"
        state(draft, "dead_end", text, [call], _LAST_FAILURE_WORTH if call is failed[-1] and not variant else 0.6)


def was_run_again(draft: Draft, earlier: Item) -> bool:
    """Whether this is an earlier session's failed command, of which this session has a newer result."""
    if earlier.kind != "dead_end":
        return False
    ended = (call for call in calls(draft) if call.is_run and call.ok is not None)
    commands = {text for call in ended for text in (call.command.text, *(call.command.proven if call.ok else ()))}
    return any(earlier.text.startswith(f"TRIED: {quoted(command)}, ") for command in commands)


def add_tool_facts(draft: Draft) -> None:
    _add_commands(draft)
    _add_files(draft)
    _add_refusals(draft)
    for age, call in enumerate(reversed([call for call in calls(draft) if call.commit][-_MOST_COMMITS:]), 1):
        if call not in last_steps(draft):
            state(draft, "fact", call.commit, [call], 1.2 / age)


def add_answered_questions(draft: Draft) -> None:
    """An agent can ask through a tool, whose result is the question and then the person's answer."""
    for call in calls(draft):
        if call.name == ASK_USER and "\n" in call.output.strip():
            state(draft, "decision", " → ".join(call.output.strip().split("\n")), [call], 0)


def _is_variant(one: str, other: str) -> bool:
    """The same command with words added or left out, such as `PYTHONPATH=. pytest -q` for `pytest -q`."""
    shorter, longer = sorted((one, other), key=len)
    return bool(shorter) and f" {shorter} " in f" {longer} "


def _add_commands(draft: Draft) -> None:
    worked = [
        runs
        for runs in runs_by_command(draft)
        if (last := runs[-1]).ok and last not in last_steps(draft) and last.is_short and not last.commit
    ]
    checks = sorted((runs for runs in worked if runs[-1].command.is_check), key=len)[-_MOST_CHECKS:]
    others = [runs for runs in worked if not runs[-1].command.is_check and not runs[-1].command.masked][-_MOST_OTHERS:]
    for runs in checks + others:
        call, is_check = runs[-1], runs in checks
        text = outcome(call, gist if call.command.masked else tally)
        state(draft, "fact", text, [call], 0.3 + is_check * (0.3 + 0.1 * min(len(runs), 4)))


def _add_refusals(draft: Draft) -> None:
    """What the person, a rule or a hook stopped is likely to be stopped again."""
    stopped = [call for call in calls(draft) if call.is_run and call.ok is None and _REFUSAL.match(call.output)]
    for call in stopped[-_MOST_REFUSALS:]:
        if call not in last_steps(draft):
            state(draft, "fact", f"{call.quoted} was stopped: {failure_reason(call.output)}", [call], 0.5)


def _add_files(draft: Draft) -> None:
    """The latest first. Those edited since the last commit stand apart, and those deleted again are left out."""
    changed: dict[str, Call] = {}
    for call in calls(draft):
        deleted = call.command.text.split() if call.ok and _REMOVAL.match(call.command.text) else []
        for name in (*deleted, *call.changed):
            changed.pop(name, None)
        changed |= dict.fromkeys(call.changed, call)
    commit = max((call.turn for call in calls(draft) if call.commit), default=None)
    since = [name for name, call in changed.items() if commit is not None and call.turn > commit]
    earlier = [name for name in changed if name not in since]
    groups = [
        (label, names[max(0, end - _FILES_PER_ITEM) : end])
        for label, names in (("Files changed since the last commit", since), ("Files changed", earlier))
        for end in range(len(names), 0, -_FILES_PER_ITEM)
    ]
    for age, (label, names) in enumerate(groups, 1):
        state(draft, "fact", f"{label}: {', '.join(names)}", [changed[name] for name in names], 2.4 / age)
