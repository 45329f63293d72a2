"""The JSON document under a bundle or a key file: strict reading within limits, and writing."""

import json
import re
from typing import Any, TypeVar

import msgspec

from bundles.errors import BundleError

Document = dict[str, Any]
Model = TypeVar("Model")

MAX_BYTES = 32 * 1024 * 1024
MAX_VALUES = 1_000_000
MAX_DEPTH = 32
OPENING = r'\s*\{\s*"format":\s*"toffee'  # a pattern for the start of any such document

_MADE_BY = {"toffee/1": "`toffee pack SOURCE -o FILE` makes one", "toffee-keys/1": "`toffee keys export` makes one"}


def parse(data: bytes, expected_format: str, noun: str) -> Document:
    """Reads a document of the given format, such as "toffee/1". `noun` is what errors call it."""
    _check_size(data, noun)
    if not data.strip():
        raise BundleError(f"the file is empty, not a {noun}")
    too_deep = BundleError(f"not a {noun}: it is nested more than {MAX_DEPTH} levels deep")
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if b'"toffee' not in data[:200]:
            raise BundleError(f"not a {noun}: it is not JSON; {_MADE_BY[expected_format]}") from None
        raise BundleError(f"the {noun} is cut off or damaged ({_reason(error)}); get a fresh copy") from None
    _check_format(document, expected_format, noun)
    if _is_too_deep(document):
        raise too_deep
    return dict(document)


def serialise(document: Document, noun: str) -> bytes:
    data = msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
    _check_size(data, noun)  # never write what could not be opened again
    return data


def convert(value: object, model: type[Model], noun: str) -> Model:
    try:
        return msgspec.convert(value, model)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BundleError(f"the {noun} is damaged ({_reason(error)}); get a fresh copy") from None


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not valid Unicode text; was it saved in another encoding?"
    return " ".join(str(error).split())[:120]


def _check_size(data: bytes, noun: str) -> None:
    if len(data) > MAX_BYTES:
        raise BundleError(f"too large for a {noun}: the limit is {MAX_BYTES >> 20} MB")
    # Counted on the bytes, because parsing millions of tiny values is what takes the memory.
    if data.count(b",") + data.count(b"[") + data.count(b"{") > MAX_VALUES:
        raise BundleError(f"too large for a {noun}: the limit is {MAX_VALUES:,} values")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    """With a repeated field, a person could read one value while the signature covers the other."""
    fields: Document = {}
    for name, value in pairs:
        if name in fields:
            raise BundleError(f"the file was changed: the field {name[:40]!a} appears twice")
        fields[name] = value
    return fields


def _check_format(document: object, expected: str, noun: str) -> None:
    found = document.get("format") if isinstance(document, dict) else None
    if found == expected:
        return
    family, _, version = expected.partition("/")
    other = re.fullmatch(rf"{family}/([0-9]{{1,6}})", found) if isinstance(found, str) else None
    if other and int(other[1]) > int(version):
        raise BundleError(f"this {noun} has format {found}, from a newer Toffee; upgrade Toffee to open it")
    raise BundleError(f'not a {noun}: it has no "format": "{expected}"; {_MADE_BY[expected]}')


def _is_too_deep(document: object) -> bool:
    level = [document]
    for _ in range(MAX_DEPTH):
        children = (
            parent.values() if isinstance(parent, dict) else parent
            for parent in level
            if isinstance(parent, dict | list)
        )
        level = [child for group in children for child in group if isinstance(child, dict | list)]
    return bool(level)
