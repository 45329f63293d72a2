"""Takes a session into the library and its project's memory. A hook starts it as a process of its own."""

import sys
import time
from pathlib import Path

from toffee_app.agents.hooks.failures import log_failure
from toffee_app.agents.project_memory import memory_for, repository_of
from toffee_app.agents.sessions import read_session
from toffee_app.library.store import Library
from toffee_app.memory import feeding, recall
from toffee_app.review.session import Review

_LOG_LAG_SECONDS = 1  # the agent may still be writing its last records


def import_session(log: Path, directory: Path) -> None:
    conversations = read_session(log, directory, lambda warning: None)
    if not conversations:
        return
    with Library() as library:
        library.add(conversations)
        if repository_of(directory) or recall.project_at(directory):
            reviews = [Review([conversation], library) for conversation in conversations]
            feeding.feed_reviews(lambda: memory_for(directory), reviews)


if __name__ == "__main__":
    time.sleep(_LOG_LAG_SECONDS)
    try:
        import_session(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        log_failure("import", error)
