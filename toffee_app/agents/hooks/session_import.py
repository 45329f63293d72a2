"""Takes a session into the library and its project's memory. A hook starts it as a process of its own."""

import sys
import time
from pathlib import Path

from toffee_app.agents.hooks.failures import log_failure
from toffee_app.agents.project_memory import memory_for, repository_of
from toffee_app.agents.sessions import read_session
from toffee_app.library.store import Library
from toffee_app.memory import recall, store
from toffee_app.memory.commands import working_commands
from toffee_app.memory.intake import take_in
from toffee_app.memory.selection import lasting
from toffee_app.review.session import Review

_LOG_LAG_SECONDS = 1  # the agent may still be writing its last records
# In a coding session these are mostly tasks, long since done, that the next agent would take for orders.
_NEEDS_REVIEW = ("goal", "decision")


def import_session(log: Path, directory: Path) -> None:
    conversations = read_session(log, directory, lambda warning: None)
    if not conversations:
        return
    with Library() as library:
        library.add(conversations)
        if repository_of(directory) or recall.project_at(directory):
            for conversation in conversations:
                _remember(Review([conversation], library), directory)


def _remember(review: Review, directory: Path) -> None:
    (draft,) = review.drafts
    items = [item for item in lasting(review.items) if item.kind not in _NEEDS_REVIEW]
    items += working_commands(draft.conversation)
    if items:
        name = memory_for(directory)
        with store.changing() as stored:
            take_in(stored.find_or_start(name), items, [draft.source])


if __name__ == "__main__":
    time.sleep(_LOG_LAG_SECONDS)
    try:
        import_session(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        log_failure("import", error)
