"""Test runs, builds, linters, installs and logs: every problem once, and a little of what surrounds them."""

from bisect import bisect_left
from itertools import groupby

from toffee_app.agents.output.squeeze import signals
from toffee_app.agents.output.squeeze.frames import trim_frames
from toffee_app.agents.output.squeeze.problems import Problem, Problems
from toffee_app.agents.output.squeeze.text import clip, some, within

_FAILURE_WIDTH = 420
_DETAIL_LINES = 10
_DIFFERENCE_LINES = 30
_VARIANTS = 25
# Characters. Agents cut longer output themselves, and would take the recall line with it.
_LIMIT = 28_000


def report(lines: list[str], exit_code: int | None, kind: str) -> list[str]:
    is_log = kind in ("log", "text")
    if any(line.startswith("==") and (" FAILURES " in line or " ERRORS " in line) for line in lines):
        from toffee_app.agents.output.squeeze.pytest_sections import trim_pytest

        lines = trim_pytest(lines)
    lines = trim_frames([line for index, line in enumerate(lines) if line or lines[index - 1]])
    problems = Problems(lines)
    groups = _grouped(problems.found)
    failures = [group[0].position for group in groups if group[0].failure]
    if exit_code and (kind == "text" or not failures):
        budget = 1500  # It failed in a form that nothing here knows, so less can be taken for noise.
    elif is_log:
        budget = 600
    else:
        budget = 300 if failures and kind != "tests" else 100
    explained: dict[str, str] = {}
    entries = [(group[0].position, _entry(group, explained)) for group in groups]
    if sum(len(text) for _, text in entries) > _LIMIT:
        return _overflowing(groups)
    entries += _context(problems.other, failures, len(lines), budget, is_log)
    passed = [f"({problems.passed} passing left out)"] if problems.passed else []
    return passed + [text for _, text in sorted(entries)]


def _grouped(found: list[Problem]) -> list[list[Problem]]:
    groups: dict[tuple[object, ...], list[Problem]] = {}
    for problem in found:
        message, details = problem.message, problem.details
        # A failing test's numbers are its name, so only log lines and warnings are compared without theirs.
        is_logged = signals.TIME.search(message[:80]) or message.lstrip("[").startswith(("WARN", "INFO", "DEBUG", "{"))
        is_named = problem.failure or signals.PLACE.search(message)
        if not problem.place and '", line ' not in message and (is_logged or not is_named):
            message = signals.template(message)
        groups.setdefault((bool(problem.place), message, *details), []).append(problem)
    return list(groups.values())


def _entry(group: list[Problem], explained: dict[str, str]) -> str:
    """One cause often fails many tests, so a run of lines that was given above is only referred to."""
    headline, details = _headline(group), _details(group[0])
    lines = [headline]
    for earlier, run in groupby(details, key=explained.get):
        text = "\n".join(run)
        reference = f"  … as in {earlier}"
        lines.append(reference if earlier and len(text) > 1.5 * len(reference) else text)
    for line in details:
        explained.setdefault(line, clip(headline, 70))
    return "\n".join(lines)


def _headline(group: list[Problem]) -> str:
    first = group[0]
    message = _clip_problem(first.message.strip(), _FAILURE_WIDTH if first.failure else 200)
    if first.place:
        return f"{' '.join(dict.fromkeys(problem.place for problem in group))}: {message}"
    if len(group) == 1:
        return message
    values = signals.values(first.message)
    variants = dict.fromkeys(
        ",".join(
            value
            for value in signals.values(problem.message)
            if value not in values and (first.failure or signals.PLACE.search(value))
        )
        for problem in group[1:]
    )
    others = some([variant for variant in variants if variant], _VARIANTS)
    return f"{message} (×{len(group)}{f'; also {others}' if others else ''})"


def _details(problem: Problem) -> list[str]:
    allowance = 0 if signals.is_warning(problem.message) and not problem.failure else _DETAIL_LINES
    kept: list[str] = []
    left_out = 0
    for line in map(str.strip, problem.details):
        is_difference = line.startswith(("+", "-", "E ")) and len(kept) < _DIFFERENCE_LINES
        if is_difference or signals.PLACE.search(line) or signals.is_failure(line.removeprefix("E ")):
            kept.append(f"  {_clip_problem(line, _FAILURE_WIDTH)}")
        elif allowance:
            allowance -= 1
            kept.append(f"  {clip(line)}")
        else:
            left_out += 1
    return [*kept, f"  … {left_out} more lines"] if left_out and problem.failure else kept


def _clip_problem(line: str, width: int) -> str:
    """Like `clip`, but a failure in the middle of a very long line is kept too."""
    short = clip(line, width)
    if short == line or signals.is_failure(short):
        return short
    pieces = (line[start : start + 200] for start in range(0, len(line), 100))
    middle = next(filter(signals.is_failure, pieces), "")
    return short.replace(" … ", f" … {middle} … ", 1) if middle else short


def _context(
    other: list[tuple[int, str]], failures: list[int], end: int, budget: int, is_log: bool
) -> list[tuple[int, str]]:
    """Unrecognised lines, one of each template: first those near a failure or the end, or a log's rare ones."""
    templates: dict[str, list[tuple[int, str]]] = {}
    for position, line in other:
        template = signals.template(line)
        # With no words in common, as in a column of numbers or paths, lines are not alike.
        templates.setdefault(template if template.strip("# \t,|") else line, []).append((position, line))
    anchors = [*failures, end]

    def distance(group: list[tuple[int, str]]) -> tuple[int, int]:
        position = group[-1][0]
        after = bisect_left(anchors, position)
        nearest = min(abs(anchor - position) for anchor in anchors[max(after - 1, 0) : after + 1])
        if not is_log:
            return 0, nearest
        return (0 if end - position < 4 or group[0][0] < 2 else len(group)), min(nearest, position)

    chosen = []
    for group in sorted(templates.values(), key=distance):
        position, line = group[-1]
        text = clip(line.strip()) + (f" (×{len(group)} like this)" if len(group) > 1 else "")
        budget -= len(text)
        if budget < 0:
            break
        chosen.append((position, text))
    return chosen


def _overflowing(groups: list[list[Problem]]) -> list[str]:
    """Too many problems to explain: names them, failures first, and ends with the last, which is usually the total."""
    *earlier, last = groups
    earlier.sort(key=lambda group: not group[0].failure or group[0].message.startswith("warning"))
    lines = [_entry(group, {}) if index < 5 else _headline(group) for index, group in enumerate(earlier)]
    lines = [clip(line, _LIMIT // 7) for line in lines]
    return [*within(lines, _LIMIT, "findings"), clip(_headline(last), _LIMIT // 20)]
