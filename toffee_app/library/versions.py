"""What to do when an export holds a conversation that the library already has."""

import sqlite3
from collections.abc import Container
from typing import Literal

from msgspec.structs import replace

from parsers.model import Conversation
from toffee_app.library import copies, regroup, transcripts

Outcome = Literal["added", "updated", "unchanged"]


def take_in(writer: transcripts.Writer, incoming: Conversation, read: Container[str]) -> tuple[Outcome, list[str]]:
    """Returns what happened, and the ids under which the library now holds the conversation.

    `read` are the ids that this import has met. A folder may hold two exports, and the second copy of a conversation
    then comes with "-2" after its id.
    """
    if _is_stored(writer.connection, incoming):
        return "unchanged", [incoming.id]
    if regroup.was_regrouped(writer.connection, incoming):
        changed, homes = regroup.distribute(writer, incoming)
        return "updated" if changed else "unchanged", homes
    rows = writer.connection.execute(
        "SELECT id FROM conversations WHERE origin = ?1 OR id = ?1 ORDER BY rowid", (incoming.id,)
    )
    taken = [conversation_id for (conversation_id,) in rows]
    first, _, number = incoming.id.rpartition("-")
    for conversation_id in [*taken, *([first] if number.isdigit() and first in read else [])]:
        stored = transcripts.load(writer.connection, conversation_id)
        # Project instructions come in another file of the export, which may not have been given this time.
        candidate = replace(incoming, id=conversation_id, instructions=incoming.instructions or stored.instructions)
        if (winner := copies.reconciled(stored, candidate)) is None:
            continue
        if winner == stored:
            return "unchanged", [conversation_id]
        writer.replace([stored], [winner])
        return "updated", [conversation_id]
    if not taken and (thread := _continued_thread(writer, incoming)):
        whole = copies.united(thread, incoming)
        writer.replace([thread], [whole])
        regroup.record_homes(writer.connection, whole, incoming.id)  # so that edits are found under either id
        return "unchanged" if whole == thread else "updated", [thread.id]
    new_id = f"{incoming.id}~{transcripts.digest(incoming).hex()[:6]}" if taken else incoming.id
    writer.replace([], [replace(incoming, id=new_id)], origin=incoming.id)
    return "added", [new_id]


def _is_stored(connection: sqlite3.Connection, conversation: Conversation) -> bool:
    row = connection.execute("SELECT digest FROM conversations WHERE id = ?", (conversation.id,)).fetchone()
    return row is not None and row[0] == transcripts.digest(conversation)


def _continued_thread(writer: transcripts.Writer, incoming: Conversation) -> Conversation | None:
    """A stored Takeout thread that overlaps this one, but begins elsewhere and so got another id.

    Threads that begin with the same record are branches of a fork, and stay apart.
    """
    if not copies.is_dated_log(incoming):
        return None
    marks = [regroup.mark(exchange) for exchange in regroup.records(incoming.turns)]
    seconds = {int(turn.timestamp) for turn in incoming.turns if turn.timestamp}
    for conversation_id in sorted({each for second in seconds for each in writer.threads_by_second.get(second, ())}):
        stored = transcripts.load(writer.connection, conversation_id)
        known = [regroup.mark(exchange) for exchange in regroup.records(stored.turns)]
        if copies.is_dated_log(stored) and (_runs_into(known, marks) or _runs_into(marks, known)):
            return stored
    return None


def _runs_into(earlier: list[str], later: list[str]) -> bool:
    start = earlier.index(later[0]) if later[0] in earlier else 0
    return start > 0 and all(one == other for one, other in zip(earlier[start:], later, strict=False))
