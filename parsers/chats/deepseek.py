"""DeepSeek's export, a tree like ChatGPT's, and its web app's list. In both, a message is made of fragments."""

from parsers.chats.citations import without_citations
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, file_names, first, identifier, seconds, string, table, tables

_NOT_SAID = ("THINK", "SEARCH", "READ_LINK", "TIP", "TOOL")


def recognises(record: Record) -> bool:
    if "chat_messages" in record:
        return "chat_session" in record or any("fragments" in message for message in tables(record["chat_messages"]))
    for node in table(record.get("mapping")).values():
        if message := table(table(node).get("message")):
            return "fragments" in message
    return False


def read(record: Record, origin: Origin) -> Conversation:
    about = table(record.get("chat_session")) or record
    turns = Turns()
    for message in _kept_messages(record, about):
        prompt, answer, files = [], [], file_names(message.get("files"))
        older_form = {"type": "REQUEST" if message.get("role") == "USER" else "RESPONSE", **message}
        for fragment in tables(message.get("fragments")) or [older_form]:
            kind = string(fragment.get("type")).upper()
            if kind == "REQUEST":
                prompt.append(string(fragment.get("content")))
            elif kind.endswith("RESPONSE"):
                answer.append(without_citations(string(fragment.get("content"))))
            elif kind == "FILE":
                files += file_names(fragment.get("files"))
            elif not kind.startswith(_NOT_SAID):
                origin.skip_unknown(kind)
        turns.add("user", "\n\n".join(prompt), timestamp=_sent(message), files=files)
        turns.add("assistant", "\n\n".join(answer), timestamp=_sent(message))
    return Conversation(
        id=identifier(about.get("id")),
        title=string(about.get("title")),
        platform="deepseek",
        turns=turns.done(),
        created=seconds(about.get("inserted_at")),
        updated=seconds(about.get("updated_at")),
    )


def _sent(message: Record) -> float | None:
    return seconds(first(message, "inserted_at", "created_at"))


def _kept_messages(record: Record, about: Record) -> list[Record]:
    if "chat_messages" in record:
        messages = tables(record["chat_messages"])
        if not any(message.get("parent_id") for message in messages):
            return messages
        nodes = {identifier(message.get("message_id")): message for message in messages}
        return active_branch(nodes, "parent_id", about.get("current_message_id"), _sent)
    # Ids count up, so of two leaves with one time the higher id is the newer.
    nodes = {key: table(record["mapping"][key]) for key in sorted(record["mapping"], key=lambda key: (len(key), key))}
    branch = active_branch(nodes, "parent", record.get("current_node"), lambda node: _sent(table(node.get("message"))))
    return [table(node.get("message")) for node in branch]
