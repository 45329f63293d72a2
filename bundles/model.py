"""What a bundle holds. docs/bundle-format.md describes each field."""

import hashlib
from typing import Any, Literal, get_args

from msgspec import Struct, to_builtins

from bundles.labels import fill_from_label

FORMAT = "toffee/1"

Kind = Literal["goal", "decision", "preference", "fact", "entity", "code", "dead_end", "open"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Status = Literal["active", "superseded"]
# Whose words an item is. "carried" came from an earlier bundle, pasted in, and is unverified.
Origin = Literal["user", "assistant", "pasted", "tool", "model", "review", "carried"]
Speaker = Literal["", "user", "assistant", "pasted", "tool"]
Health = Literal["", "works", "broken"]
# "stop" belongs to where the chat stopped, and "attachment" names a file to attach again. A "request" was only asked
# for, and a "suggestion" only built on, so neither is printed as a claim.
Role = Literal["", "stop", "attachment", "request", "suggestion"]
Target = Literal["markdown", "chatgpt", "claude", "gemini", "agents"]
TARGETS: tuple[Target, ...] = get_args(Target)


class Passage(Struct, frozen=True, gc=False):
    """Characters start:end of one turn, counted after secrets were redacted."""

    turn: int
    start: int
    end: int

    def overlaps(self, other: "Passage") -> bool:
        return self.turn == other.turn and self.start < other.end and other.start < self.end

    def holds(self, other: "Passage") -> bool:
        return self.turn == other.turn and self.start <= other.start and other.end <= self.end


class Place(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where an excerpt stands in the dialogue, so that any selection can be printed in order with its cuts marked."""

    number: int  # counted through the conversation
    joint: str = "\n"  # the white space before it
    first: bool = False  # of its turn
    last: bool = False
    block: int | None = None  # the number at which its block of code or output starts


class Item(Struct, kw_only=True, gc=False):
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
    label: str = ""  # the fields below in words, for programs that read it; nothing here does
    language: str = ""
    outline: str = ""  # stands in for a piece of work that does not fit
    superseded_by: str = ""
    score: float = 0.0  # worth per token; the highest goes in first
    pinned: bool = False
    selected: bool = True
    abridged: bool = False  # selected, but only its outline fitted

    likely: bool = False  # a candidate for review, which is never printed as a claim
    confirmed: bool = False  # the person vouched for it in review
    unsupported: list[str] = []  # names and numbers of an AI's statement that the conversation lacks
    role: Role = ""
    note: str = ""  # a remark to print in brackets before it
    topic: str = ""  # the heading that a summary's statement stood under
    order: int = 0  # its place in that summary, from 1

    excerpt: bool = False  # words of the dialogue as they stand, and no statement about it
    speaker: Speaker = ""
    place: Place | None = None
    needs: list[str] = []  # the ids of the excerpts without which it cannot be understood

    type: str = ""  # an entity's
    name: str = ""  # a piece of work's
    health: Health = ""
    part: bool = False
    cut_off: bool = False
    patched: bool = False  # later changes were applied to it
    changed_in: int | None = None  # the turn of a later change that was not

    def __post_init__(self) -> None:
        if self.label:
            fill_from_label(self)


class Source(Struct, kw_only=True):
    id: str
    platform: str
    title: str = ""
    tokens: int = 0
    updated: float | None = None
    turns: tuple[int, int] | None = None  # those that were packed: from the first up to but not including the second
    prompts: int = 0  # the messages that the person typed in them
    missing: list[str] = []  # what the person saw in the chat and Toffee did not
    agent: bool = False  # a coding agent's session
    reachable: bool = False  # `toffee turns` finds it by its id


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
    default_budget: bool = False  # nobody asked for that budget, so it yields to a context file's size limit
    redactions: int = 0
    next: str = ""  # what the person wants to do next
    transcript: str = ""  # the name of the file, attached beside the text, that holds the whole conversation
    sources: list[Source] = []
    items: list[Item] = []
    signature: Signature | None = None


def item_id(source: str, kind: str, text: str) -> str:
    return hashlib.sha256(f"{source}\n{kind}\n{text}".encode()).hexdigest()[:10]


def without_unset_state(item: dict[str, Any]) -> dict[str, Any]:
    """An item as it is written. The fields up to `abridged` always are; most of the rest are empty in most items."""
    return {name: value for name, value in item.items() if name not in _UNSET or value != _UNSET[name]}


_UNSET = dict(list(to_builtins(Item(kind="fact", text="")).items())[Item.__struct_fields__.index("abridged") + 1 :])
