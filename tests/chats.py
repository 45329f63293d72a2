"""Small conversations for tests."""

from parsers.model import Conversation, Turn


def chat(*messages, id="chat", title="A chat", **fields):
    """Messages alternate, starting with the person."""
    turns = [Turn(("user", "assistant")[index % 2], content, index) for index, content in enumerate(messages)]
    return Conversation(id=id, title=title, platform="messages", turns=turns, **fields)
