"""Files that people take for an export, each refused with what to do instead."""

from parsers.errors import ParseError
from parsers.origin import Origin
from parsers.values import Record, string, tables


def is_manifest(record: Record) -> bool:
    """Claude's download is a list of links to the zips."""
    for value in record.values():
        for entry in tables(value)[:50]:
            words = [string(field) for field in entry.values() if len(string(field)) < 5_000]
            if any(word.startswith("https://") for word in words) and any(
                word == "conversations" or ("conversations" in word and ".zip" in word) for word in words
            ):
                return True
    return False


def refuse_manifest(record: Record, origin: Origin) -> None:
    if origin.alone:
        raise ParseError("only lists an export's parts. Download conversations-000.zip from its link.")


def is_bundle(record: Record) -> bool:
    return string(record.get("format")).startswith("toffee")


def refuse_bundle(record: Record, origin: Origin) -> None:
    if origin.alone:
        raise ParseError("is a Toffee bundle, not a chat. Use `toffee inject` to print it.")
