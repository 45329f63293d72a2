"""Finds the conversations behind a bundle, and reads them afresh."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from bundles.model import Bundle
from bundles.render import one_line
from bundles.tokens import count_tokens
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.redacted import Redacted, redacted
from pipeline.run import extract
from toffee_app.errors import ToffeeError
from toffee_app.handoff.sources import Readable, read
from toffee_app.library.location import library_exists


def find_sources(bundle: Bundle, sources: Sequence[Readable]) -> list[Conversation]:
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
    if wanted - found.keys() and library_exists():
        from toffee_app.library.store import Library

        with Library() as library:
            found |= {name: library.get(name) for name in wanted - found.keys() if name in library}
    for source in bundle.sources:
        if source.id not in found:
            where = "in neither --source nor the library" if sources else "not in the library"
            raise ToffeeError(
                f"The conversation {one_line(source.title) or source.id!r} is {where}. "
                "Give the file that it was packed from with --source, or import it."
            )
    return [found[source.id] for source in bundle.sources]


def drafts_of(bundle: Bundle, conversations: Sequence[Conversation]) -> list[Draft]:
    """What the local engine finds, with no edits, focus or weights, in the turns that were packed."""
    drafts = []
    for source, conversation in zip(bundle.sources, conversations, strict=True):
        cited = {turn for item in bundle.items if item.source == source.id for turn in item.turns}
        view = _view(replace(conversation, id=source.id))
        drafts.append(extract(view, turns=_packed_turns((view.conversation, conversation), source.tokens, cited)))
    return drafts


def _view(conversation: Conversation) -> Redacted:
    """With the person's corrections, so that neither the report nor the quiz holds what they hid."""
    if not library_exists():
        return redacted(conversation)
    from toffee_app.library.store import Library

    with Library() as library:
        return library.view(conversation)


def _packed_turns(versions: Sequence[Conversation], tokens: int, cited: set[int]) -> range | None:
    """A bundle records the size of what was packed, which reveals a range of turns, or that the chat went on since."""
    for version in versions:
        totals = list(accumulate((count_tokens(turn.content) for turn in version.turns), initial=0))
        ends = {total: position for position, total in enumerate(totals)}
        for start, before in enumerate(totals):
            if (turns := range(start, ends.get(before + tokens, 0))) and all(turn in turns for turn in cited):
                return turns
    return None
