"""Short ways to ask the local engine what it makes of a chat."""

from bundles.render import render
from parsers.model import Conversation, Turn
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from tests.chats import chat

OPENING = "I am building an orders service for a bakery. What would you suggest?"


def after(*messages):
    """A chat that goes on from a plain opening, so the assistant speaks first, in turn 1."""
    return chat(OPENING, *messages)


def session(*turns, **fields):
    """Each turn is (role, content), or (role, content, its other fields)."""
    made = [Turn(role, content, at, **dict(*rest)) for at, (role, content, *rest) in enumerate(turns)]
    return Conversation("session", "A session", "messages", made, **fields)


def found(kind, conversation, status="active", likely=False):
    """Statements, never excerpts."""
    wanted = (kind, status, likely, False)
    items = [i for i in extract(conversation).items if (i.kind, i.status, i.likely, i.excerpt) == wanted]
    return sorted(items, key=lambda item: (max(item.turns, default=-1), [at.start for at in item.passages]))


def answered(conversation, turn=2):
    """The words that the linker keeps with a turn's replies."""
    items = {item.id: item for item in extract(conversation).items if item.excerpt}
    needed = [items[each] for item in items.values() if item.turns == [turn] for each in item.needs]
    return [item.text for item in needed if item.turns != [turn]]


def packed(conversation, budget=None, target="markdown", **options):
    return render(assemble([extract(conversation)], budget=budget, target=target, **options))


def textbook(exchanges, sentences=12):
    """Questions and long answers that differ from each other, to make a chat long."""
    for number in range(exchanges):
        yield f"How does oven{number} work?"
        yield " ".join(
            f"In general, part{number}x{at} of an oven holds heat{number}x{at} well." for at in range(sentences)
        )
