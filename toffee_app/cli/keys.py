"""`toffee keys`."""

from pathlib import Path

import click

from bundles.document import MAX_BYTES
from toffee_app.cli.console import note, show
from toffee_app.cli.handover import open_with_passphrase, passphrase_option, read_passphrase
from toffee_app.keys import store, transfer
from toffee_app.system.plural import counted


@click.group(invoke_without_command=True)
@click.pass_context
def keys_command(context: click.Context) -> None:
    """Manage the keys that sign and verify bundles. With no command, lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_keys)


@keys_command.command("list")
def list_keys() -> None:
    """List the keys, newest first. No secret is shown."""
    keys = store.list_keys()
    if not keys:
        note("No key yet. One is made when you first save a bundle.")
    for key in reversed(keys):
        role = "signs" if key is keys[-1] else "verifies"
        show(f"{key.id}  {key.created[:10]}  {role:8}  {store.key_file() if key.secret else 'system keyring'}")


@keys_command.command()
def rotate() -> None:
    """Sign with a new key from now on. The old keys still verify."""
    show(f"Now signing with key {store.rotate().id}. Earlier keys still verify.")


@keys_command.command("export")
@click.argument("file", type=click.Path(path_type=Path))
@passphrase_option
def export_keys(file: Path, passphrase: bool) -> None:
    """Write every key to FILE, as a backup or for another machine of yours."""
    count = transfer.export_keys(file, read_passphrase(passphrase, confirm=True))
    note(f"Wrote {counted(count, 'key')} to {file}.")
    if not passphrase:
        note("Whoever reads this file can sign as you. --passphrase encrypts it.")


@keys_command.command("import")
@click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path))
@passphrase_option
def import_keys(file: Path, passphrase: bool) -> None:
    """Add the keys in FILE, so that the bundles they signed verify here."""
    with click.open_file(file, "rb") as opened:
        data = opened.read(MAX_BYTES + 1)
    count = open_with_passphrase(lambda secret: transfer.import_keys(data, secret), passphrase)
    show(f"Added {counted(count, 'key')}." if count else "These keys were here already.")
