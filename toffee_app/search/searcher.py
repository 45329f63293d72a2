"""Search as the faces see it."""

import sqlite3
import threading
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from bundles.model import Kind
from parsers.model import Conversation
from pipeline.distil.model import Distilled
from pipeline.distil.rooms import ELSEWHERE
from toffee_app.library.catalogue import Entry
from toffee_app.library.store import Library
from toffee_app.search import indexing
from toffee_app.search.aboutness import closest
from toffee_app.search.filters import Filters, allowed_by, having_kind
from toffee_app.search.hits import Hit, hit_of
from toffee_app.search.kinds import best_of_kind
from toffee_app.search.places import Place, places_of
from toffee_app.search.query import Query, parse_query
from toffee_app.search.ranking import Mode, Ranked, Ranking
from toffee_app.search.snapshot import Mask, Snapshot, revision
from toffee_app.search.views import Stamp, digest_of, edition, stamp, view_of

_ANY = Filters()
_KIND_CANDIDATES = 30  # exchanges
_KIND_SHARE = 0.4  # of the best score; an item in a weaker exchange is about something else
_SHORT_ID_CHARS = 8
_ROOM_SHARE = 0.02  # of the library's conversations, which a room needs to be listed


class Room(NamedTuple):
    name: str
    exchanges: int
    conversations: int


class Searcher:
    """Keep one for as long as the library is open: its first query loads the vectors. Any thread may use it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._shown = lru_cache(maxsize=64)(self._read)

    @staticmethod
    def asks_for_items(text: str, filters: Filters = _ANY) -> bool:
        """Whether the query is for decisions or another kind of item. Any other can do without their indexing."""
        return bool(filters.kind or parse_query(text).kind)

    def pending(self, items: bool = True) -> int:
        """How many exchanges await `index`. Until then they are found by keyword alone, and are in no room."""
        return indexing.pending(self._library, items)

    def index(
        self, progress: indexing.Progress | None = None, cancelled: indexing.Cancelled | None = None, items: bool = True
    ) -> int:
        """Does what is pending, newest first. Searching, importing and reviewing can go on in other threads."""
        return indexing.index(self._library, progress, cancelled, items)

    def search(self, text: str, filters: Filters = _ANY, limit: int = 10, mode: Mode = "fused") -> list[Hit]:
        """Best first. With no text, the newest exchanges that pass the filters."""
        query = parse_query(text)
        if text.strip() and not (query.words or query.kind):
            return []
        with self._lock, self._library.database.read() as connection:
            snapshot = self._current(connection)
            finder = _Finder(connection, snapshot, query, mode)
            allowed = allowed_by(filters, connection, snapshot)
            places = finder.best(allowed, limit)
            if kind := filters.kind or query.kind:
                found = finder.of_kind(kind, allowed, limit, _KIND_SHARE * places[0].score if places else 0)
                # A kind that was only read from the query's wording favours its hits, and hides no others.
                taken = {place.exchange for place in found}
                others = [] if filters.kind or not query.words else [p for p in places if p.exchange not in taken]
                places = sorted(found + others, key=lambda place: -place.score)
            return [self._hit(connection, place, query) for place in places[:limit]]

    def about(self, text: str, limit: int = 8, filters: Filters = _ANY) -> list[Entry]:
        """The conversations that are about `text`, the closest first. A passing mention is not enough."""
        if not (query := parse_query(text)).words:
            return []
        with self._lock, self._library.database.read() as connection:
            snapshot = self._current(connection)
            ids = closest(connection, snapshot, query, allowed_by(filters, connection, snapshot))[:limit]
            entries = {entry.id: entry for entry in self._library.entries()}
        return [entries[id] for id in ids]

    def rooms(self, everything: bool = False) -> list[Room]:
        """The topics that hold several conversations, the fullest first; all of them where none does."""
        with self._library.database.read() as connection:
            rows = connection.execute(
                """SELECT room, count(*), count(DISTINCT conversation) FROM rooms JOIN exchanges ON id = exchange
                JOIN views USING (conversation) WHERE edition = ? GROUP BY room ORDER BY 3 DESC, 2 DESC, room""",
                (edition(),),
            )
            rooms = [Room(*row) for row in rows]
            (conversations,) = connection.execute("SELECT count(*) FROM conversations").fetchone()
        least = max(2, _ROOM_SHARE * conversations)
        shared = [room for room in rooms if room.conversations >= least and room.name != ELSEWHERE]
        return rooms if everything or not shared else shared

    def short_id(self, conversation_id: str) -> str:
        """The start of the id that is enough to name the conversation, or all of it if that is hardly longer."""
        with self._library.database.read() as connection:
            neighbours = connection.execute(
                """SELECT (SELECT max(id) FROM conversations WHERE id < ?1),
                (SELECT min(id) FROM conversations WHERE id > ?1)""",
                (conversation_id,),
            ).fetchone()
        length = _SHORT_ID_CHARS
        while length < len(conversation_id) and any(
            (id or "").startswith(conversation_id[:length]) for id in neighbours
        ):
            length += 1
        return conversation_id if len(conversation_id) <= length + _SHORT_ID_CHARS else conversation_id[:length]

    def platforms(self) -> list[str]:
        with self._library.database.read() as connection:
            return [row[0] for row in connection.execute("SELECT DISTINCT platform FROM conversations ORDER BY 1")]

    def distilled(self, conversation_id: str) -> list[Hit]:
        """Every exchange of one conversation, in order."""
        with self._lock, self._library.database.read() as connection:
            rows = connection.execute(
                "SELECT id, conversation, first_turn, last_turn, time, 0 FROM exchanges WHERE conversation = ?"
                " ORDER BY first_turn",
                (conversation_id,),
            ).fetchall()
            return [self._hit(connection, Place(*row), parse_query("")) for row in rows]

    def _current(self, connection: sqlite3.Connection) -> Snapshot:
        if self._snapshot is None or self._snapshot.revision != revision(connection):
            self._snapshot = Snapshot(connection)
        self._snapshot.load_new_vectors(connection)
        return self._snapshot

    def _read(self, conversation_id: str, _stamp: Stamp) -> Conversation:
        return view_of(self._library, conversation_id).shown

    def _hit(self, connection: sqlite3.Connection, place: Place, query: Query) -> Hit:
        conversation = self._shown(place.conversation, stamp(connection, place.conversation))
        turns = conversation.turns[place.first_turn : place.last_turn + 1]
        # What was distilled from other text may hold words that have since been hidden.
        row = connection.execute(
            "SELECT json FROM distilled WHERE exchange = ? AND digest = ?", (place.exchange, digest_of(turns))
        ).fetchone()
        distilled = msgspec.json.decode(row[0], type=Distilled) if row else None
        return hit_of(conversation, turns, distilled, query.words, place.time, place.score, place.items)


class _Finder:
    """One query."""

    def __init__(self, connection: sqlite3.Connection, snapshot: Snapshot, query: Query, mode: Mode) -> None:
        self._connection, self._snapshot, self._query, self._mode = connection, snapshot, query, mode
        self._ranking = Ranking(connection, snapshot, query) if query.words else None

    def best(self, allowed: Mask, wanted: int) -> list[Place]:
        snapshot = self._snapshot
        if self._ranking:
            ranked = self._ranking.best(allowed, self._mode, wanted)[:wanted]
        else:
            rows = np.flatnonzero(allowed)
            newest = rows[np.lexsort((snapshot.ids[rows], snapshot.times[rows]))[::-1][:wanted]]
            ranked = [Ranked(row, 0.0, 0.0) for row in newest]
        return list(places_of(self._connection, snapshot, ranked))

    def of_kind(self, kind: Kind, allowed: Mask, wanted: int, least_score: float) -> list[Place]:
        having = allowed & having_kind(kind, self._connection, self._snapshot)
        places = [place for place in self.best(having, max(wanted, _KIND_CANDIDATES)) if place.score >= least_score]
        return best_of_kind(self._connection, self._snapshot, allowed, places, kind, self._query)
