"""What Toffee's bookmark saves: a site's own replies, newest first, or else the page. See docs/bookmarklet.md."""

from parsers.chats import chatgpt, claude, gemini_web
from parsers.errors import ParseError
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, string, tables

_VERSION = 1
_INSTEAD = "Copy the chat's text and paste it, or use the site's export."


def recognises(record: Record) -> bool:
    return "toffee_capture" in record


def read(record: Record, origin: Origin) -> Conversation:
    if record["toffee_capture"] != _VERSION:
        raise ParseError("was saved by the bookmark of a newer Toffee. Update Toffee.")
    problem, page = string(record.get("problem"))[:200], string(record.get("html"))
    try:
        conversation = _from_page(page, origin) if page else _from_replies(record, origin)
    except SHAPE_ERRORS:
        conversation = None
    if conversation is None or not any(turn.role != "assistant" for turn in conversation.turns):
        raise ParseError(f"holds no conversation: {problem or 'the site has probably changed'}. {_INSTEAD}")
    conversation.id = string(record.get("id"))
    if problem:
        # Under the chat's own id, a part could replace the whole in the library.
        conversation.id = conversation.id and f"{conversation.id}-part"
        lack = "only what the page showed, which may lack turns" if page else "the chat without its beginning"
        origin.note(f"The bookmark saved {lack}: {problem}.")
        conversation.missing.append("any turns that the page had not loaded" if page else "the chat's beginning")
    return conversation


def _from_page(page: str, origin: Origin) -> Conversation | None:
    from parsers.pages.page import conversation_in

    return next(conversation_in(page, origin), None)


def _from_replies(record: Record, origin: Origin) -> Conversation | None:
    site, pages = record.get("site"), record["pages"]
    if site == "gemini":
        return gemini_web.read(pages, string(record.get("title")), origin)
    if site == "claude":
        return claude.read(pages[0], origin)
    if site == "chatgpt":
        return chatgpt.read(pages[0] if chatgpt.recognises(pages[0]) else _as_tree(pages), origin)
    return None


def _as_tree(pages: list[Record]) -> Record:
    """ChatGPT's pages of messages as the one branch of a tree. Pages may overlap."""
    messages = {message["id"]: message for page in reversed(pages) for message in tables(page.get("messages"))}
    parents = [None, *messages]
    nodes = {key: {"message": messages[key], "parent": parent} for key, parent in zip(messages, parents, strict=False)}
    return pages[0] | {"mapping": nodes, "current_node": parents[-1]}
