"""An agent's to-do list. The turn of each call that changes it holds the whole list, as it then stands."""

from collections.abc import Iterable

from parsers.values import Record, first, identifier, string, table

TODO_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate", "update_plan", "write_todos")
_STATES = {"completed": "done", "in_progress": "in progress", "pending": "to do"}


def checklist(entries: Iterable[Record]) -> str:
    """A line for each entry, such as "- [in progress] Convert the ledger"."""
    lines = []
    for entry in entries:
        state = string(entry.get("status")) or "pending"
        if text := " ".join(string(first(entry, "content", "step", "subject", "description")).split()):
            lines.append(f"- [{_STATES.get(state, state)}] {text}")
    return "\n".join(lines)


class Tasks:
    """Claude Code's later list, which is changed one entry at a time."""

    def __init__(self) -> None:
        self._entries: dict[str, Record] = {}

    def change(self, given: Record, result: Record) -> str:
        """Applies a TaskCreate or TaskUpdate that worked, and returns the list."""
        id = identifier(given.get("taskId") or table(result.get("task")).get("id") or len(self._entries) + 1)
        self._entries[id] = {"subject": f"task {id}"} | self._entries.get(id, {}) | given
        return checklist(entry for entry in self._entries.values() if entry.get("status") != "deleted")
