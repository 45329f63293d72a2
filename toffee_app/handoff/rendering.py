"""A bundle as the text to paste, for the target and budget that it was packed for or for others."""

from msgspec.structs import replace

from bundles.budget import resolve_budget
from bundles.fit import fit
from bundles.model import TARGETS, Bundle, Target
from bundles.render import render as render_selected
from toffee_app.errors import ToffeeError


def render(bundle: Bundle, target: Target | None = None, budget: int | str | None = None) -> str:
    """The text to paste. `target` and `budget` default to the bundle's; a larger budget brings in what was left out."""
    target = checked_target(target or bundle.target)
    if budget is not None:
        bundle = fit(
            replace(bundle, default_budget=False),
            resolve_budget(budget, sum(source.tokens for source in bundle.sources)),
            target,
        )
    elif bundle.budget and target != bundle.target:  # each target's markup takes a different number of tokens
        bundle = fit(bundle, bundle.budget, target)
    return render_selected(bundle, target)


def checked_target(target: Target) -> Target:
    if target not in TARGETS:
        raise ToffeeError(f"The target is one of {', '.join(TARGETS)}.")
    return target
