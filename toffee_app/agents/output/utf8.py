"""Tool output as UTF-8. Windows PowerShell's `>` writes UTF-16, with a byte-order mark."""

import codecs
from collections.abc import Callable, Iterator
from itertools import chain

_CHUNK_BYTES = 1 << 16


def utf8_chunks(read: Callable[[int], bytes]) -> Iterator[bytes]:
    """All that `read` gives, as it arrives. Anything but marked UTF-16 passes unchanged."""
    rest = iter(lambda: read(_CHUNK_BYTES), b"")
    first = next(rest, b"")
    chunks = chain([first], rest)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from map(str.encode, codecs.iterdecode(chunks, "utf-16", errors="replace"))
    else:
        yield from chunks
