"""This machine's keys. keys.json lists them, oldest first; the last one signs and all of them verify.

A key's secret is in the system keyring or, where there is none, in the list itself. Because the list is always
on disk, a keyring that cannot be reached is never mistaken for having no key.
"""

import logging
import os
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from bundles.document import convert, parse, serialise
from bundles.errors import BundleError
from bundles.signing import KEY_BYTES, key_id
from toffee_app.errors import ToffeeError
from toffee_app.keys import system_keyring
from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir, home_override
from toffee_app.system.locks import locked

FORMAT = "toffee-keys/1"
NOUN = "Toffee key file"


class Key(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    created: str
    secret: str = ""  # hex; empty when the keyring holds it

    def __post_init__(self) -> None:
        if self.secret and not _is_secret_of(self.id, self.secret):
            raise ValueError("a key does not match its id")

    def __repr__(self) -> str:
        return f"Key({self.id})"


class KeyFile(msgspec.Struct, kw_only=True):
    format: str = FORMAT
    keys: list[Key]


def key_file() -> Path:
    return data_dir() / "keys.json"


def list_keys() -> list[Key]:
    try:
        return convert(parse(key_file().read_bytes(), FORMAT, NOUN), KeyFile, NOUN).keys
    except (FileNotFoundError, NotADirectoryError):
        return []
    except BundleError as error:
        raise ToffeeError(
            f"{key_file()}: {str(error).partition('; ')[0]}; restore it, or move it away and import or make a key"
        ) from None


def signing_key() -> bytes:
    """The current key, made on first use."""
    keys = list_keys()
    if not keys:
        with locked(key_file()):
            keys = list_keys() or _write([], [_keep(_new_key())])  # another process may have been first
    return secret_of(keys[-1])


def find_key(wanted: str) -> bytes | None:
    for key in list_keys():
        if key.id == wanted:
            return secret_of(key)
    return _from_keyring(wanted)  # the keyring outlives a deleted data folder


def secret_of(key: Key) -> bytes:
    secret = bytes.fromhex(key.secret) or _from_keyring(key.id)
    if secret is None:
        raise ToffeeError(
            f"key {key.id} was put in the system keyring and cannot be read from this session; use a desktop "
            "session, `toffee keys import` an export of it, or `toffee keys rotate` to sign with a new key"
        )
    return secret


def rotate() -> Key:
    """Makes a new signing key. The earlier ones go on verifying."""
    with locked(key_file()):
        keys = list_keys()
        return _write(keys, [*keys, _keep(_new_key())])[-1]


def add_keys(incoming: list[Key]) -> int:
    """Adds keys that verify, and counts those that were missing. The signing key stays, if there is one."""
    with locked(key_file()):
        keys = list_keys()
        usable = {key.id for key in keys if key.secret or _from_keyring(key.id)}
        added = {key.id: _keep(key) for key in incoming if key.id not in usable}
        count = len(added)
        restored = [added.pop(key.id, key) for key in keys]
        if count:
            _write(keys, [*added.values(), *restored])
        return count


def _new_key() -> Key:
    secret = os.urandom(KEY_BYTES)
    return Key(key_id(secret), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), secret.hex())


def _keep(key: Key) -> Key:
    """The key's entry in the list. The keyring is written first, so the list never names a key that was not kept."""
    return Key(key.id, key.created) if system_keyring.store(key.id, key.secret) else key


def _from_keyring(wanted: str) -> bytes | None:
    secret = system_keyring.fetch(wanted)
    return bytes.fromhex(secret) if secret and _is_secret_of(wanted, secret) else None


def _is_secret_of(wanted: str, secret: str) -> bool:
    try:
        return len(secret) == 2 * KEY_BYTES and key_id(bytes.fromhex(secret)) == wanted
    except ValueError:
        return False


def _write(before: list[Key], keys: list[Key]) -> list[Key]:
    write_atomically(key_file(), serialise(msgspec.to_builtins(KeyFile(keys=keys)), NOUN), private=True)
    if any(key.secret for key in keys) and not any(key.secret for key in before):
        why = "TOFFEE_HOME is set" if home_override() else "There is no system keyring that takes keys"
        logging.getLogger("toffee.keys").warning(
            "%s, so your signing key is in %s, readable only by you.", why, key_file()
        )
    return keys
