"""What of a conversation is reusable: its task, schemas, constraints, standing decisions and preferences."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from bundles.model import Item
from bundles.wording import ASKED
from pipeline.text.cues import Lexicon, lexicon_for
from pipeline.text.words import words_of
from toffee_app.memory.schemas import schemas_in

CONSTRAINT, SETUP = "constraint", "set-up"

_LEAST_GOAL_TERMS = 4
_MOST_CHARS = 600


def lasting(items: Sequence[Item]) -> list[Item]:
    """Copies of the items that are worth keeping, with the decisions that those replaced."""
    lexicon = lexicon_for(item.text for item in items if item.kind != "code")
    ranked = sorted((item for item in items if item.status == "active"), key=lambda item: -item.score)
    kept = [each for item in ranked for each in _lasting(item, lexicon)]
    # A conversation's task is stated first. What it takes up later is mostly a step of that task.
    goals = sorted((item for item in kept if item.kind == "goal"), key=lambda item: item.turns[:1])
    tasks = {goal.source: goal for goal in reversed(goals)}
    kept = [item for item in kept if item.kind != "goal" or item is tasks[item.source] or _is_chosen(item)]
    for newer in kept:
        if newer.kind != "code" and newer.id:
            kept += [replace(old) for old in items if old.superseded_by == newer.id and old not in kept]
    return sorted(kept, key=lambda item: max(item.turns, default=-1))


def _lasting(item: Item, lexicon: Lexicon) -> Iterator[Item]:
    if item.kind == "code" and (schemas := list(schemas_in(item.text))):
        for name, definition in schemas:
            yield replace(item, id="", text=definition, label=name, outline=" ".join(definition.split())[:200])
    elif _is_chosen(item):
        yield replace(item)
    elif item.kind != "code" and len(item.text) <= _MOST_CHARS and (label := _label(item, lexicon)) is not None:
        yield replace(item, label=label)


def _is_chosen(item: Item) -> bool:
    return item.pinned or item.origin == "review"


def _label(item: Item, lexicon: Lexicon) -> str | None:
    """The item's label in memory, or None if it does not last."""
    terms, cues = lexicon.terms(item.text), lexicon.cues(words_of(item.text))
    if item.kind == "goal":
        # A chat may open with a question or a choice. Kept as a task, a choice could never be superseded.
        is_task = item.label != ASKED and bool(cues & {"goal", "want"} or not cues & {"ask", "choose"})
        return "" if is_task and len(terms) >= _LEAST_GOAL_TERMS else None
    if not terms or "failure" in cues or ("dangling" in cues and not item.rejected):
        return None
    if item.kind == "preference":
        return None if _says("passing", item) else item.label
    if item.kind == "decision":
        return item.label if _is_standing(item, cues) else None
    if item.kind != "fact" or item.origin not in ("user", "model", "carried") or len(terms) < 2:
        return None
    if cues & {"ask", "hedge"} or item.text.endswith(("?", "？")) or _says("trouble", item):
        return None
    return CONSTRAINT if _says("constraint", item) else SETUP if _says("setup", item) else None


def _is_standing(decision: Item, cues: frozenset[str]) -> bool:
    """Not a request for one piece of work, a step in a plan, or a report that it was done."""
    if decision.origin in ("model", "carried"):
        return True
    if cues & {"produce", "ask"} or _says("passing", decision):
        return False
    if decision.rejected or decision.reason:
        return True
    if decision.origin == "assistant":
        return not decision.label  # an option that the person picked, and not one that they only built on
    return bool(cues & {"choose", "standing"}) or _says("standing", decision) or _says("constraint", decision)


def _says(name: str, item: Item) -> bool:
    return bool(_patterns()[name].search(item.text))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    patterns = tomllib.loads((files("toffee_assets") / "search" / "memory.toml").read_text(encoding="utf-8"))
    return {name: re.compile(pattern, re.IGNORECASE | re.VERBOSE) for name, pattern in patterns.items()}
