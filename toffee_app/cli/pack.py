"""`toffee pack`."""

import re
from pathlib import Path

import click

from bundles.model import Target
from toffee_app.cli.console import note
from toffee_app.cli.handover import (
    budget_option,
    copy_option,
    deliver,
    passphrase_option,
    read_passphrase,
    target_option,
)


def _parse_turns(context: click.Context, parameter: click.Parameter, value: str | None) -> slice | None:
    if value is None:
        return None
    if not (ends := re.fullmatch(r"(-?\d{1,9})?:(-?\d{1,9})?", value.replace(" ", ""))):
        raise click.BadParameter("give A:B, such as 10:30, 10: or -6: (the last six).")
    return slice(*(int(end) if end else None for end in ends.groups()))


@click.command("pack")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=click.Path(allow_dash=True, readable=False))
@click.option("--conversation", "-c", "names", multiple=True, metavar="ID_OR_TITLE", help="Which one; may be repeated.")
@budget_option
@target_option
@click.option("--focus", default="", metavar="TEXT", help="Favour what bears on this.")
@click.option("--turns", metavar="A:B", callback=_parse_turns, help="Only turns A up to but not including B, from 0.")
@click.option("--paste", is_flag=True, help="Read the chat from the clipboard.")
@click.option("--sample", is_flag=True, help="Use the sample export that comes with Toffee.")
@copy_option
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Also write the signed bundle.")
@passphrase_option
@click.option("--no-redact", is_flag=True, help="Leave keys and passwords in.")
def pack_command(
    sources: tuple[str, ...],
    names: tuple[str, ...],
    budget: str | None,
    target: Target | None,
    focus: str,
    turns: slice | None,
    paste: bool,
    sample: bool,
    copy: bool,
    output: Path | None,
    passphrase: bool,
    no_redact: bool,
) -> None:
    """Print the text to paste into the next chat.

    A SOURCE is an export (file, zip or folder), a saved chat, - for stdin, or an id or title in the library.
    Several are merged into one bundle. Edits made in the terminal app's review apply here too.
    """
    if not (sources or names or paste or sample):
        raise click.UsageError("Give a SOURCE, or --paste for a copied chat, or --sample to try Toffee out.")
    if passphrase and not output:
        raise click.UsageError("--passphrase seals the bundle file, so it needs -o FILE.")
    if output and output.is_file() and any(Path(each).resolve() == output.resolve() for each in sources):
        raise click.UsageError(f"-o would overwrite the source {output}. Give the bundle another name.")
    secret = read_passphrase(passphrase, confirm=True)

    from toffee_app import packing
    from toffee_app.sources import Source, pasted, sample_export

    everything: list[Source] = list(sources)
    if paste:
        from toffee_app import clipboard

        everything.append(pasted(clipboard.paste()))
    if sample:
        everything.append(sample_export() if names else next(packing.read(sample_export())))
    bundle = packing.pack(
        *everything, conversation=names, budget=budget, target=target, focus=focus, turns=turns, redact=not no_redact
    )
    if output:
        from toffee_app.bundle_files import save

        save(bundle, output, secret)
    if output or copy:
        packing.remember(bundle)
    deliver(packing.render(bundle), bundle.target, copy)
    note(packing.summary(bundle))
