"""Plain lists of messages, as APIs, data sets and browser exporters write them."""

from collections.abc import Iterable, Iterator

from parsers import injected
from parsers.chats.blocks import Content
from parsers.chats.speakers import Speaker, platform_named, speaker_named
from parsers.model import Conversation, Role, Turn
from parsers.origin import Origin
from parsers.values import Record, file_names, first, identifier, seconds, string, table, tables

_LISTS = (
    "messages", "conversations", "conversation", "contents", "turns", "chat", "chats", "history", "chat_history",
    "dialog", "dialogue", "transcript", "input", "items", "entries", "exchanges",
)  # fmt: skip
_WHO = ("role", "from", "author", "sender", "speaker", "type")
_WORDS = ("content", "value", "text", "parts", "say", "message", "markdown", "body", "contents", "mes")
_WHEN = ("timestamp", "created_at", "createdAt", "create_time", "created", "time", "date")
_THREAD = ("conversation_id", "conversationId", "chat_id", "thread_id", "session_id")
_PAIRS = (
    ("prompt", "response"), ("prompt", "completion"), ("question", "answer"), ("query", "answer"),
    ("query", "response"), ("user", "assistant"), ("human", "assistant"), ("user", "bot"), ("human", "ai"),
)  # fmt: skip


def is_message(record: Record) -> bool:
    return any(_speaker(message) and any(key in message for key in _WORDS) for message in _unfolded(record))


def is_conversation(record: Record) -> bool:
    return bool(_messages_of(record))


def read_conversation(record: Record, origin: Origin) -> Conversation:
    about = {**table(first(record, "metadata", "meta")), **record}
    replies = [table(choice.get("message")) for choice in tables(record.get("choices"))[:1]]
    conversation = _conversation([*_messages_of(record), *filter(None, replies)], origin)
    system = first(record, "system", "system_prompt", "systemInstruction", "system_instruction", "instructions")
    conversation.instructions.insert(0, Content(system, origin).text)
    conversation.id = identifier(first(about, *_THREAD, "id", "uuid"))
    conversation.title = string(first(about, "title", "name"))
    conversation.created = seconds(first(about, "created_at", "createdAt", "create_time", "created"))
    conversation.updated = seconds(first(about, "updated_at", "updatedAt", "update_time", "updated"))
    conversation.missing = (
        [each for each in missing if string(each)] if isinstance(missing := record.get("missing"), list) else []
    )
    hints = " ".join(string(about.get(key)) for key in ("platform", "url", "link", "source", "author", "model"))
    conversation.platform = platform_named(hints) or conversation.platform
    return conversation


def read_messages(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    threads: dict[str, list[Record]] = {}
    for record in records:
        threads.setdefault(identifier(first(record, *_THREAD)), []).append(record)
    for thread, messages in threads.items():
        conversation = _conversation(messages, origin)
        conversation.id = thread
        yield conversation


def _messages_of(record: Record) -> list[Record]:
    for key in _LISTS:
        if key in record and any(map(is_message, messages := tables(record[key]))):
            return messages
    return []


def _unfolded(record: Record) -> list[Record]:
    """The messages in a record: itself, the one that it wraps, or a prompt and its answer."""
    if "role" in record:
        return [record]
    for prompt, answer in _PAIRS:
        if isinstance(record.get(prompt), str) and answer in record:
            return [{**record, "role": "user", "content": record[prompt]}, {"role": "ai", "content": record[answer]}]
    return [{**record, **table(first(record, "message", "data"))}]


def _speaker(message: Record) -> Speaker | None:
    for key in _WHO:
        who = message.get(key)
        if speaker := speaker_named(string(who) or string(first(table(who), "role", "name"))):
            return speaker
    flag = message.get("isCreatedByUser", message.get("is_user", message.get("isUser")))
    return None if flag is None else "user" if flag else "assistant"


def _conversation(records: Iterable[Record], origin: Origin) -> Conversation:
    """Every message of the person or the assistant is one turn, even an empty one, so that positions hold."""
    conversation = Conversation("", "", "messages", [])
    messages = [(_speaker(message), message) for record in records for message in _unfolded(record)]
    # Where only one side has a name that we know, the other name is the other side's.
    missing: set[Speaker] = {"user", "assistant"}
    missing -= {speaker for speaker, _ in messages}
    unnamed = missing.pop() if len(missing) == 1 else None
    for known, message in messages:
        speaker = known or (unnamed if first(message, "role", "from", "author", "sender", "speaker") else None)
        if speaker is None:
            if message.get("role") == "attachment":  # `toffee read --json` reads its own output
                files = file_names(message.get("files"))
                conversation.turns.append(Turn("attachment", string(message.get("content")), 0, files=files))
            else:
                origin.lose("message(s) with no known speaker")
            continue
        content = Content(first(message, *_WORDS), origin, in_answer=speaker == "assistant")
        if speaker == "system":
            conversation.instructions.append(content.text)
            continue
        conversation.turns += [Turn("tool", result, 0) for result in content.tool_results]
        if content.text or content.files or not content.tool_results:
            files = content.files + file_names(first(message, "attachments", "files"))
            sent = seconds(first(message, *_WHEN))
            role, text = _heard(speaker, content.text)
            conversation.turns.append(Turn(role, text, 0, identifier(message.get("id")), sent, files))
            conversation.turns[-1].cut_off = string(message.get("cut_off"))
    return conversation


def _heard(speaker: Role, text: str) -> tuple[Role, str]:
    """Agents send tool results, summaries and notes of their own under the person's name."""
    if speaker != "user":
        return speaker, injected.answered(text) if speaker == "assistant" else text
    if injected.is_summary(text):
        return "attachment", text
    words = injected.typed(text)
    if words == text.strip():
        return "user", text
    return ("user", words) if words else ("tool", text if injected.is_tool_result(text) else "")
