"""A conversation, whatever platform it came from."""

import hashlib
from typing import Literal

from msgspec import Struct

from parsers.fences import CodeBlock, code_blocks

# "user" is only what a person typed. An uploaded file or a long paste is an "attachment".
Role = Literal["user", "assistant", "attachment", "tool"]


class ToolCall(Struct, omit_defaults=True):
    """What an agent did. Its turn's content is the tool's output."""

    name: str
    command: str = ""
    changed: list[str] = []
    ok: bool | None = None  # None when the call never ran, or the log does not say


class Turn(Struct, omit_defaults=True):
    role: Role
    content: str  # Markdown; a canvas or artifact stands in it, whole, as a titled fence
    index: int
    id: str = ""
    timestamp: float | None = None  # seconds since the epoch
    files: list[str] = []  # names of uploads and images, whether or not their text is known
    tool: ToolCall | None = None
    # Why the answer ended early, such as "usage limit" or "interrupted". If it never came, this is on the last turn.
    cut_off: str = ""

    @property
    def key(self) -> str:
        """Names this message across exports, in which its position may change."""
        return self.id or hashlib.sha256(f"{self.role}\n{self.content}".encode()).hexdigest()[:16]

    @property
    def code_blocks(self) -> list[CodeBlock]:
        return code_blocks(self.content)


class Conversation(Struct, omit_defaults=True):
    id: str  # the same in every export that holds this conversation, continued or not
    title: str
    platform: str
    turns: list[Turn]
    created: float | None = None
    updated: float | None = None
    instructions: list[str] = []  # custom, project or system instructions that the person set
    directory: str = ""  # where a coding agent worked
    # What the person saw and the turns lack, as phrases such as "12 turns that the page had not loaded".
    missing: list[str] = []
