"""Text that has to be read whole."""

import re
from typing import TextIO

from parsers import limits
from parsers.errors import ParseError

_COLOURS = re.compile(r"\x1b\[[\d;]{0,40}+m")


def whole(stream: TextIO) -> str:
    text = stream.read(limits.TEXT_CHARS + 1)
    if len(text) > limits.TEXT_CHARS:
        raise ParseError(f"is over {limits.TEXT_CHARS // limits.MEGABYTE} MB, the limit for one chat. Split it.")
    return text


def whole_plain(stream: TextIO) -> str:
    """Without the padding and the colour codes that a terminal or an editor leaves in an agent's export."""
    text = _COLOURS.sub("", whole(stream).lstrip("\ufeff")).replace("\xa0", " ")
    return "\n".join(line.rstrip() for line in text.split("\n"))
