"""The one document that every stage reads and adds to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Literal, Protocol, TypeVar

from bundles.model import Item, Kind, Passage, Source, Speaker
from parsers.model import Conversation, Turn
from pipeline.redacted import Redacted
from pipeline.text.cues import Lexicon

Form = Literal["sentence", "item", "heading", "row", "code", "log"]
Result = TypeVar("Result")


@dataclass(slots=True, eq=False)
class Block:
    """Code or program output, whole. Its units are a few lines each."""

    start: int  # the span includes any fences
    end: int
    text: str
    language: str = ""
    title: str = ""
    fenced: bool = False
    units: list["Unit"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Unit:
    """A sentence, the first sentence of a list item, a heading, a table row, or some lines of a block."""

    turn: int
    speaker: Speaker
    form: Form
    start: int
    end: int
    text: str  # without markup
    paragraph: int = 0
    marker: str = ""  # a list item's number, letter or bullet
    depth: int = 0  # how deep a list item is nested, or a heading's level
    quoted: bool = False
    upload: bool = False  # the name of an attached file, as a copied page shows it
    error: bool = False  # it holds the line of pasted output that says what went wrong
    interim: bool = False  # an agent's remark between two tool calls
    lead: "Unit | None" = None  # the heading, list item, table head or introduction that it stands under
    block: Block | None = None
    number: int = 0  # its place among the conversation's units
    exchange: int = 0
    words: list[str] = field(default_factory=list)
    terms: frozenset[str] = frozenset()
    cues: frozenset[str] = frozenset()

    @property
    def passage(self) -> Passage:
        return Passage(self.turn, self.start, self.end)

    @property
    def is_prose(self) -> bool:
        return self.block is None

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
    said_terms: frozenset[str] = frozenset()
    answer_terms: frozenset[str] = frozenset()


class Model(Protocol):
    """An AI's account of the conversation, by API or by pasting, which takes the place of the local claims."""

    @property
    def name(self) -> str: ...

    def items(self, draft: "Draft") -> list[Item]: ...


@dataclass(eq=False)
class Draft:
    """Stages 1 to 6 add to `found`. Ranking copies from it into `items`, with ids and scores."""

    view: Redacted
    source: Source
    lexicon: Lexicon
    turns: range
    model: Model | None = None
    sendable: Callable[[], Conversation] | None = None  # the conversation less what was dropped in review
    weights: Mapping[str, float] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    found: list[Item] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    carried_tokens: int = 0  # the size of earlier bundles that were pasted in
    analyses: dict[object, Any] = field(default_factory=dict, repr=False)

    @property
    def conversation(self) -> Conversation:
        return self.view.conversation

    @property
    def packed_turns(self) -> list[Turn]:
        return self.conversation.turns[self.turns.start : self.turns.stop]

    def quote(self, unit: Unit) -> str:
        return self.conversation.turns[unit.turn].content[unit.start : unit.end]

    def add(self, kind: Kind, text: str, units: Iterable[Unit] = (), **fields: Any) -> Item:
        cited = list(units)
        fields.setdefault("origin", cited[0].speaker if cited else "user")
        fields.setdefault("turns", sorted({unit.turn for unit in cited}))
        fields.setdefault("passages", [unit.passage for unit in cited])
        self.found.append(Item(kind=kind, text=text, source=self.source.id, **fields))
        return self.found[-1]

    def add_from_model(self, *kinds: Kind) -> None:
        self.found += [item for item in self.model_items if item.kind in kinds]

    @cached_property
    def model_items(self) -> list[Item]:
        return self.model.items(self) if self.model else []


def once(analyse: Callable[[Draft], Result]) -> Callable[[Draft], Result]:
    """For what several stages need to know: it is worked out once for each draft."""

    @wraps(analyse)
    def remembered(draft: Draft) -> Result:
        if analyse not in draft.analyses:
            draft.analyses[analyse] = analyse(draft)
        result: Result = draft.analyses[analyse]
        return result

    return remembered
