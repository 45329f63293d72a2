"""`toffee rate`."""

import sys
from pathlib import Path

import click

from bundles.model import KINDS, Bundle, Kind
from bundles.statements import item_text
from bundles.text import shortened
from toffee_app.cli.console import note, show
from toffee_app.cli.handover import passphrase_option
from toffee_app.cli.verify import open_bundle
from toffee_app.review import feedback

_CLAIMS = ("decision", "preference", "goal")
_CLAIM_CHARS = 160


@click.command("rate")
@click.argument(
    "path", metavar="[BUNDLE]", required=False, type=click.Path(allow_dash=True, readable=False, path_type=Path)
)
@click.argument("understood", metavar="[yes|no]", required=False, type=click.BOOL)
@click.option(
    "--missing",
    multiple=True,
    type=click.Choice(KINDS, case_sensitive=False),
    help="A kind of item that the next chat lacked; may be repeated.",
)
@click.option("--wrong", is_flag=True, help="The next chat said something wrong. Lists what the bundle asserts.")
@click.option("--reset", is_flag=True, help="Forget what was learned from ratings and review edits.")
@passphrase_option
def rate_command(
    path: Path | None, understood: bool | None, missing: tuple[Kind, ...], wrong: bool, reset: bool, passphrase: bool
) -> None:
    """Record whether the next chat understood BUNDLE. With no BUNDLE, show what has been learned.

    Ratings and review edits stay on this machine. They set the weights by which each kind of item is ranked.
    """
    if reset and path:
        raise click.UsageError("--reset forgets all feedback, so it takes no BUNDLE.")
    if missing and not path:
        raise click.UsageError("--missing needs the BUNDLE that lacked it.")
    if wrong and not path:
        raise click.UsageError("--wrong needs the BUNDLE that the chat was given.")
    if path and understood is None and not (missing or wrong) and not sys.stdin.isatty():
        raise click.UsageError("Say whether the next chat understood: toffee rate BUNDLE yes, or no.")
    if reset:
        feedback.reset()
        note("Feedback is forgotten. Review edits still apply to their own conversations.")
    if path:
        bundle = open_bundle(path, passphrase)
        if understood is None:
            understood = not (missing or wrong) and click.confirm(
                "Did the next chat understand?", default=None, err=True
            )
        before = feedback.learned().weights
        changed = feedback.rate(bundle, understood, missing, wrong).weights != before
        is_idle = not (changed or understood or wrong or missing)
        note("Recorded. No weight changed; --missing KIND says what to raise." if is_idle else "Recorded.")
        if wrong:
            note(_where_to_look(bundle))
    show(feedback.learned().describe())


def _where_to_look(bundle: Bundle) -> str:
    """A quote can only mislead by what was cut around it. A claim can be false."""
    claims = [
        f"  [{','.join(map(str, item.turns)) or '-'}] {shortened(item_text(item), _CLAIM_CHARS)}"
        for item in bundle.items
        if item.selected and item.status == "active" and item.kind in _CLAIMS and not item.role
    ]
    test = "`toffee check BUNDLE --paste` has a fresh chat show what misleads it."
    if not claims:
        return f"The bundle asserts no decision, preference or goal, so the cause may be a cut. {test}"
    return "\n".join(["The bundle asserts these. Edit or dismiss a false one in the review:", *claims, test])
