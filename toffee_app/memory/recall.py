"""Memory as text for an AI. Light enough for a hook: only a task loads the embeddings."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bundles.model import Bundle, Item, Target
from bundles.tokens import count_tokens
from toffee_app.memory import store
from toffee_app.memory.conflicts import conflicts
from toffee_app.memory.lines import conflict_note, provenance, statement
from toffee_app.memory.store import PROFILE, Project, Stored
from toffee_app.memory.wording import says
from toffee_app.system.agent_folders import up_to_git_root

DEFAULT_BUDGET = 1500

_WORTH = {"preference": 1.0, "decision": 0.9, "fact": 0.8, "goal": 0.6, "code": 1.2}
_OTHER_WORTH = 0.5
_FOOTING_WORTH = 2.0  # where the project runs and at what scale, which is often in its oldest line
_OLDEST_SHARE = 0.6
_LINE_TOKENS = 15  # of a date and a source
# The share of its worth that an item keeps when it has nothing to do with the task. Preferences bear on any task.
_UNRELATED_SHARE = {"preference": 0.3}
_OTHER_UNRELATED_SHARE = 0.03
_COMPARED_CHARS = 2000
_STEM_CHARS = 5

_PREAMBLE = "What lasts from my earlier AI chats, as background. Each line has its date and source; the newer wins."
_END = "End of memory."
_COMMANDS = "Commands that worked"
_SECTIONS = {
    "goal": "Goals",
    "preference": "Preferences",
    "decision": "Decisions",
    "fact": "Facts",
    "command": _COMMANDS,
    "dead_end": "Failed",
    "entity": "Names",
    "code": "Schemas and code",
    "open": "Open",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Recalled(NamedTuple):
    text: str  # empty if nothing fits
    items: list[Item]  # every standing one, with its score and whether it was selected


def for_directory(directory: str | os.PathLike[str], task: str = "", budget: int = DEFAULT_BUDGET) -> str:
    """The memory of the project at `directory` and the profile, for a coding agent. Empty if there is neither."""
    stored = store.load()
    project = project_at(directory, stored) or stored.find(PROFILE)
    return recalled(project, task, budget, "agents", stored.find(PROFILE)).text


def project_at(directory: str | os.PathLike[str], stored: Stored | None = None) -> Project | None:
    """The project linked to the nearest enclosing folder, or else the one named like the folder or its repository."""
    stored = stored or store.load()
    start = Path(directory).resolve()
    folders = [start, *start.parents]
    linked = {Path(each): project for project in stored.projects for each in project.directories}
    if nearest := next((folder for folder in folders if folder in linked), None):
        return linked[nearest]
    root = up_to_git_root(start)[-1]
    named = stored.get(root.name)
    return named if named and not named.directories and named.name != PROFILE else None


def recalled(project: Project, task: str, budget: int, target: Target, profile: Project | None = None) -> Recalled:
    """As much as the budget holds: pinned items first, then what bears most on `task`."""
    lines = _lines(project) | (_lines(profile) if profile else {})
    items = list({item.id: item for each in (profile, project) if each for item in _scored(each)}.values())
    if task.strip() and items:
        for item, relevance in zip(items, _relevance(items, task), strict=True):
            item.score *= _UNRELATED_SHARE.get(item.kind, _OTHER_UNRELATED_SHARE) + relevance

    def text() -> str:
        return _text(title_of(project), [(item, lines[item.id]) for item in items if item.selected], target)

    queue = sorted(items, key=lambda item: (not item.pinned, -item.score))
    for item in queue:
        item.selected = False
    room, opened = budget - count_tokens(text()), set()
    for item in queue:
        section = _section_of(item)
        cost = count_tokens(f"{lines[item.id]}\n" if section in opened else f"## {section}\n{lines[item.id]}\n")
        if cost <= room:
            item.selected, room = True, room - cost
            opened.add(section)
    while queue and count_tokens(text()) > budget:  # tokens may join across lines
        queue.pop().selected = False
    return Recalled(text() if any(item.selected for item in items) else "", items)


def title_of(project: Project) -> str:
    return "Personal profile" if project.name == PROFILE else f"Memory of {project.name}"


def profile_items() -> list[Item]:
    """The personal profile, as items that any bundle can hold."""
    return [replace(item, note=PROFILE, label=PROFILE, confirmed=True) for item in _scored(store.load().find(PROFILE))]


def with_profile(bundle: Bundle) -> Bundle:
    """The bundle with the profile added and fitted to the same budget again. Unsigned, unless there is no profile."""
    from bundles.fit import fit

    said = {
        item.text.casefold() for item in bundle.items if item.status == "active" and not (item.likely or item.excerpt)
    }
    if not (new := [item for item in profile_items() if item.text.casefold() not in said]):
        return bundle
    joined = replace(bundle, items=[*new, *bundle.items], signature=None)
    return fit(joined, bundle.budget, bundle.target) if bundle.budget else joined


def _lines(project: Project) -> dict[str, str]:
    rivals = conflicts(project)

    def line(item: Item) -> str:
        words, newline, code = statement(item).partition("\n")
        note = f" {conflict_note(project, rivals[item.id])}" if item.id in rivals else ""
        return f"- [{provenance(project, item)}] {words}{note}{newline}{code}"

    return {item.id: line(item) for item in project.active}


def _section_of(item: Item) -> str:
    return _COMMANDS if (item.kind, item.origin) == ("fact", "tool") else _SECTIONS[item.kind]


def _text(title: str, lines: list[tuple[Item, str]], target: Target) -> str:
    marks = "##" if target == "agents" else "#"
    text = [f"{marks} {title}", _PREAMBLE]
    for section in _SECTIONS.values():
        if body := [line for item, line in lines if _section_of(item) == section]:
            text += [f"{marks}# {section}", *body]
    return _CONTROL.sub("", "\n".join([*text, _END]))


def _scored(project: Project) -> list[Item]:
    """Oldest first. Turn numbers mean nothing away from their conversation, so they are left out."""
    items = sorted(project.active, key=project.order_of)
    return [
        replace(
            item,
            source="",
            turns=[],
            score=_worth(item)
            * (_OLDEST_SHARE + (1 - _OLDEST_SHARE) * position / len(items))
            / (count_tokens(statement(item)) + _LINE_TOKENS) ** 0.5,
        )
        for position, item in enumerate(items, 1)
    ]


def _worth(item: Item) -> float:
    is_footing = item.kind == "fact" and says(item.text, "footing")
    return _FOOTING_WORTH if is_footing else _WORTH.get(item.kind, _OTHER_WORTH)


def _relevance(items: Sequence[Item], task: str) -> list[float]:
    """From 0 to 2: the share of the task's words that an item holds, and its nearness in meaning."""
    from pipeline.distil.keywords import keywords
    from pipeline.distil.vectors import embed

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s")[:_STEM_CHARS] for word in keywords(text)}

    task = task[:_COMPARED_CHARS]
    texts = [" ".join([item.text, *item.rejected, item.reason])[:_COMPARED_CHARS] for item in items]
    wanted, meaning = stems(task), embed(task)
    return [
        (len(wanted & stems(text)) / max(len(wanted), 1)) ** 0.5 + max(float(embed(text) @ meaning), 0.0)
        for text in texts
    ]
