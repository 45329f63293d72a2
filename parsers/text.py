"""Text that has to be read whole."""

from typing import TextIO

from parsers import limits
from parsers.errors import ParseError


def whole(stream: TextIO) -> str:
    text = stream.read(limits.TEXT_CHARS + 1)
    if len(text) > limits.TEXT_CHARS:
        raise ParseError(f"is over {limits.TEXT_CHARS // limits.MEGABYTE} MB, the limit for one chat. Split it.")
    return text
