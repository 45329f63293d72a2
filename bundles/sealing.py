"""Sealing: a document encrypted and signed with keys that come from a passphrase, so it opens on any machine."""

import os
import unicodedata
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from bundles.document import Document, convert, parse, serialise
from bundles.errors import ChangedError, PassphraseError, UnknownKeyError
from bundles.model import Signature
from bundles.signing import KEY_BYTES, canonical, check_signature, key_id, sign

SALT_BYTES = 16
NONCE_BYTES = 12


class Seal(msgspec.Struct, kw_only=True):
    # The cost is part of the name, not a number in the file, so a file cannot ask for all the memory.
    kdf: Literal["scrypt-65536-8-2"] = "scrypt-65536-8-2"
    cipher: Literal["AES-256-GCM"] = "AES-256-GCM"
    salt: Annotated[bytes, msgspec.Meta(min_length=SALT_BYTES, max_length=SALT_BYTES)]
    nonce: Annotated[bytes, msgspec.Meta(min_length=NONCE_BYTES, max_length=NONCE_BYTES)]
    data: bytes


class SealedBundle(msgspec.Struct, kw_only=True):
    format: str
    sealed: Seal
    signature: Signature


def is_sealed(document: Document) -> bool:
    return "sealed" in document


def seal(document: Document, passphrase: str, noun: str) -> Document:
    if not passphrase:
        raise PassphraseError("the passphrase is empty")
    canonical(document)  # refuses what JSON would silently alter, such as NaN
    salt, nonce = os.urandom(SALT_BYTES), os.urandom(NONCE_BYTES)
    cipher, signing_key = _keys(passphrase, salt)
    sealed = Seal(salt=salt, nonce=nonce, data=cipher.encrypt(nonce, serialise(document, noun), None))
    return sign({"format": document["format"], "sealed": msgspec.to_builtins(sealed)}, signing_key)


def unseal(envelope: Document, passphrase: str | None, noun: str) -> Document:
    sealed = convert(envelope["sealed"], Seal, noun)
    if not passphrase:
        raise PassphraseError(f"this {noun} is sealed, and needs its passphrase")
    cipher, signing_key = _keys(passphrase, sealed.salt)
    try:
        check_signature(envelope, lambda signer: signing_key if signer == key_id(signing_key) else None)
        data = cipher.decrypt(sealed.nonce, sealed.data, None)
    except UnknownKeyError:
        raise PassphraseError(f"wrong passphrase for this {noun}") from None
    except InvalidTag:
        raise ChangedError(f"the {noun} was changed after it was sealed") from None
    return parse(data, envelope["format"], noun)


def _keys(passphrase: str, salt: bytes) -> tuple[AESGCM, bytes]:
    # Keyboards differ in how they compose accents.
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogatepass")
    material = Scrypt(salt, length=2 * KEY_BYTES, n=65536, r=8, p=2).derive(typed)
    return AESGCM(material[:KEY_BYTES]), material[KEY_BYTES:]
