"""File listings, trees and search matches, grouped by folder or file."""

import re
from os.path import commonprefix

from toffee_app.agents.output.squeeze.text import clip, some, within

_LONG_FORM = re.compile(r"([-dlcbps])[-rwxsStT]{9}\S?\s+(?:\S+\s+){7}(.+)")
_MATCH = re.compile(r"([^\s:]+?)([:-])(\d+)\2(.*)")
_NAMES = 80
_BUDGET = 1200


def listing(lines: list[str]) -> list[str]:
    paths, messages, folder = [], [], ""
    for line in filter(None, lines):
        if entry := _LONG_FORM.match(line[:1000]):
            if entry[2] not in (".", ".."):
                paths.append(folder + entry[2].partition(" -> ")[0] + ("/" if entry[1] == "d" else ""))
        elif line.endswith(":") and " " not in line:  # `ls -R` names each folder above its entries
            folder = f"{line[:-1]}/"
        elif " " not in line:
            paths.append(folder + line)
        elif not line.startswith("total "):
            messages.append(clip(line, 300))
    return [f"{len(paths)} entries", *by_folder(paths), *within(messages, 10 * _BUDGET)]


def by_folder(paths: list[str]) -> list[str]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        cut = max(path.rfind("/", 0, -1), path.rfind("\\", 0, -1)) + 1
        folders.setdefault(path[:cut], []).append(clip(path[cut:], 100))
    share = max(_NAMES // max(len(folders), 1), 2)
    ordered = sorted(folders, key=lambda folder: (folder.count("/"), folder))
    common = commonprefix(ordered)  # noqa: RUF071 (cut back to a whole folder below)
    root = common[: max(common.rfind("/"), common.rfind("\\")) + 1] if len(ordered) > 1 and len(common) > 8 else ""
    rows = [f"{clip(folder[len(root) :]) or './'}: {some(folders[folder], share)}" for folder in ordered]
    return within([f"In {clip(root)}", *rows] if root else rows, _BUDGET, "folders")


def tree(lines: list[str]) -> list[str]:
    """The upper levels that fit, and every line that reports trouble."""
    from toffee_app.agents.output.squeeze.signals import is_failure

    rows = [(len(line) - len(line.lstrip("│├└─┬|+`- \xa0")), line) for line in lines if line]
    depths = sorted({depth for depth, _ in rows})
    fitting = [d for d in depths[:20] if sum(len(line) for depth, line in rows if depth <= d) <= _BUDGET]
    deepest = max([*fitting, *depths[:2]])
    upper = [clip(line) for depth, line in rows if depth <= deepest]
    trouble = [clip(line[depth:]) for depth, line in rows if depth > deepest and is_failure(line)]
    return [*within(upper, _BUDGET), f"… {len(rows) - len(upper)} deeper entries", *within(trouble, 10 * _BUDGET)]


def matches(lines: list[str]) -> list[str]:
    """Each distinct matching line once, with all its places. Context lines go."""
    places: dict[str, list[str]] = {}
    messages = []
    for line in lines:
        if hit := re.match(r"([^\s:]+:\d+):(.*)", line):
            places.setdefault(clip(hit[2].strip(), 120), []).append(hit[1])
        elif line not in ("", "--") and not _MATCH.match(line[:500]):
            messages.append(clip(line))
    rows = [f"{some(found, 200)}: {text}" for text, found in places.items()]
    return [*within(rows, 10 * _BUDGET, "matches"), *within(messages, _BUDGET)]
