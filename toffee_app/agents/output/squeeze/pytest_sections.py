"""Cuts each of pytest's failure sections down to its places, its failing line and its explanation."""

import re

from toffee_app.agents.output.squeeze.signals import in_library, is_failure

_BANNER = re.compile(r"={3,} (.+?) ={3,}$")
_HEADER = re.compile(r"_+ (.*[^_ ].*?) _+$")
_PLACE = re.compile(r"\S+:\d+:(?: in \S+| \w+)?$")
_VERDICT = re.compile(r"(FAILED|ERROR) (\S+?\.py(?:::.+?)?)(?: - .*)?$")
_HINTS = ("Use -v to get", "Omitting ", "...Full output", "Full diff:", "Differing items:")
_CAPTURED_LINES = 4


def trim_pytest(lines: list[str]) -> list[str]:
    """Each section becomes `FAILED node-id` with indented lines, and the lines that only repeat that go."""
    verdicts = [match for line in lines if (match := _VERDICT.match(line[:1000]))]
    node_ids: dict[tuple[str, str], list[str]] = {}
    for verdict in verdicts:
        path, _, name = verdict[2].partition("::")
        node_ids.setdefault((verdict[1], name.replace("::", ".") or path), []).append(verdict[2])

    kept: list[str] = []
    section: list[str] | None = None
    explained = set()
    part = ""
    for line in lines:
        banner = _BANNER.match(line[:300])
        header = part in ("FAILURES", "ERRORS") and line.endswith("_") and _HEADER.match(line[:300])
        if (banner or header) and section is not None:
            kept += _essentials(section)
            section = None
        if banner:
            part = banner[1]
            if part[0].isdigit() or part.startswith("no tests"):
                kept.append(part)
        elif header:
            word = "FAILED" if part == "FAILURES" else "ERROR"
            name = re.sub(r"^ERROR (?:at \w+ of|collecting) ", "", header[1])
            candidates = node_ids.get((word, name))
            node_id = candidates.pop(0) if candidates else name
            explained.add((word, node_id))
            kept.append(f"{word} {node_id}")
            section = []
        else:
            (kept if section is None else section).append("" if _repeats(line, explained) else line)
    progress = {f"{node_id} {word}" for word, node_id in explained}
    kept = [line for line in kept if line.rpartition(" [")[0].rstrip() not in progress]
    return kept + _essentials(section or [])


def _repeats(line: str, explained: set[tuple[str, str]]) -> bool:
    verdict = _VERDICT.match(line[:1000])
    return bool(verdict and (verdict[1], verdict[2]) in explained)


def _essentials(section: list[str]) -> list[str]:
    end = next((i for i, line in enumerate(section) if line.startswith("---") and " Captured " in line), len(section))
    trace, captured = section[:end], [line for line in section[end:] if line and not line.startswith("---")]
    if not any(line.startswith("E ") for line in trace):  # a doctest, --tb=native, or a plugin's own format
        return [f"  {line}" for line in section if line]
    places = [index for index, line in enumerate(trace) if _PLACE.match(line[:500])]
    wanted = {index for index in places if not in_library(trace[index])} | set(places[-1:])
    kept, failing_line = [], ""
    for index, line in enumerate(trace):
        if line.startswith(">"):
            failing_line = f"> {line[1:].strip()}"
        elif line.startswith("E ") and not line[1:].strip().startswith(_HINTS):
            kept.append(f"E {line[1:].strip()}")
        elif index in wanted:
            if ": in " in line and index + 1 < len(trace):  # the short style puts the source below its place
                failing_line = f"> {trace[index + 1].strip()}"
            kept.append(line if in_library(line) else f"{line.partition(': ')[0].rstrip(':')} {failing_line}")
            failing_line = ""
        elif not line.startswith(" ") and index < 2 and is_failure(line) and " = " not in line:
            kept.append(line)
    last = len(captured) - _CAPTURED_LINES
    kept += [f"printed: {line}" for index, line in enumerate(captured) if index >= last or is_failure(line)]
    return [f"  {line}" for line in kept]
