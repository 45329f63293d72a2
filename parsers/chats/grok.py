"""Grok's export: `prod-grok-backend.json`."""

from parsers.chats.artifacts import Artifacts
from parsers.chats.citations import without_citations
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, first, identifier, seconds, string, table, tables


def recognises(record: Record) -> bool:
    return "conversation" in record and "responses" in record


def read(record: Record, origin: Origin) -> Conversation:
    about = table(record["conversation"])
    responses = [table(item.get("response")) or item for item in tables(record["responses"])]
    nodes = {_id(response): response for response in responses}
    if any(string(response.get("parent_response_id")) in nodes.keys() - {""} for response in responses[:3]):
        responses = active_branch(nodes, "parent_response_id", about.get("leaf_response_id"), _sent)
    elif all(map(_sent, responses)):
        responses.sort(key=lambda response: _sent(response) or 0)
    turns, artifacts = Turns(), Artifacts(origin)
    for response in responses:
        text = string(response.get("message"))
        if string(response.get("sender")).lower() in ("human", "user"):
            files = ["file"] if response.get("file_attachments") else []  # the export has only their ids
            turns.add("user", text, id=_id(response), timestamp=_sent(response), files=files)
        else:
            artifacts.text(without_citations(text))
            turns.add("assistant", artifacts.answer.take(), id=_id(response), timestamp=_sent(response))
    return Conversation(
        id=identifier(first(about, "conversation_id", "id", "_id")),
        title=string(about.get("title")),
        platform="grok",
        turns=turns.done(),
        created=seconds(about.get("create_time")),
        updated=seconds(about.get("modify_time")),
    )


def _id(response: Record) -> str:
    value = first(response, "response_id", "_id", "id")
    return identifier(table(value).get("$oid") or value)


def _sent(response: Record) -> float | None:
    return seconds(response.get("create_time"))
