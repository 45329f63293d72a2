"""Finds the conversations behind a bundle, and the turns of each that were packed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bundles.model import Bundle, Source
from bundles.text import one_line
from bundles.tokens import count_tokens
from bundles.wording import chat_letter
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.redacted import Redacted, redacted
from pipeline.run import check_size, new_draft
from pipeline.stages.parse import stage as parse
from toffee_app.errors import SourceNotFound, ToffeeError
from toffee_app.handoff.packing import opened_library
from toffee_app.handoff.sources import Readable, read
from toffee_app.review.reading import saved_edits
from toffee_app.review.withheld import Withheld, standing_drops

if TYPE_CHECKING:
    from toffee_app.library.store import Library


@dataclass(eq=False)
class Chat:
    """One of a bundle's conversations. Only `outgoing`, and what `clean` returns, may be shown or sent."""

    source: Source
    letter: str  # before its turn numbers, if the bundle has several chats
    original: Conversation
    view: Redacted
    withheld: Withheld
    turns: range
    is_as_packed: bool  # if not, as when it is now split otherwise, the bundle's turn numbers may be off

    @cached_property
    def outgoing(self) -> Conversation:
        return self.withheld.conversation()

    @cached_property
    def draft(self) -> Draft:
        """Split into sentences and exchanges. No stage that judges or ranks has run."""
        check_size(self.outgoing, self.turns)
        draft = new_draft(Redacted(self.outgoing), self.turns)
        parse.run(draft)
        return draft

    @property
    def holds_secrets(self) -> bool:
        return any(spot.turn is None or spot.turn in self.turns for spot in self.view.redactions)

    def clean(self, text: str) -> str:
        """A bundle's or a model's words, less secrets and whatever has been dropped since."""
        return self.withheld.scrub(self.view.clean(text))

    def cite(self, *turns: int) -> str:
        return f"[{self.letter}{','.join(map(str, turns)) or '-'}]"


def find_chats(bundle: Bundle, sources: Sequence[Readable]) -> list[Chat]:
    """Looks in `sources`, then in the library."""
    with opened_library() as library:
        conversations = _conversations(bundle, sources, library)
        return [_chat(bundle, place, conversation, library) for place, conversation in enumerate(conversations)]


def _conversations(bundle: Bundle, sources: Sequence[Readable], library: Library | None) -> list[Conversation]:
    """In the bundle's order."""
    if not bundle.sources:
        raise ToffeeError("This bundle names no conversation, so there is nothing to check it against.")
    wanted = {source.id for source in bundle.sources}
    found: dict[str, Conversation] = {}
    seen, last = 0, None
    for last in (conversation for source in sources for conversation in read(source)):
        seen += 1
        name = last.id if last.id not in found else f"{last.id}~{len(found)}"  # as packing tells namesakes apart
        if name in wanted:
            found[name] = last
    if last and seen == len(wanted) == 1:
        return [last]  # the person named it, and a chat that was saved again may have a new id
    if library:
        found |= {name: library.get(name) for name in wanted - found.keys() if name in library}
    for source in bundle.sources:
        if source.id not in found:
            where = "in neither the files given nor the library" if sources else "not in the library"
            raise SourceNotFound(f"The conversation {one_line(source.title) or source.id!r} is {where}. Import it.")
    return [found[source.id] for source in bundle.sources]


def _chat(bundle: Bundle, place: int, original: Conversation, library: Library | None) -> Chat:
    source = bundle.sources[place]
    if library and source.id in library:
        original = replace(original, id=source.id)  # under which its edits are kept
    view = library.view(original) if library else redacted(original)
    withheld = Withheld(original, view, standing_drops(saved_edits(original, library)) if library else [])
    cited = {turn for item in bundle.items if item.source == source.id for turn in item.turns}
    found = _turns_of_its_size(source, (view.conversation, original), cited)
    every = range(len(original.turns))
    turns = found or (source.turns and every[slice(*source.turns)]) or every
    letter = chat_letter(place) if len(bundle.sources) > 1 else ""
    return Chat(source, letter, original, view, withheld, turns, is_as_packed=found is not None)


def _turns_of_its_size(source: Source, versions: Sequence[Conversation], cited: set[int]) -> range | None:
    """The size confirms the recorded turns. In a bundle that records none, it reveals them."""
    for version in versions:
        totals = list(accumulate((count_tokens(turn.content) for turn in version.turns), initial=0))
        if source.turns:
            start, stop = source.turns
            if 0 <= start < stop < len(totals) and totals[stop] - totals[start] == source.tokens:
                return range(start, stop)
            continue
        ends = {total: position for position, total in enumerate(totals)}
        for start, before in enumerate(totals):
            if (turns := range(start, ends.get(before + source.tokens, 0))) and all(turn in turns for turn in cited):
                return turns
    return None
