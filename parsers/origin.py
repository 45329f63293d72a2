"""What a format's reader knows beside the content, and where it reports what it left out."""

from collections import Counter
from collections.abc import Callable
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
    lost: Counter[str] = field(default_factory=Counter)  # of the conversation being read
    guessed: Callable[[object], None] = lambda split: None  # hears of a page whose speakers had to be guessed
    project_instructions: dict[str, str] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def skip(self, what: str, count: int = 1) -> None:
        """Counts toward one closing warning. `what` is singular, with "(s)" where the plural goes."""
        if count:
            self.skipped[what] += count

    def lose(self, what: str, count: int = 1) -> None:
        """Like `skip`, for what the person saw: it is also listed as missing from the conversation being read."""
        if count:
            self.skipped[what] += count
            self.lost[what] += count

    def lack(self, phrase: str) -> None:
        """Like `lose`, for what cannot be counted."""
        self.note(f"Missing: {phrase}.")
        self.lost[phrase] = 0

    def take_lost(self) -> list[str]:
        phrases = _counted(self.lost)
        self.lost.clear()
        return phrases

    def skip_unknown(self, kind: object) -> None:
        self.lose(f"block(s) of unknown type {str(kind)[:40]!r}")

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def warnings(self) -> list[str]:
        counts = _counted(self.skipped)
        return self.notes + ([f"Skipped {', '.join(counts)}."] if counts else [])


def _counted(counts: Counter[str]) -> list[str]:
    return [f"{n} {what.replace('(s)', 's' * (n > 1))}" if n else what for what, n in counts.most_common(8)]
