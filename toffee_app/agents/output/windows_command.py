"""Starting a command on Windows with its arguments as they were given."""

import errno
import os
import re
import shutil
from collections.abc import Sequence

_PLAIN = re.compile(r"[\w#$*+\-./:?@\\]+", re.ASCII)
_NOT_QUOTABLE = re.compile(r"[\r\n]|%[^\W\d][^%\s]*%")


def windows_command(arguments: Sequence[str]) -> str | list[str]:
    """What to give Popen. A batch file, such as npm.cmd, runs only through cmd.exe, which acts on `|`, `&` and `^`."""
    program = shutil.which(arguments[0]) or arguments[0]  # Windows finds npm.cmd only by its full name
    if not program.lower().endswith((".cmd", ".bat")):
        return [program, *arguments[1:]]
    if any(map(_NOT_QUOTABLE.search, arguments[1:])):
        raise OSError(errno.EINVAL, "a batch file cannot be given a line break or %NAME% unchanged")
    line = " ".join(map(_quoted, [program, *arguments[1:]]))
    # /d skips AutoRun commands, /v:off leaves !NAME! alone, and /s takes off only the outer quotes.
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /v:off /s /c "{line}"'


def _quoted(argument: str) -> str:
    """A quote is doubled, since cmd.exe would take a backslashed one for the end of the quoting."""
    if _PLAIN.fullmatch(argument):
        return argument
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""') + '"'
