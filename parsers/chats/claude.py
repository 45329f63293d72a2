"""Claude's export and its web app's JSON: conversations, and the projects that they may belong to."""

import re

from parsers.chats.artifacts import Artifacts
from parsers.chats.readable import unknown_block
from parsers.injected import typed
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, file_names, first, identifier, seconds, string, table, tables

_NOT_SAID = ("thinking", "redacted_thinking", "tool_result", "token_budget", "injected_prompt_block", "flag", "image")
_STOPS = {"user_canceled": "interrupted", "max_tokens": "length limit", "conversation_length_limit": "length limit"}
_PLACEHOLDER = re.compile(
    r"```\n(?:This block is not supported on your current device yet|Viewing artifacts created via)[^\n`]*+\n```"
)


def recognises(record: Record) -> bool:
    return isinstance(record.get("chat_messages"), list)


def is_project(record: Record) -> bool:
    return "prompt_template" in record


def read_project(record: Record, origin: Origin) -> None:
    origin.project_instructions[string(record.get("uuid"))] = string(record.get("prompt_template"))


def read(record: Record, origin: Origin) -> Conversation:
    turns, artifacts = Turns(), Artifacts(origin)
    for message in _kept_messages(record):
        message_id, sent = identifier(message.get("uuid")), _sent(message)
        _gather(message, artifacts, origin)
        words = artifacts.answer.take()
        if not _is_person(message):
            turns.add("assistant", words, id=message_id, timestamp=sent)
            if why := _STOPS.get(string(message.get("stop_reason"))):
                turns.cut_off(why)
            continue
        files = file_names(first(message, "files_v2", "files"))
        for number, attachment in enumerate(tables(message.get("attachments"))):
            name = string(attachment.get("file_name")) or "pasted text"
            if text := string(attachment.get("extracted_content")):
                turns.add("attachment", text, id=message_id and f"{message_id}/{number}", timestamp=sent, files=[name])
                files = [other for other in files if other != name]
            else:
                files.append(name)
        turns.add("user", typed(words) if "</" in words else words, id=message_id, timestamp=sent, files=files)
    project = table(record.get("project"))
    project_id = string(first(record, "project_uuid", "project_id") or project.get("uuid"))
    instructions = string(project.get("prompt_template")) or origin.project_instructions.get(project_id, "")
    return Conversation(
        id=identifier(first(record, "uuid", "id")),
        title=string(first(record, "name", "title")),
        platform="claude",
        turns=turns.done(),
        created=seconds(record.get("created_at")),
        updated=seconds(record.get("updated_at")),
        instructions=[instructions] if project or project_id else [],
    )


def _is_person(message: Record) -> bool:
    return string(first(message, "sender", "role")).lower() in ("human", "user")


def _sent(message: Record) -> float | None:
    return seconds(message.get("created_at"))


def _kept_messages(record: Record) -> list[Record]:
    messages = tables(record["chat_messages"])
    nodes = {identifier(message.get("uuid")): message for message in messages}
    linked = sum(bool(message.get("parent_message_uuid")) for message in messages)
    if linked and any(string(message.get("parent_message_uuid")) in nodes for message in messages):
        return active_branch(nodes, "parent_message_uuid", record.get("current_leaf_message_uuid"), _sent)
    times = [_sent(message) or 0 for message in messages]
    if not all(times) or len(set(times)) * 2 < len(times):  # too coarse to say more than the list's own order
        return messages
    return sorted(messages, key=lambda message: (_sent(message), not _is_person(message)))


def _gather(message: Record, artifacts: Artifacts, origin: Origin) -> None:
    # A tag that the person typed is their text, not an artifact.
    say = artifacts.answer.say if _is_person(message) else artifacts.text
    blocks = tables(message.get("content"))
    if all(block.get("type") == "text" and not block.get("text") for block in blocks):
        say(_PLACEHOLDER.sub("", string(message.get("text")) or string(message.get("content"))))
    failed = {
        string(block.get("tool_use_id")) or number - 1 for number, block in enumerate(blocks) if block.get("is_error")
    }
    for number, block in enumerate(blocks):
        kind = block.get("type")
        if kind in ("text", "voice_note"):
            say(string(block.get("text")))
        elif kind == "tool_use":
            if number not in failed and string(block.get("id")) not in failed:
                artifacts.tool_use(block)
        elif kind not in _NOT_SAID:
            say(unknown_block(kind, block, origin, in_answer=not _is_person(message)))
