"""Short ways to ask the local engine what it makes of a chat."""

from bundles.render import render
from bundles.wording import LAST_REQUEST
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


def found(kind, conversation, status="active"):
    items = [item for item in extract(conversation).items if (item.kind, item.status) == (kind, status)]
    return sorted(items, key=lambda item: (max(item.turns, default=-1), [at.start for at in item.passages]))


def picked(conversation):
    """The decisions that stand in the assistant's words. Rules alone make these."""
    return [item for item in found("decision", conversation) if item.origin == "assistant"]


def last_request(conversation):
    [item] = [item for item in extract(conversation).items if item.label.startswith(LAST_REQUEST)]
    return item


def packed(conversation, budget=None, target="markdown", **options):
    return render(assemble([extract(conversation, **options)], budget=budget, target=target))
