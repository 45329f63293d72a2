"""Google AI Studio's prompt files, one conversation each, as it saves them in Drive."""

from pathlib import PurePosixPath

from parsers.chats.blocks import Content
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import Record, first, identifier, seconds, string, table, tables

_UPLOADS = {
    "driveImage": "image", "inlineImage": "image", "driveDocument": "document", "inlineFile": "file",
    "driveAudio": "audio", "inlineAudio": "audio", "driveVideo": "video", "youtubeVideo": "video",
}  # fmt: skip


def recognises(record: Record) -> bool:
    return "chunkedPrompt" in record


def read(record: Record, origin: Origin) -> Conversation:
    turns = Turns()
    uploads: list[str] = []  # each is a chunk of its own, before the words that go with it
    for chunk in tables(table(record["chunkedPrompt"]).get("chunks")):
        if chunk.get("isThought"):
            continue
        text = string(chunk.get("text")) or _from_parts(chunk, origin)
        sent = seconds(chunk.get("createTime"))
        if chunk.get("role") == "user":
            uploads += [string(table(chunk[key]).get("name")) or kind for key, kind in _UPLOADS.items() if key in chunk]
            if not text:
                continue
        turns.add("user", text if chunk.get("role") == "user" else "", timestamp=sent, files=uploads)
        uploads = []
        if chunk.get("role") != "user":
            turns.add("assistant", text, timestamp=sent)
    return Conversation(
        id=identifier(record.get("id")),
        title=string(first(record, "title", "displayName")) or PurePosixPath(origin.name).name.removesuffix(".json"),
        platform="aistudio",
        turns=turns.done(),
        created=seconds(record.get("createTime")),
        updated=seconds(record.get("updateTime")),
        instructions=[Content(record.get("systemInstruction"), origin).text],
    )


def _from_parts(chunk: Record, origin: Origin) -> str:
    if "executableCode" in chunk:
        return Content({"executableCode": chunk["executableCode"]}, origin).text
    return "".join(string(part.get("text")) for part in tables(chunk.get("parts")) if not part.get("thought"))
