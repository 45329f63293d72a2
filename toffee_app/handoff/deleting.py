"""Deleting conversations, and saying what memory still holds of them."""

import logging
from collections.abc import Sequence

from toffee_app.errors import ToffeeError
from toffee_app.handoff.saved import saved_path
from toffee_app.library.store import Library
from toffee_app.memory import store as memory


def delete_conversations(library: Library, conversation_ids: Sequence[str]) -> None:
    """Memory is meant to outlast conversations, so it stays, and the person is told."""
    library.delete(conversation_ids)
    for each in conversation_ids:
        saved_path(each).unlink(missing_ok=True)
    log = logging.getLogger("toffee")
    try:
        for project in memory.load().projects:
            for conversation_id in project.sources.keys() & conversation_ids:
                log.warning(
                    f"The memory {project.name!r} still holds items from {conversation_id}. "
                    "To erase them, use `toffee memory forget`."
                )
    except ToffeeError as error:
        log.warning(f"Memory was not checked for items from the deleted conversations. {error}")
