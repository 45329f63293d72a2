"""`toffee verify`."""

from pathlib import Path

import click

from bundles.document import MAX_BYTES
from bundles.model import Bundle
from toffee_app.cli.console import note, show
from toffee_app.cli.handover import open_with_passphrase, passphrase_option
from toffee_app.keys import bundle_files
from toffee_app.system.plural import counted

bundle_argument = click.argument(
    "path", metavar="BUNDLE", type=click.Path(allow_dash=True, readable=False, path_type=Path)
)


def open_bundle(path: Path, passphrase: bool, unverified: bool = False) -> Bundle:
    """The bundle in a file or, for "-", on stdin. Only with `unverified` may its key be one that is not here."""
    with click.open_file(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)  # once: a pipe cannot be read again after asking for a passphrase
    bundle = open_with_passphrase(lambda secret: bundle_files.loads(data, secret, unverified=unverified), passphrase)
    if bundle.signature is None:
        note("Unverified: this bundle was signed with a key you do not have, so anyone may have written or changed it.")
    return bundle


@click.command()
@bundle_argument
@passphrase_option
def verify_command(path: Path, passphrase: bool) -> None:
    """Check that BUNDLE is exactly what was signed. Exits 0 only if it is."""
    bundle = open_bundle(path, passphrase)
    show(f'Intact: "{" ".join(bundle.title.split())}", {counted(len(bundle.items), "item")}.')
