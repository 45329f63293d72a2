"""What `toffee pack --about` packs."""

from parsers.model import Conversation
from toffee_app.errors import ToffeeError
from toffee_app.library.store import Library
from toffee_app.search.indexing import Progress
from toffee_app.search.searcher import Searcher


def conversations_about(text: str, limit: int = 8, progress: Progress | None = None) -> list[Conversation]:
    """The library's conversations that are about `text`, the closest first. Pending indexing is finished first."""
    with Library.required() as library:
        searcher = Searcher(library)
        searcher.index(progress, items=False)
        if not (entries := searcher.about(text, limit)):
            raise ToffeeError(f"No conversation in the library is about {text!r}. Try `toffee search` or fewer words.")
        return [library.get(entry.id) for entry in entries]
