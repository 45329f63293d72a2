"""Claude Design's chats, one file each in the export's `design_chats` folder."""

from parsers import injected
from parsers.chats.artifacts import Artifacts
from parsers.chats.readable import unknown_block
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import Record, identifier, seconds, string, table, tables


def recognises(record: Record) -> bool:
    bodies = (table(message.get("content")) for message in tables(record.get("messages"))[:3])
    return "uuid" in record and any(body.keys() & {"contentBlocks", "attachments", "role"} for body in bodies)


def read(record: Record, origin: Origin) -> Conversation:
    turns, artifacts = Turns(), Artifacts(origin)
    for message in tables(record["messages"]):
        body = table(message.get("content")) or message
        id, sent = identifier(message.get("uuid")), seconds(message.get("created_at") or body.get("timestamp"))
        if message.get("role") == "user":
            _prompt(body, turns, id, sent)
            continue
        blocks = tables(body.get("contentBlocks"))
        if not any(block.get("type") == "text" for block in blocks):
            artifacts.text(string(body.get("content")))
        for block in blocks:
            kind, call = string(block.get("type")), table(block.get("toolCall"))
            if kind == "text":
                artifacts.text(string(block.get("text")))
            elif kind == "user_interjection":  # typed while the answer was being written
                turns.add("assistant", artifacts.answer.take(), id=id, timestamp=sent)
                typed, id = table(block.get("message")), ""
                _prompt(typed, turns, "", seconds(typed.get("timestamp")))
            elif call:
                if not string(call.get("output")).lstrip().startswith("Error"):
                    artifacts.tool_use(call)
            elif kind != "error" and not injected.is_work(kind):
                artifacts.answer.say(unknown_block(kind, block, origin, in_answer=True))
        turns.add("assistant", artifacts.answer.take(), id=id, timestamp=sent)
    title = string(record.get("title"))
    return Conversation(
        id=identifier(record.get("uuid")),
        title=string(table(record.get("project")).get("name")) if title in ("", "Chat") else title,
        platform="claude",
        turns=turns.done(),
        created=seconds(record.get("created_at")),
        updated=seconds(record.get("updated_at")),
    )


def _prompt(body: Record, turns: Turns, id: str, sent: float | None) -> None:
    files = []
    for attachment in tables(body.get("attachments")):
        name, text = string(attachment.get("name")) or "file", string(attachment.get("content"))
        if attachment.get("hidden") or attachment.get("type") == "skill":  # the app's own instructions
            continue
        if text and attachment.get("type") != "image":
            turns.add("attachment", text, timestamp=sent, files=[name])
        else:
            files.append(name)
    turns.add_sent(string(body.get("content")), id=id, timestamp=sent, files=files)
