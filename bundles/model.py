"""What a bundle holds. docs/bundle-format.md describes each field."""

import hashlib
from typing import Literal, get_args

from msgspec import Struct

FORMAT = "toffee/1"

Kind = Literal["goal", "decision", "preference", "fact", "entity", "code", "dead_end", "open"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Status = Literal["active", "superseded"]
# Whose words an item is. "carried" came from an earlier bundle, pasted in, and is unverified.
Origin = Literal["user", "assistant", "pasted", "tool", "model", "review", "carried"]
Target = Literal["markdown", "chatgpt", "claude", "gemini", "agents"]
TARGETS: tuple[Target, ...] = get_args(Target)


class Passage(Struct, frozen=True):
    """Characters start:end of one turn, counted after secrets were redacted."""

    turn: int
    start: int
    end: int

    def overlaps(self, other: "Passage") -> bool:
        return self.turn == other.turn and self.start < other.end and other.start < self.end

    def holds(self, other: "Passage") -> bool:
        return self.turn == other.turn and self.start <= other.start and other.end <= self.end


class Item(Struct, kw_only=True):
    id: str = ""
    kind: Kind
    status: Status = "active"
    text: str
    rejected: list[str] = []
    reason: str = ""
    source: str = ""
    turns: list[int] = []
    passages: list[Passage] = []
    origin: Origin = "user"
    label: str = ""  # an entity's type, a piece of work's name, or a qualifier such as "suggested"
    language: str = ""
    outline: str = ""  # stands in for a piece of work that does not fit
    superseded_by: str = ""
    score: float = 0.0  # worth per token; the highest goes in first
    pinned: bool = False
    selected: bool = True
    abridged: bool = False  # selected, but only its outline fitted
    likely: bool = False  # a candidate for review, which is never printed as a claim
    confirmed: bool = False  # the person vouched for it in review
    excerpt: bool = False  # words of the dialogue as they stand, and no statement about it


class Source(Struct, kw_only=True):
    id: str
    platform: str
    title: str = ""
    tokens: int = 0
    updated: float | None = None


class Signature(Struct, kw_only=True):
    algorithm: Literal["HMAC-SHA256"] = "HMAC-SHA256"
    key_id: str
    value: str


class Bundle(Struct, kw_only=True):
    format: str = FORMAT
    title: str
    created: str = ""  # ISO 8601, UTC
    engine: str = "local"  # or PROVIDER:MODEL
    target: Target = "markdown"
    budget: int = 0  # tokens; 0 for none
    redactions: int = 0
    sources: list[Source] = []
    items: list[Item] = []
    signature: Signature | None = None


def item_id(source: str, kind: str, text: str) -> str:
    return hashlib.sha256(f"{source}\n{kind}\n{text}".encode()).hexdigest()[:10]
