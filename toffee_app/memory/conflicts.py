"""The lines of a memory that a later statement contradicts without plainly replacing them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bundles.model import Item
from toffee_app.memory.retelling import retells, terms_in
from toffee_app.memory.rivals import Clash, claim_of, clash
from toffee_app.memory.store import Project

_RIVALS_PER_SUBJECT = 20  # the latest statements that share a word; keeps a large memory quick


def is_statement(item: Item) -> bool:
    return item.kind in ("decision", "preference", "fact") and item.origin != "tool"


def clash_between(project: Project, earlier: Item, later: Item) -> Clash | None:
    if not (is_statement(earlier) and is_statement(later) and _are_rivals(project, earlier, later)):
        return None
    return clash(claim_of(earlier.text, earlier.rejected), claim_of(later.text, later.rejected))


def conflicts(project: Project) -> dict[str, Item]:
    """By a standing line's id, the latest statement that clashes with it. That may be one still only suggested."""
    items = sorted([*project.active, *project.suggestions], key=project.order_of)
    pairs = [*_retold(items), *((earlier, later) for earlier, later, _ in clashes(items))]
    return {
        earlier.id: later
        for earlier, later in sorted(pairs, key=lambda pair: project.order_of(pair[1]))
        if not earlier.likely and _are_rivals(project, earlier, later)
    }


def clashes(items: Sequence[Item]) -> Iterator[tuple[Item, Item, Clash]]:
    """Each earlier statement with each later one that bears on it. `items` are oldest first."""
    statements = [item for item in items if is_statement(item)]
    by_subject: dict[str, list[int]] = defaultdict(list)
    claims = [claim_of(item.text, item.rejected) for item in statements] if len(statements) > 1 else []
    for at, claim in enumerate(claims):
        for before in sorted({n for subject in claim.subjects for n in by_subject[subject][-_RIVALS_PER_SUBJECT:]}):
            if verdict := clash(claims[before], claim):
                yield statements[before], statements[at], verdict
        for subject in claim.subjects:
            by_subject[subject].append(at)


def _retold(items: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    """One summary is taken to agree with itself."""
    if not any(item.origin == "model" for item in items):
        return
    by_term: dict[str, list[int]] = defaultdict(list)
    for at, later in enumerate(items):
        if later.origin == "model" and (is_statement(later) or later.kind == "dead_end"):
            terms = (term for text in (later.text, *later.rejected) for term in terms_in(text))
            near = (items[n] for n in sorted({n for term in terms for n in by_term[term][-_RIVALS_PER_SUBJECT:]}))
            yield from (
                (earlier, later) for earlier in near if earlier.source != later.source and retells(earlier, later)
            )
        for term in terms_in(later.text) if is_statement(later) else ():
            by_term[term].append(at)


def _are_rivals(project: Project, earlier: Item, later: Item) -> bool:
    return project.is_newer(later, earlier) and sorted([earlier.id, later.id]) not in project.compatible
