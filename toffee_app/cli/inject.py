"""`toffee inject`."""

from pathlib import Path

import click

from bundles.model import Target
from toffee_app.cli.console import note, printable
from toffee_app.cli.handover import budget_option, copy_option, deliver, passphrase_option, target_option
from toffee_app.cli.verify import bundle_argument, open_bundle
from toffee_app.handoff.context_file import update_block
from toffee_app.handoff.rendering import render
from toffee_app.system.overwriting import refuse_overwriting


@click.command()
@bundle_argument
@target_option
@budget_option
@copy_option
@click.option(
    "--into",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the text in one marked block of FILE, such as AGENTS.md, instead of printing it.",
)
@passphrase_option
@click.option(
    "--unverified", is_flag=True, help="Read a bundle signed with a key that you lack. Its text is marked unverified."
)
def inject_command(
    path: Path,
    target: Target | None,
    budget: str | None,
    copy: bool,
    into: Path | None,
    passphrase: bool,
    unverified: bool,
) -> None:
    """Verify BUNDLE, then print its text for the next chat.

    Without --for and --budget, the text is as it was packed. A larger budget brings in items that were left out.
    """
    if into and copy:
        raise click.UsageError("--into writes a file, so there is nothing to --copy; use one of them.")
    refuse_overwriting(into, [path])
    bundle = open_bundle(path, passphrase, unverified)
    target = target or ("agents" if into else bundle.target)
    text = render(bundle, target, budget)
    if into:
        note(f"Updated {into}." if update_block(into, printable(text)) else f"{into} is up to date.")
    else:
        deliver(text, target, copy)
