"""Bundles on disk: signed with this machine's key or sealed with a passphrase, and unverified only on request."""

import os
from pathlib import Path

import msgspec

from bundles.document import MAX_BYTES, Document, convert, parse, serialise
from bundles.errors import BundleError, UnknownKeyError
from bundles.model import FORMAT, Bundle, Signature, without_unset_state
from bundles.sealing import is_sealed, seal, unseal
from bundles.signing import check_signature, sign
from toffee_app.keys.store import find_key, signing_key
from toffee_app.system.files import write_atomically

NOUN = "Toffee bundle"


def save(bundle: Bundle, path: str | os.PathLike[str], passphrase: str | None = None) -> Bundle:
    """Writes the bundle atomically, signed, or sealed if there is a passphrase. Returns it with its signature."""
    document = _protect(bundle, passphrase)
    write_atomically(path, serialise(document, NOUN))
    return msgspec.structs.replace(bundle, signature=Signature(**document["signature"]))


def load(path: str | os.PathLike[str], passphrase: str | None = None, *, unverified: bool = False) -> Bundle:
    """Reads an intact bundle. Any other file raises BundleError, with the reason.

    With `unverified`, a bundle signed with a key that is not here is read too. It comes back with no signature, and
    every item's origin is "carried", which marks its text as unverified. A file known to be changed is still refused.
    """
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return loads(data, passphrase, unverified=unverified)
    except BundleError as error:
        raise type(error)(f"{os.fspath(path)}: {error}") from None


def verify(path: str | os.PathLike[str], passphrase: str | None = None) -> bool:
    """True for an intact bundle. Any other file raises BundleError, so a forgotten check cannot pass."""
    load(path, passphrase)
    return True


def dumps(bundle: Bundle, passphrase: str | None = None) -> bytes:
    return serialise(_protect(bundle, passphrase), NOUN)


def loads(data: bytes, passphrase: str | None = None, *, unverified: bool = False) -> Bundle:
    document = parse(data, FORMAT, NOUN)
    if is_sealed(document):
        document = {**unseal(document, passphrase, NOUN), "signature": document["signature"]}
    else:
        try:
            check_signature(document, find_key)
        except UnknownKeyError:
            if not unverified:
                raise
            return _marked_unverified(convert(document, Bundle, NOUN))
    return convert(document, Bundle, NOUN)


def _marked_unverified(bundle: Bundle) -> Bundle:
    items = [msgspec.structs.replace(item, origin="carried") for item in bundle.items]
    return msgspec.structs.replace(bundle, items=items, signature=None)


def _protect(bundle: Bundle, passphrase: str | None) -> Document:
    document = msgspec.to_builtins(bundle)
    del document["signature"]
    convert(document, Bundle, NOUN)  # a hand-built bundle with a wrong field would be saved and never open
    document["items"] = list(map(without_unset_state, document["items"]))
    return sign(document, signing_key()) if passphrase is None else seal(document, passphrase, NOUN)
