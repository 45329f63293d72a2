"""`toffee rate`."""

import sys
from pathlib import Path

import click

from bundles.model import KINDS, Kind
from toffee_app.cli.console import note, show
from toffee_app.cli.handover import passphrase_option
from toffee_app.cli.verify import open_bundle
from toffee_app.review import feedback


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
@click.option("--reset", is_flag=True, help="Forget what was learned from ratings and review edits.")
@passphrase_option
def rate_command(
    path: Path | None, understood: bool | None, missing: tuple[Kind, ...], reset: bool, passphrase: bool
) -> None:
    """Record whether the next chat understood BUNDLE. With no BUNDLE, show what has been learned.

    Ratings and review edits stay on this machine. They set the weights by which each kind of item is ranked.
    """
    if reset and path:
        raise click.UsageError("--reset forgets all feedback, so it takes no BUNDLE.")
    if missing and not path:
        raise click.UsageError("--missing needs the BUNDLE that lacked it.")
    if path and understood is None and not missing and not sys.stdin.isatty():
        raise click.UsageError("Say whether the next chat understood: toffee rate BUNDLE yes, or no.")
    if reset:
        feedback.reset()
        note("Feedback is forgotten. Review edits still apply to their own conversations.")
    if path:
        bundle = open_bundle(path, passphrase)
        if understood is None:
            understood = not missing and click.confirm("Did the next chat understand?", default=None, err=True)
        before = feedback.learned().weights
        changed = feedback.rate(bundle, understood, missing).weights != before
        note(
            "Recorded." if changed or understood else "Recorded. No weight changed; --missing KIND says what to raise."
        )
    show(feedback.learned().describe())
