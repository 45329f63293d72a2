"""Qwen Code's session logs: Gemini CLI's messages and tools, in records that are linked as Claude Code's are."""

from collections.abc import Iterator

from parsers.agents.gemini_cli import conversation_of
from parsers.agents.gemini_journal import parts_of
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import active_branch
from parsers.values import Record, string, table

# Notifications, timers and other agents write `user` records too, each with a subtype of its own.
_TYPED = (None, "mid_turn_user_message", "realtime_message")
_OUTSIDE_THE_CHAIN = ("session_artifact_", "session_sources_", "managed_session_")


def recognises(record: Record) -> bool:
    return "parentUuid" in record and ("systemPayload" in record or "parts" in table(record.get("message")))


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    header: Record = {}
    messages: dict[str, Record] = {}
    calls: dict[str, Record] = {}
    for record in _kept_branch(records):
        uuid, payload = string(record.get("uuid")), table(record.get("systemPayload"))
        parts = parts_of(table(record.get("message")).get("parts"))
        message = {"id": uuid, "timestamp": record.get("timestamp"), "content": parts}
        header = {"cwd": record.get("cwd"), **header, "sessionId": record.get("sessionId")}
        match record.get("type"):
            case "user" if record.get("subtype") in _TYPED and record.get("provenance") in (None, "real_user"):
                messages[uuid] = {**message, "type": "user", "displayContent": payload.get("displayText")}
            case "assistant":
                made = [table(part["functionCall"]) for part in parts if "functionCall" in part]
                calls |= {string(call.get("id")): call for call in made}
                for position, each in enumerate(made):
                    each["id"] = f"{uuid}-{position}"  # some models number each answer's calls afresh
                messages[uuid] = {**message, "type": "gemini", "toolCalls": made}
            case "tool_result":
                for part in parts:
                    result = table(part.get("functionResponse"))
                    if call := calls.get(string(result.get("id"))):
                        status = "error" if "error" in table(result.get("response")) else "success"
                        call |= {"result": [part], "status": table(record.get("toolCallResult")).get("status", status)}
            case "system" if "customTitle" in payload:
                header["summary"] = payload["customTitle"]
    conversation = conversation_of(header, messages, origin)
    conversation.platform = "qwen-code"
    yield conversation


def _kept_branch(records: Iterator[Record]) -> list[Record]:
    """A rewind leaves the abandoned records in the file. One record may be written in several pieces."""
    nodes: dict[str, Record] = {}
    last = ""
    for record in records:
        uuid = string(record.get("uuid"))
        if not uuid or record.get("isSidechain") or string(record.get("subtype")).startswith(_OUTSIDE_THE_CHAIN):
            continue
        if uuid in nodes:
            pieces = (parts_of(table(each.get("message")).get("parts")) for each in (nodes[uuid], record))
            record = {**record, **nodes[uuid], "message": {"parts": [part for piece in pieces for part in piece]}}
        elif (parent := string(record.get("parentUuid"))) and parent not in nodes:
            record["parentUuid"] = last  # a torn line must not cut the history
        nodes[uuid], last = record, uuid
    return active_branch(nodes, "parentUuid", last, lambda _: None)
