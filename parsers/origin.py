"""What a format's reader knows beside the content, and where it reports what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath


@dataclass
class Origin:
    name: str = ""  # the file's path, with forward slashes; empty for standard input and pasted text
    alone: bool = True  # False for one of the files in a folder or an archive, which need not be a chat
    recognised: bool = False

    # The rest is shared by all the files of one source.
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    project_instructions: dict[str, str] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def skip(self, what: str, count: int = 1) -> None:
        """Counts toward one closing warning. `what` is singular, with "(s)" where the plural goes."""
        if count:
            self.skipped[what] += count

    def skip_unknown(self, kind: object) -> None:
        self.skip(f"block(s) of unknown type {str(kind)[:40]!r}")

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def warnings(self) -> list[str]:
        counts = [f"{n} {what.replace('(s)', 's' * (n > 1))}" for what, n in self.skipped.most_common(8)]
        return self.notes + ([f"Skipped {', '.join(counts)}."] if counts else [])
