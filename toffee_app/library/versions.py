"""What to do when an export holds a conversation that the library already has."""

import sqlite3
from collections import Counter
from typing import Literal

from msgspec.structs import replace

from parsers.model import Conversation
from toffee_app.library import regroup, transcripts

Outcome = Literal["added", "updated", "unchanged"]


def take_in(writer: transcripts.Writer, incoming: Conversation) -> tuple[Outcome, list[str]]:
    """Returns what happened, and the ids under which the library now holds the conversation."""
    if _is_stored(writer.connection, incoming):
        return "unchanged", [incoming.id]
    if regroup.was_regrouped(writer.connection, incoming):
        changed, homes = regroup.distribute(writer, incoming)
        return "updated" if changed else "unchanged", homes
    rows = writer.connection.execute(
        "SELECT id FROM conversations WHERE origin = ?1 OR id = ?1 ORDER BY rowid", (incoming.id,)
    )
    taken = [conversation_id for (conversation_id,) in rows]
    for conversation_id in taken:
        stored = transcripts.load(writer.connection, conversation_id)
        # Project instructions come in another file of the export, which may not have been given this time.
        candidate = replace(incoming, id=conversation_id, instructions=incoming.instructions or stored.instructions)
        if (winner := _later(stored, candidate)) is None:
            continue
        if winner == stored:
            return "unchanged", [conversation_id]
        writer.replace([stored], [winner])
        return "updated", [conversation_id]
    new_id = f"{incoming.id}~{transcripts.digest(incoming).hex()[:6]}" if taken else incoming.id
    writer.replace([], [replace(incoming, id=new_id)], origin=incoming.id)
    return "added", [new_id]


def _is_stored(connection: sqlite3.Connection, conversation: Conversation) -> bool:
    row = connection.execute("SELECT digest FROM conversations WHERE id = ?", (conversation.id,)).fetchone()
    return row is not None and row[0] == transcripts.digest(conversation)


def _later(stored: Conversation, incoming: Conversation) -> Conversation | None:
    """The version to keep. None if nothing shows that one follows from the other: then both are kept."""
    lead = incoming.updated - stored.updated if incoming.updated and stored.updated else 0
    lost, gained = _difference(stored, incoming)
    if lost and not gained:
        # An older export, or a page that was saved before it had loaded every turn.
        return replace(stored, title=incoming.title) if lead > 0 else stored
    if not lost:
        return incoming if gained or (lead or _length(incoming) - _length(stored)) >= 0 else stored
    for earlier, later in ((stored, incoming), (incoming, stored)):
        if _was_cut_off(earlier, later):
            return later
    # The two part ways: a prompt was edited or an answer regenerated, or two chats share an id.
    if not lead or not _same_chat(stored, incoming):
        return None
    return incoming if lead > 0 else stored


def _difference(stored: Conversation, incoming: Conversation) -> tuple[int, int]:
    """How many turns only the stored version has, and how many only the incoming one."""
    differences = []
    # Sources of one chat may disagree on message ids, or on wording; agreeing on either is enough.
    for name in (lambda turn: turn.key, lambda turn: (turn.role, turn.content)):
        before, after = Counter(map(name, stored.turns)), Counter(map(name, incoming.turns))
        differences.append(((before - after).total(), (after - before).total()))
    return min(differences)


def _length(conversation: Conversation) -> int:
    return sum(len(turn.content) for turn in conversation.turns)


def _was_cut_off(earlier: Conversation, later: Conversation) -> bool:
    """Whether `earlier` was saved while its last answer was still being written."""
    *whole, last = earlier.turns
    return (
        len(later.turns) > len(whole)
        and later.turns[len(whole)].content.startswith(last.content)
        and all(one.content == other.content for one, other in zip(whole, later.turns, strict=False))
    )


def _same_chat(stored: Conversation, incoming: Conversation) -> bool:
    if stored.platform != incoming.platform:
        return False
    if stored.created and incoming.created:
        return stored.created == incoming.created or stored.turns[0] == incoming.turns[0]
    return stored.turns[0].key == incoming.turns[0].key
