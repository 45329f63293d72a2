"""Keeping one marked block up to date in an agent's context file, such as AGENTS.md."""

import re
from pathlib import Path

from toffee_app.errors import ToffeeError
from toffee_app.system.files import write_atomically

BEGIN = b"<!-- toffee:begin (toffee inject --into replaces this block) -->"
END = b"<!-- toffee:end -->"

# A marker counts only on a line of its own; an editor may have added a byte-order mark or spaces.
_MARKER = re.compile(
    rb"(?:\A\xef\xbb\xbf|^)[ \t]{0,3}(" + re.escape(BEGIN) + b"|" + re.escape(END) + rb")(?=[ \t]*\r?$)", re.MULTILINE
)
_LOOKS_LIKE_MARKER = re.compile(r"<(?=!--\s{0,9}toffee:(?:begin|end))", re.IGNORECASE)


def update_block(path: Path, text: str) -> bool:
    """Puts the text in the file's block, adding the block or the file if need be. False if it was there already.

    The work is done on bytes, so everything outside the block stays exactly as it was.
    """
    try:
        before = path.read_bytes()
    except FileNotFoundError:
        before = b""
    if b"\0" in before:
        raise ToffeeError(f"{path} is UTF-16 or binary, and agents read UTF-8; save it as UTF-8 and try again")
    newline = b"\r\n" if 2 * before.count(b"\r\n") > before.count(b"\n") else b"\n"
    lines = _LOOKS_LIKE_MARKER.sub("&lt;", text.replace("\0", "")).encode(errors="replace").splitlines()
    block = newline.join([BEGIN, *lines, END])

    markers = list(_MARKER.finditer(before))
    if not markers:
        after = before + _gap_after(before, newline) + block + newline
    elif [marker[1] for marker in markers] == [BEGIN, END]:
        after = before[: markers[0].start(1)] + block + before[markers[1].end(1) :]
    else:
        raise ToffeeError(f"{path} must have one toffee:begin line and then one toffee:end line; repair or remove them")
    if after != before:
        write_atomically(path, after)
    return after != before


def _gap_after(content: bytes, newline: bytes) -> bytes:
    if not content or content.endswith(newline * 2):
        return b""
    return newline if content.endswith(b"\n") else newline * 2
