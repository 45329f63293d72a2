"""Takeout's "Gemini in Workspace": one conversation a file, as JSON under a `.txt` name."""

from parsers.chats.citations import without_citations
from parsers.chats.readable import unknown_block
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import Record, seconds, string, table, tables


def recognises(record: Record) -> bool:
    return isinstance(record.get("conversation_turns"), list) and any(
        "user_turn" in turn or "system_turn" in turn for turn in tables(record["conversation_turns"])
    )


def read(record: Record, origin: Origin) -> Conversation:
    turns = Turns()
    for turn in tables(record["conversation_turns"]):
        if prompt := table(turn.get("user_turn")):
            turns.add("user", string(prompt.get("prompt")), timestamp=seconds(prompt.get("turn_last_modified")))
        if answer := table(turn.get("system_turn")):
            texts = [string(answer.get("text"))]
            for part in tables(answer.get("text")):
                words = [string(part.get("preamble")), string(part.get("data"))]
                texts += words if any(words) else [unknown_block("part", part, origin, in_answer=True)]
            texts.append("[generated image]" if answer.get("images") else "")
            text = without_citations("\n\n".join(filter(None, texts)))
            turns.add("assistant", text, timestamp=seconds(answer.get("turn_last_modified")))
        if turn and not prompt and not answer:
            origin.skip_unknown(next(iter(turn)))
    return Conversation(
        id="",
        title=string(record.get("title")),
        platform="gemini",
        turns=turns.done(),
        created=seconds(record.get("creation_time")),
        updated=seconds(record.get("last_modification_time")),
    )
