"""Carrying keys to another machine in a file."""

from pathlib import Path

import msgspec

from bundles.document import convert, parse, serialise
from bundles.sealing import is_sealed, seal, unseal
from toffee_app.errors import ToffeeError
from toffee_app.keys import store
from toffee_app.keys.store import FORMAT, NOUN, Key, KeyFile
from toffee_app.system.files import write_atomically


def export_keys(path: Path, passphrase: str | None = None) -> int:
    """Writes every key to a new owner-only file, and counts them."""
    if path.is_file():
        raise ToffeeError(f"{path} exists, and may hold other keys; choose a new name")
    if not store.list_keys():
        store.signing_key()
    keys = [Key(key.id, key.created, store.secret_of(key).hex()) for key in store.list_keys()]
    document = msgspec.to_builtins(KeyFile(keys=keys))
    if passphrase is not None:
        document = seal(document, passphrase, NOUN)
    write_atomically(path, serialise(document, NOUN), private=True)
    return len(keys)


def import_keys(data: bytes, passphrase: str | None = None) -> int:
    """Adds the keys of an export, and counts those that were new."""
    document = parse(data, FORMAT, NOUN)
    if is_sealed(document):
        document = unseal(document, passphrase, NOUN)
    keys = convert(document, KeyFile, NOUN).keys
    if not keys or not all(key.secret for key in keys):
        raise ToffeeError("this file lacks the keys' secrets; make one with `toffee keys export`")
    return store.add_keys(keys)
