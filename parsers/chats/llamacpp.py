"""The web page of llama.cpp's server, which exports the whole tree of messages, as one object or as JSON lines."""

from collections.abc import Iterator

from parsers import injected
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, identifier, seconds, string, table, tables


def recognises(record: Record) -> bool:
    return "currNode" in table(record.get("conv")) and "messages" in record


def is_session(record: Record) -> bool:
    return record.get("type") == "session" and (
        "currNode" in record or string(record.get("harness")).startswith("llama")
    )


def read_lines(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    session: Record = {}
    for record in records:
        if is_session(record):
            if session:
                yield read(session, origin)
            session = {"conv": record, "messages": []}
        elif session:
            session["messages"].append(record.get("message"))
    yield read(session, origin)


def read(record: Record, origin: Origin) -> Conversation:
    about = table(record["conv"])
    nodes = {identifier(message.get("id")): message for message in tables(record["messages"])}
    turns, instructions = Turns(), []
    for message in active_branch(nodes, "parent", _leaf_below(identifier(about.get("currNode")), nodes), _sent):
        role, text, id = message.get("role"), string(message.get("content")), identifier(message.get("id"))
        if role == "system":
            instructions.append(text)
        elif role == "assistant":
            turns.add("assistant", injected.answered(text), id=id, timestamp=_sent(message))
        elif role == "user":
            files = []
            for extra in tables(message.get("extra")):
                name = string(extra.get("name")) or "file"
                if content := string(extra.get("content")):
                    turns.add("attachment", content, timestamp=_sent(message), files=[name])
                else:
                    files.append(name)
            turns.add_sent(text, id=id, timestamp=_sent(message), files=files)
    return Conversation(
        id=identifier(about.get("id")),
        title=string(about.get("name")),
        platform="llamacpp",
        turns=turns.done(),
        updated=seconds(about.get("lastModified")),
        instructions=instructions,
    )


def _leaf_below(current: str, nodes: dict[str, Record]) -> str:
    """Some versions export a `currNode` from when the chat was opened, above the messages sent since."""
    in_order = sorted(nodes, key=lambda id: _sent(nodes[id]) or 0)
    newest_child = {identifier(nodes[id].get("parent")): id for id in in_order}
    while current in nodes and current in newest_child:
        current = newest_child.pop(current)
    return current


def _sent(message: Record) -> float | None:
    return seconds(message.get("timestamp"))
