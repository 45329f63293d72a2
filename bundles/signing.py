"""HMAC-SHA256 over a document's canonical JSON (RFC 8785), so layout does not matter and every value does."""

import re
from collections.abc import Callable

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, hmac

from bundles.document import Document
from bundles.errors import BundleError, ChangedError, UnknownKeyError

ALGORITHM = "HMAC-SHA256"
KEY_BYTES = 32

FindKey = Callable[[str], bytes | None]


def key_id(key: bytes) -> str:
    """Names a key without revealing it."""
    return _mac(key, b"toffee key id").finalize()[:8].hex()


def canonical(document: Document) -> bytes:
    try:
        return rfc8785.dumps(document)
    except ValueError:
        raise BundleError("the bundle holds a number or a character that JSON cannot carry") from None


def sign(document: Document, key: bytes) -> Document:
    header = {"algorithm": ALGORITHM, "key_id": key_id(key)}
    value = _mac(key, canonical({**document, "signature": header})).finalize().hex()
    return {**document, "signature": {**header, "value": value}}


def check_signature(document: Document, find_key: FindKey) -> None:
    """Raises ChangedError or UnknownKeyError unless a key that `find_key` knows signed exactly this document."""
    signature = document.get("signature")
    if not isinstance(signature, dict):
        raise ChangedError("the bundle has no signature: it was changed, or Toffee did not write it")
    header = dict(signature)
    value, signer = header.pop("value", None), header.get("key_id")
    if header.get("algorithm") != ALGORITHM or not _is_hex(value, 64) or not _is_hex(signer, 16):
        raise ChangedError("the bundle was changed: its signature is malformed")
    key = find_key(str(signer))
    if key is None:
        raise UnknownKeyError(
            f"signed with a key you do not have ({signer}), so nothing shows that it is unchanged; "
            "read it as unverified, or ask for a bundle sealed with a passphrase"
        )
    try:
        _mac(key, canonical({**document, "signature": header})).verify(bytes.fromhex(value))
    except (InvalidSignature, BundleError):  # what has no canonical form was never signed
        raise ChangedError("the bundle was changed after it was signed; pack it again or get a fresh copy") from None


def _is_hex(value: object, digits: int) -> bool:
    return isinstance(value, str) and len(value) == digits and bool(re.fullmatch("[0-9a-f]+", value))


def _mac(key: bytes, message: bytes) -> hmac.HMAC:
    mac = hmac.HMAC(key, hashes.SHA256())
    mac.update(message)
    return mac
