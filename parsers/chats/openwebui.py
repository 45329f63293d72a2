"""Open WebUI's export, of all chats or of one."""

from parsers.chats.blocks import Content
from parsers.injected import answered
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, file_names, first, identifier, seconds, string, table, tables


def recognises(record: Record) -> bool:
    chat = table(record.get("chat"))
    return isinstance(table((chat or record).get("history")).get("messages"), dict) or {"models", "messages"} <= set(
        chat
    )


def read(record: Record, origin: Origin) -> Conversation:
    chat = table(record.get("chat")) or record
    history = table(chat.get("history"))
    nodes = {key: table(node) for key, node in table(history.get("messages")).items()}
    instructions = [string(table(chat.get("params")).get("system") or chat.get("system"))]
    turns = Turns()
    for message in active_branch(nodes, "parentId", history.get("currentId"), _sent) or tables(chat.get("messages")):
        content, role = Content(message.get("content"), origin), message.get("role")
        message_id = identifier(message.get("id"))
        if role == "system":
            instructions.append(content.text)
        elif role == "user":
            files = content.files + file_names(message.get("files"))
            turns.add_sent(content.text, id=message_id, timestamp=_sent(message), files=files)
        elif role == "assistant":
            answer = answered(content.text)
            answer = answer.strip() or Content(message.get("output"), origin).text
            turns.add("assistant", answer, id=message_id, timestamp=_sent(message))
    return Conversation(
        id=identifier(record.get("id") or chat.get("id")),
        title=string(record.get("title") or chat.get("title")),
        platform="openwebui",
        turns=turns.done(),
        created=seconds(first(record, "created_at", "timestamp")),
        updated=seconds(record.get("updated_at")),
        instructions=instructions,
    )


def _sent(message: Record) -> float | None:
    return seconds(message.get("timestamp"))
