"""The lines of a memory that a later statement contradicts without plainly replacing them."""

from collections import defaultdict

from bundles.model import Item
from toffee_app.memory.rivals import Clash, claim_of, clash
from toffee_app.memory.store import Project

_RIVALS_PER_SUBJECT = 20  # the latest statements that share a word; keeps a large memory quick


def is_statement(item: Item) -> bool:
    return item.kind in ("decision", "preference", "fact") and item.origin != "tool"


def clash_between(project: Project, earlier: Item, later: Item) -> Clash | None:
    if not (is_statement(earlier) and is_statement(later) and project.is_newer(later, earlier)):
        return None
    if sorted([earlier.id, later.id]) in project.compatible:
        return None
    return clash(claim_of(earlier.text, earlier.rejected), claim_of(later.text, later.rejected))


def conflicts(project: Project) -> dict[str, Item]:
    """By a standing line's id, the latest statement that clashes with it. That may be one still only suggested."""
    statements = sorted(filter(is_statement, [*project.active, *project.suggestions]), key=project.order_of)
    standing = {item.id for item in project.active}
    by_subject: dict[str, list[Item]] = defaultdict(list)
    found: dict[str, Item] = {}
    for later in statements if len(statements) > 1 else ():
        subjects = claim_of(later.text, later.rejected).subjects
        rivals = {item.id: item for subject in subjects for item in by_subject[subject][-_RIVALS_PER_SUBJECT:]}
        found |= {id: later for id, earlier in rivals.items() if clash_between(project, earlier, later)}
        for subject in subjects if later.id in standing else ():
            by_subject[subject].append(later)
    return found
