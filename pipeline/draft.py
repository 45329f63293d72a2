"""The one document that every stage reads and adds to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from bundles.model import Item, Kind, Origin, Passage, Source
from parsers.model import Conversation
from pipeline.text.cues import Lexicon

Form = Literal["sentence", "item", "heading", "row", "code", "log"]


@dataclass(slots=True, eq=False)
class Unit:
    """A sentence, the first sentence of a list item, a heading, a table row, or a block of code or output."""

    turn: int
    speaker: Origin
    form: Form
    start: int
    end: int
    text: str
    paragraph: int = 0
    marker: str = ""  # a list item's number, letter or bullet
    depth: int = 0  # a list item's indentation, or a heading's level
    name: str = ""  # the label that opens a list item, or a block's title
    language: str = ""
    quoted: bool = False
    fenced: bool = False
    upload: bool = False  # the name of an attached file, as a copied page shows it
    interim: bool = False  # an agent's remark between two tool calls
    lead: "Unit | None" = None  # the heading, list item, table head or introduction that it stands under
    words: list[str] = field(default_factory=list)
    terms: frozenset[str] = frozenset()
    cues: frozenset[str] = frozenset()

    @property
    def passage(self) -> Passage:
        return Passage(self.turn, self.start, self.end)

    @property
    def is_prose(self) -> bool:
        return self.form not in ("code", "log")

    @property
    def is_question(self) -> bool:
        if self.text.rstrip("\"') ").endswith(("?", "？")):
            return True
        return self.speaker == "user" and "ask" in self.cues and "standing" not in self.cues


@dataclass(slots=True, eq=False)
class Exchange:
    """What the person sent, and everything that came back before they wrote again."""

    number: int
    prompt: list[Unit] = field(default_factory=list)
    answer: list[Unit] = field(default_factory=list)
    said: list[Unit] = field(default_factory=list)  # the prompt's prose, in the person's own voice
    cues: frozenset[str] = frozenset()  # of `said`
    prompt_terms: frozenset[str] = frozenset()
    answer_terms: frozenset[str] = frozenset()

    @property
    def asks(self) -> bool:
        return any(unit.is_question for unit in self.said)

    @property
    def has_log(self) -> bool:
        return any(unit.form == "log" for unit in self.prompt)

    @property
    def asks_for_a_fix(self) -> bool:
        return "failure" in self.cues or self.has_log


class Model(Protocol):
    """An engine that finds items in place of the local rules."""

    @property
    def name(self) -> str: ...

    def items(self, draft: "Draft") -> list[Item]: ...


@dataclass(eq=False)
class Draft:
    """Until ranking, an item's `score` is its whole worth; ranking turns that into worth per token."""

    conversation: Conversation
    source: Source
    lexicon: Lexicon
    turns: range
    redact: bool = True
    focus: str = ""
    model: Model | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    redactions: list[str] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    carried_tokens: int = 0  # the size of earlier bundles that were pasted in
    analyses: dict[object, Any] = field(default_factory=dict, repr=False)

    def add(self, kind: Kind, text: str, units: Iterable[Unit], worth: float, **fields: Any) -> Item:
        cited = list(units)
        fields.setdefault("origin", cited[0].speaker)
        item = Item(
            kind=kind,
            text=text,
            source=self.source.id,
            turns=sorted({unit.turn for unit in cited}),
            passages=[unit.passage for unit in cited],
            score=worth,
            **fields,
        )
        self.items.append(item)
        return item

    def add_from_model(self, *kinds: Kind) -> None:
        self.items += [item for item in self._model_items if item.kind in kinds]

    @cached_property
    def _model_items(self) -> list[Item]:
        return self.model.items(self) if self.model else []
