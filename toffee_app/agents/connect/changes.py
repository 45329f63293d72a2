"""A change to one of an agent's files: shown first, and made without disturbing the rest of the file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import unified_diff
from pathlib import Path

from bundles.redact import redact
from toffee_app.errors import ToffeeError
from toffee_app.system.files import write_atomically

_BOM = "\ufeff"


@dataclass
class Change:
    """The edits to one file. They are made afresh on `apply`, since a running agent rewrites its own files."""

    path: Path
    root: Path  # folders below this go with their last file
    edits: list[Callable[[str], str]] = field(default_factory=list)
    warning: str = ""

    def diff(self) -> str:
        """Empty if there is nothing to do. The neighbouring lines may hold keys, so it is redacted."""
        before, after = (text.splitlines() for text in self.versions())
        lines = unified_diff(before, after, str(self.path), str(self.path), n=1, lineterm="")
        return redact("\n".join(lines))[0]

    def apply(self) -> None:
        before, after = self.versions()
        if after == before:
            return
        if after.strip() in ("", "{}") and not self.path.is_symlink():
            self.path.unlink()
            with suppress(OSError):  # at the first folder that holds something else
                for folder in self.path.parents:
                    if self.root in folder.parents:
                        folder.rmdir()
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # An agent's settings come to hold keys.
            write_atomically(self.path, after.encode(), private=self.path.suffix != ".md" and not self.path.exists())

    def versions(self) -> tuple[str, str]:
        """The text before and after."""
        try:
            before = self.path.read_bytes().decode() if self.path.exists() else ""
            crlf = 0 < before.count("\r\n") == before.count("\n")
            text = before.removeprefix(_BOM).replace("\r\n", "\n") if crlf else before.removeprefix(_BOM)
            for edit in self.edits:
                text = edit(text)
        except UnicodeError:
            raise ToffeeError(f"{self.path} is not UTF-8 text. Save it as UTF-8; nothing was changed.") from None
        except (ValueError, RecursionError) as error:
            raise ToffeeError(f"{self.path} cannot be read: {error}. Repair it; nothing was changed.") from None
        return before, _BOM * before.startswith(_BOM) + (text.replace("\n", "\r\n") if crlf else text)
