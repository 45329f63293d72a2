"""Keeping one marked block up to date in an agent's context file, such as AGENTS.md."""

import re
from pathlib import Path
from typing import Literal

from bundles.document import OPENING
from toffee_app.errors import ToffeeError
from toffee_app.system.files import write_atomically

_LOOKS_LIKE_MARKER = re.compile(r"<(?=!--\s{0,9}toffee:(?:memory:)?(?:begin|end))", re.IGNORECASE)

BlockName = Literal["", "memory"]
# Files hold these, so they never change.
MARKERS: dict[BlockName, tuple[bytes, bytes]] = {
    "": (b"<!-- toffee:begin (toffee inject --into replaces this block) -->", b"<!-- toffee:end -->"),
    "memory": (
        b"<!-- toffee:memory:begin (toffee memory show --into replaces this block) -->",
        b"<!-- toffee:memory:end -->",
    ),
}
BEGIN, END = MARKERS[""]


def update_block(path: Path, text: str, name: BlockName = "") -> bool:
    """Puts the text in the file's block, adding the block or the file if need be. False if it was there already.

    The work is done on bytes, so everything outside the block stays exactly as it was.
    """
    try:
        before = path.read_bytes()
    except FileNotFoundError:
        before = b""
    if b"\0" in before:
        raise ToffeeError(f"{path} is UTF-16 or binary, and agents read UTF-8; save it as UTF-8 and try again")
    if re.match(OPENING.encode(), before):
        raise ToffeeError(
            f"{path} is one of Toffee's own files, which this would damage; name a file such as AGENTS.md"
        )
    begin, end = MARKERS[name]
    newline = b"\r\n" if 2 * before.count(b"\r\n") > before.count(b"\n") else b"\n"
    lines = _LOOKS_LIKE_MARKER.sub("&lt;", text.replace("\0", "")).encode(errors="replace").splitlines()
    block = newline.join([begin, *lines, end])

    # A marker counts only on a line of its own; an editor may have added a byte-order mark or spaces.
    either = re.escape(begin) + b"|" + re.escape(end)
    markers = list(re.finditer(rb"(?m)(?:\A\xef\xbb\xbf|^)[ \t]{0,3}(" + either + rb")(?=[ \t]*\r?$)", before))
    if not markers:
        after = before + _gap_after(before, newline) + block + newline
    elif [marker[1] for marker in markers] == [begin, end]:
        after = before[: markers[0].start(1)] + block + before[markers[1].end(1) :]
    else:
        first, last = (marker.split()[1].decode() for marker in (begin, end))
        raise ToffeeError(f"{path} must have one {first} line and then one {last} line; repair or remove them")
    if after != before:
        write_atomically(path, after)
    return after != before


def _gap_after(content: bytes, newline: bytes) -> bytes:
    if not content or content.endswith(newline * 2):
        return b""
    return newline if content.endswith(b"\n") else newline * 2
