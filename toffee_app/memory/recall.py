"""Memory as text for an AI. Light enough for a hook: only a task loads the embeddings."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from bundles.fit import fit, item_cost
from bundles.model import Bundle, Item, Target
from bundles.render import render
from toffee_app.memory import store
from toffee_app.memory.store import PROFILE, Project, Stored
from toffee_app.system.agent_folders import up_to_git_root

DEFAULT_BUDGET = 1500

_WORTH = {"preference": 1.0, "decision": 0.9, "fact": 0.8, "goal": 0.6, "code": 1.2}
_OTHER_WORTH = 0.5
_OLDEST_SHARE = 0.6
# The share of its worth that an item keeps when it has nothing to do with the task. Preferences bear on any task.
_UNRELATED_SHARE = {"preference": 0.3}
_OTHER_UNRELATED_SHARE = 0.03
_COMPARED_CHARS = 2000
_STEM_CHARS = 5


def for_directory(directory: str | os.PathLike[str], task: str = "", budget: int = DEFAULT_BUDGET) -> str:
    """The memory of the project at `directory` and the profile, for a coding agent. Empty if there is neither."""
    stored = store.load()
    project = project_at(directory, stored) or stored.find(PROFILE)
    bundle = fitted(project, task, budget, "agents", stored.find(PROFILE))
    return render(bundle) if any(item.selected for item in bundle.items) else ""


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


def fitted(project: Project, task: str, budget: int, target: Target, profile: Project | None = None) -> Bundle:
    """An unsigned bundle in which what bears most on `task` is selected."""
    items = _scored(project) + (_scored(profile) if profile else [])
    items = list({item.id: item for item in reversed(items)}.values())[::-1]
    if task.strip() and items:
        for item, relevance in zip(items, _relevance(items, task), strict=True):
            item.score *= _UNRELATED_SHARE.get(item.kind, _OTHER_UNRELATED_SHARE) + relevance
    title = "Personal profile" if project.name == PROFILE else f"Memory of {project.name}"
    return fit(Bundle(title=title, items=items), budget, target)


def profile_items() -> list[Item]:
    """The personal profile, as items that any bundle can hold."""
    return [replace(item, label=item.label or PROFILE) for item in _scored(store.load().find(PROFILE))]


def with_profile(bundle: Bundle) -> Bundle:
    """The bundle with the profile added and fitted to the same budget again. Unsigned, unless there is no profile."""
    said = {item.text.casefold() for item in bundle.items if item.status == "active"}
    if not (new := [item for item in profile_items() if item.text.casefold() not in said]):
        return bundle
    joined = replace(bundle, items=[*new, *bundle.items], signature=None)
    return fit(joined, bundle.budget, bundle.target) if bundle.budget else joined


def _scored(project: Project) -> list[Item]:
    """Oldest first. Turn numbers mean nothing away from their conversation, so they are left out."""
    items = sorted(project.active, key=project.time_of)
    return [
        replace(
            item,
            source="",
            turns=[],
            score=_WORTH.get(item.kind, _OTHER_WORTH)
            * (_OLDEST_SHARE + (1 - _OLDEST_SHARE) * position / len(items))
            / item_cost(item) ** 0.5,
        )
        for position, item in enumerate(items, 1)
    ]


def _relevance(items: Sequence[Item], task: str) -> list[float]:
    """From 0 to 2: the share of the task's words that an item holds, and its nearness in meaning."""
    from pipeline.distil.keywords import keywords
    from pipeline.distil.vectors import embed

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s")[:_STEM_CHARS] for word in keywords(text)}

    task = task[:_COMPARED_CHARS]
    texts = [" ".join([item.label, item.text, *item.rejected, item.reason])[:_COMPARED_CHARS] for item in items]
    wanted, meaning = stems(task), embed(task)
    return [
        (len(wanted & stems(text)) / max(len(wanted), 1)) ** 0.5 + max(float(embed(text) @ meaning), 0.0)
        for text in texts
    ]
