"""Diffs, logs and status."""

import re

from toffee_app.agents.output.squeeze.text import clip, some, within

_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_BUDGET = 1200


class _ChangedFile:
    def __init__(self, name: str, line: int) -> None:
        self.name = name
        self.line = line
        self.notes: list[str] = []
        self.starts: list[str] = []
        self.added = self.removed = 0

    def __str__(self) -> str:
        hunks = f" at {some(self.starts, 8)}" if self.starts not in ([], ["0"], ["1"]) else ""
        return " ".join([self.name, *self.notes, f"+{self.added} -{self.removed}{hunks} (output line {self.line})"])


def diff(lines: list[str]) -> list[str]:
    """Every file with the size and places of its changes, and where its part of the output starts."""
    files: list[_ChangedFile] = []
    other = []
    old_left = new_left = 0
    for number, line in enumerate(lines, 1):
        if (old_left > 0 or new_left > 0) and line[:1] in "+- ":
            files[-1].added += line.startswith("+")
            files[-1].removed += line.startswith("-")
            old_left -= not line.startswith("+")
            new_left -= not line.startswith("-")
        elif line.startswith("diff "):
            files.append(_ChangedFile(line.rpartition(" b/" if " b/" in line else " ")[2], number))
        elif line.startswith("+++ ") and (not files or files[-1].starts):
            files.append(_ChangedFile(line[4:].partition("\t")[0], number - 1))
        elif files and (hunk := _HUNK.match(line)):
            old_left, new_left = int(hunk[1] or 1), int(hunk[3] or 1)
            files[-1].starts.append(hunk[2])
        elif files and line.startswith(("new file", "deleted file", "Binary files", "rename from")):
            files[-1].notes.append(f"({line if line.startswith('rename') else line.split()[0].lower()})")
        elif line and not line.startswith(
            ("index ", "--- ", "+++ ", "\\", "similarity", "rename to", "Author:", "Date:")
        ):
            other.append(clip(line.strip()))
    return [*within(other, 4 * _BUDGET), *within([str(file) for file in files], 10 * _BUDGET, "files")]


def log(lines: list[str]) -> list[str]:
    """One line a commit. The author and date are given when they change."""
    commits: list[list[str]] = []
    latest: dict[str, str] = {}
    other = []
    needs_subject = False
    for line in lines:
        label, _, value = line.partition(" ")
        if label == "commit":
            commits.append([value[:8] + value[40:]])
            needs_subject = True
        elif label in ("Author:", "Date:"):
            value = re.sub(r" <.*| \d\d:\d\d:\d\d| [+-]\d{4}$", "", value[:200]).strip()
            if latest.get(label) != value:
                commits[-1].append(f"[{value}]")
            latest[label] = value
        elif needs_subject and line.startswith("    "):
            commits[-1].append(clip(line.strip(), 100))
            needs_subject = False
        elif label and not label.endswith(("Merge:", "Date:", "Commit:", "Notes:")):
            other.append(clip(line, 300))
    return [*within([" ".join(commit) for commit in commits], 2 * _BUDGET, "commits"), *within(other, 10 * _BUDGET)]


def status(lines: list[str]) -> list[str]:
    """Changed and conflicted files are all named. Untracked ones are a listing."""
    from toffee_app.agents.output.squeeze.listings import by_folder

    sections: dict[str, list[str]] = {}
    heading = ""
    for line in lines:
        if line.startswith("\t"):
            state, _, path = line.strip().rpartition(":  ")
            sections.setdefault(f"{heading} {state}".strip(), []).append(path.strip())
        elif re.match(r"[ MADRCU?!]{2} [^ ]", line):
            sections.setdefault(line[:2], []).append(line[3:])
        elif line.endswith(":"):
            heading = line
        elif line and not line.startswith("  ("):
            sections[line] = []
    rows = []
    for title, paths in sections.items():
        if title.startswith(("Untracked", "??", "!!")):
            rows += [f"{title} {len(paths)}", *by_folder(paths)]
        else:
            rows.append(f"{title} {some(paths, 200)}".rstrip())
    return rows
