"""LM Studio's `.conversation.json`: each message has versions, and an answer is a list of steps."""

from parsers import injected
from parsers.chats.blocks import Content
from parsers.chats.readable import unknown_block
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import Record, seconds, string, table, tables

_STOPS = {
    "userStopped": "interrupted",
    "maxPredictedTokensReached": "length limit",
    "contextLengthReached": "length limit",
}


def recognises(record: Record) -> bool:
    return any(
        "versions" in message and "currentlySelected" in message for message in tables(record.get("messages"))[:1]
    )


def read(record: Record, origin: Origin) -> Conversation:
    settings = tables(table(record.get("perChatPredictionConfig")).get("fields"))
    instructions = [string(record.get("systemPrompt"))]
    instructions += [
        string(field.get("value")) for field in settings if field.get("key") == "llm.prediction.systemPrompt"
    ]
    turns = Turns()
    for message in tables(record["messages"]):
        versions = dict(enumerate(tables(message.get("versions"))))
        version = versions.get(message.get("currentlySelected", 0)) or versions.get(len(versions) - 1, {})
        if version.get("role") == "user":
            content = Content(version.get("content"), origin)
            turns.add_sent(content.text, files=content.files)
        elif version.get("role") == "system":
            instructions.append(Content(version.get("content"), origin).text)
        elif version.get("role") != "tool":
            for step in tables(version.get("steps")) or [{**version, "type": "contentBlock"}]:
                turns.add("assistant", _words(step, origin))
                if why := _STOPS.get(string(table(table(step.get("genInfo")).get("stats")).get("stopReason"))):
                    turns.cut_off(why)
    return Conversation(
        "", string(record.get("name")), "lmstudio", turns.done(), seconds(record.get("createdAt")), None, instructions
    )


def _words(step: Record, origin: Origin) -> str:
    kind = string(step.get("type"))
    if kind in ("debugInfoBlock", "status", "citationBlock") or injected.is_work(kind):
        return ""
    if kind != "contentBlock":
        return unknown_block(kind, step, origin, in_answer=True)
    if injected.is_work(string(table(step.get("style")).get("type"))) or step.get("roleOverride") == "tool":
        return ""
    # A structural part is the model's own markup, such as the name of a channel.
    parts = [part for part in tables(step.get("content")) if not part.get("isStructural")]
    return injected.answered(Content(parts or string(step.get("content")), origin, in_answer=True).text)
