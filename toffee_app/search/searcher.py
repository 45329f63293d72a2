"""Search as the faces see it."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

import msgspec
import numpy as np

from bundles.model import Item, Kind
from parsers.model import Conversation
from pipeline.distil.keywords import keywords
from pipeline.distil.model import Distilled
from pipeline.distil.vectors import embed
from toffee_app.library.catalogue import Entry
from toffee_app.library.store import Library
from toffee_app.search import indexing
from toffee_app.search.filters import Filters, allowed_by
from toffee_app.search.hits import Hit, hit_of
from toffee_app.search.query import Query, parse_query
from toffee_app.search.ranking import Mode, Ranked, Ranking
from toffee_app.search.snapshot import Snapshot, revision

_ANY = Filters()
_KIND_CANDIDATES = 100  # exchanges
_KIND_CONVERSATIONS = 5  # each is run through the pipeline; more are read only while too little has been found
_MOST_KIND_CONVERSATIONS = 12  # or one for each hit that is wanted
_KIND_SHARE = 0.4  # of the best score; an item in a weaker exchange is about something else
_ABOUT_CANDIDATES = 300
_ABOUT_COVERAGE = 0.7
_ABOUT_SHARE = 0.7  # of the best conversation's score


class Room(NamedTuple):
    name: str
    exchanges: int
    conversations: int


class _Place(NamedTuple):
    exchange: int
    conversation: str
    first_turn: int
    last_turn: int
    time: float | None
    score: float
    items: Sequence[Item] = ()


class Searcher:
    """Keep one for as long as the library is open: its first query loads the vectors. Any thread may use it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._conversation = lru_cache(maxsize=64)(library.get)
        self._items = lru_cache(maxsize=256)(self._extract)

    def pending(self) -> int:
        """How many exchanges await `index`. Until then they are found by keyword alone, and are in no room."""
        with self._library.database.read() as connection:
            row = connection.execute("SELECT (SELECT count(*) FROM exchanges) - (SELECT count(*) FROM distilled)")
            return int(row.fetchone()[0])

    def index(self, progress: indexing.Progress | None = None, cancelled: indexing.Cancelled | None = None) -> int:
        """Distils what is pending, newest first. Searching, importing and reviewing can go on in other threads."""
        database = self._library.database
        return indexing.index(database, indexing.waiting(database), progress, cancelled) if self.pending() else 0

    def search(self, text: str, filters: Filters = _ANY, limit: int = 10, mode: Mode = "fused") -> list[Hit]:
        """Best first. With no text, the newest exchanges that pass the filters."""
        query = parse_query(text)
        if text.strip() and not (query.words or query.kind):
            return []
        kind = filters.kind or query.kind
        with self._lock, self._library.database.read() as connection:
            places = self._find(connection, query, filters, mode, max(4 * limit, _KIND_CANDIDATES) if kind else limit)
            if kind:
                candidates = list(places)
                found = self._of_kind(candidates, kind, query, limit)
                # A kind that was only read from the query's wording puts its hits first, and hides no others.
                taken = {place.exchange for place in found}
                others = [] if filters.kind or not query.words else [p for p in candidates if p.exchange not in taken]
                places = iter(found + others)
            return [self._hit(connection, place, query) for place in islice(places, limit)]

    def about(self, text: str, limit: int = 8, filters: Filters = _ANY) -> list[Entry]:
        """The conversations that are about `text`, the closest first. A passing mention is not enough."""
        if not (query := parse_query(text)).words:
            return []
        with self._lock, self._library.database.read() as connection:
            snapshot = self._current(connection)
            ranking = Ranking(connection, snapshot, query)
            ranked = ranking.best(allowed_by(filters, connection, snapshot), "fused", _ABOUT_CANDIDATES)
            scores = defaultdict(list)
            for place in _places(connection, snapshot, (each for each in ranked if each.coverage >= _ABOUT_COVERAGE)):
                scores[place.conversation].append(place.score)
            entries = {entry.id: entry for entry in self._library.entries() if entry.id in scores}
        worth = {id: _aboutness(entries[id], scores[id], query) for id in scores}
        best = sorted(worth, key=worth.__getitem__, reverse=True)[:limit]
        return [entries[id] for id in best if worth[id] >= _ABOUT_SHARE * worth[best[0]]]

    def rooms(self) -> list[Room]:
        """Those that most conversations enter come first."""
        with self._library.database.read() as connection:
            rows = connection.execute(
                """SELECT room, count(*), count(DISTINCT conversation) FROM rooms JOIN exchanges ON id = exchange
                GROUP BY room ORDER BY 3 DESC, 2 DESC, room"""
            )
            return [Room(*row) for row in rows]

    def platforms(self) -> list[str]:
        with self._library.database.read() as connection:
            return [row[0] for row in connection.execute("SELECT DISTINCT platform FROM conversations ORDER BY 1")]

    def distilled(self, conversation_id: str) -> list[Hit]:
        """Every exchange of one conversation, in order."""
        with self._lock, self._library.database.read() as connection:
            self._forget_if_changed(connection)
            rows = connection.execute(
                "SELECT id, conversation, first_turn, last_turn, time, 0 FROM exchanges WHERE conversation = ?"
                " ORDER BY first_turn",
                (conversation_id,),
            ).fetchall()
            return [self._hit(connection, _Place(*row), parse_query("")) for row in rows]

    def _current(self, connection: sqlite3.Connection) -> Snapshot:
        self._forget_if_changed(connection)
        if self._snapshot is None:
            self._snapshot = Snapshot(connection)
        self._snapshot.load_new_vectors(connection)
        return self._snapshot

    def _forget_if_changed(self, connection: sqlite3.Connection) -> None:
        if self._snapshot is None or self._snapshot.revision != revision(connection):
            self._snapshot = None
            self._conversation.cache_clear()
            self._items.cache_clear()

    def _find(
        self, connection: sqlite3.Connection, query: Query, filters: Filters, mode: Mode, wanted: int
    ) -> Iterator[_Place]:
        snapshot = self._current(connection)
        allowed = allowed_by(filters, connection, snapshot)
        if query.words:
            return _places(connection, snapshot, Ranking(connection, snapshot, query).best(allowed, mode, wanted))
        rows = np.flatnonzero(allowed)
        newest = rows[np.lexsort((snapshot.ids[rows], snapshot.times[rows]))[::-1][:wanted]]
        return _places(connection, snapshot, (Ranked(row, 0.0, 0.0) for row in newest))

    def _of_kind(self, places: list[_Place], kind: Kind, query: Query, limit: int) -> list[_Place]:
        """The exchanges that gave an item of this kind; higher if the item itself matches, and still stands."""
        subject = embed(" ".join(query.words))
        found: list[_Place] = []
        read: set[str] = set()
        for place in takewhile(lambda each: each.score >= _KIND_SHARE * places[0].score, places):
            if len(read) < (_KIND_CONVERSATIONS if len(found) >= limit else max(limit, _MOST_KIND_CONVERSATIONS)):
                read.add(place.conversation)
            if place.conversation not in read:
                continue
            items = [
                item
                for item in self._items(place.conversation)
                if item.kind == kind and place.first_turn <= max(item.turns, default=-1) <= place.last_turn
            ]
            if items:
                fits = [
                    float(embed(f"{item.label} {item.text[:1000]}") @ subject) * (1 if item.status == "active" else 0.5)
                    for item in items
                ]
                items = [item for _, item in sorted(zip(fits, items, strict=True), key=lambda each: -each[0])]
                found.append(place._replace(score=place.score + max(fits), items=items))
        return sorted(found, key=lambda place: -place.score)

    def _extract(self, conversation_id: str) -> list[Item]:
        from toffee_app.review.session import Review

        return Review.open(self._library, [conversation_id]).items

    def _hit(self, connection: sqlite3.Connection, place: _Place, query: Query) -> Hit:
        conversation: Conversation = self._conversation(place.conversation)
        row = connection.execute("SELECT json FROM distilled WHERE exchange = ?", (place.exchange,)).fetchone()
        distilled = msgspec.json.decode(row[0], type=Distilled) if row else None
        turns = conversation.turns[place.first_turn : place.last_turn + 1]
        return hit_of(conversation, turns, distilled, query.words, place.time, place.score, place.items)


def _places(connection: sqlite3.Connection, snapshot: Snapshot, ranked: Iterable[Ranked]) -> Iterator[_Place]:
    for each in ranked:
        row = connection.execute(
            "SELECT id, conversation, first_turn, last_turn, time, ? FROM exchanges WHERE id = ?",
            (each.score, int(snapshot.ids[each.row])),
        )
        yield _Place(*row.fetchone())


def _aboutness(entry: Entry, scores: list[float], query: Query) -> float:
    """The best exchange, and more if the subject comes back or is in the title."""
    titled = len(set(query.words) & set(keywords(entry.title))) / len(query.words)
    return scores[0] + 0.1 * sum(scores[1:4]) + 0.5 * titled
