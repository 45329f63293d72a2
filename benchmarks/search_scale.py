"""Query time at 100,000 exchanges, and how long an import or a read waits while indexing runs.

    python benchmarks/search_scale.py DATA_FOLDER [FOLDER]

The library is the chats of corpus/ many times over. They are distilled once and the results copied, which saves
minutes and changes nothing that a query does. With FOLDER, the library is kept there and used again.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from search_chats import corpus

from toffee_app.library.store import Library
from toffee_app.search.filters import Filters
from toffee_app.search.searcher import Searcher

EXCHANGES = 100_000
COPIES = (
    "INSERT INTO distilled SELECT copy, engine, json, digest FROM twins JOIN distilled ON exchange = original",
    "INSERT INTO vectors SELECT NULL, copy, size, vector FROM twins JOIN vectors ON exchange = original",
    "INSERT INTO sketches SELECT copy, sketch FROM twins JOIN sketches ON exchange = original",
    "INSERT INTO rooms SELECT copy, room FROM twins JOIN rooms ON exchange = original",
    "INSERT INTO files SELECT copy, file FROM twins JOIN files ON exchange = original",
    """INSERT INTO views SELECT c.id, edition, has_items, json FROM conversations c
    JOIN views ON conversation = substr(c.id, 4)""",
    """INSERT INTO items SELECT e.conversation, kind, copy,
    json_set(CAST(json AS TEXT), '$.exchange', copy, '$.changed_in', 0)
    FROM twins JOIN items ON exchange = original JOIN exchanges e ON e.id = copy""",
)


def timed(work, *arguments):
    """Wall and CPU milliseconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def report(label, times):
    wall, cpu = np.percentile(times, [50, 95], axis=0).T
    print(f"{label}: median {wall[0]:.0f} ms ({cpu[0]:.0f} CPU), 95th percentile {wall[1]:.0f} ms ({cpu[1]:.0f} CPU)")


def build(library, chats):
    library.add(chats)
    searcher = Searcher(library)
    originals = searcher.pending()
    wall, cpu = timed(searcher.index)
    print(f"indexing {originals:,} exchanges: {wall / originals:.1f} ms each ({cpu / originals:.1f} CPU)", flush=True)
    library.add(replace(chat, id=f"{n:03}{chat.id}") for n in range(EXCHANGES // originals) for chat in chats)
    with library.database.write() as connection:
        connection.execute(
            """CREATE TEMP TABLE twins AS SELECT a.id AS original, b.id AS copy FROM exchanges b
            JOIN exchanges a ON a.conversation = substr(b.conversation, 4) AND a.first_turn = b.first_turn"""
        )
        for statement in COPIES:
            connection.execute(statement)


def measure_waits(folder, chats):
    with Library(folder / "busy.db") as library, ThreadPoolExecutor() as pool:
        library.add(chats[:150])
        indexing = pool.submit(Searcher(library).index)
        imports, reads = [], []
        for chat in chats[150:]:
            if indexing.done():
                break
            imports.append(timed(library.add, [chat])[0])
            reads.append(timed(library.get, chat.id)[0])
            time.sleep(0.1)
        print(f"while indexing: slowest of {len(imports)} imports {max(imports):.0f} ms, of reads {max(reads):.0f} ms")


def main():
    shared = Path(sys.argv[1])
    chats = corpus(shared)
    golds = [json.loads(path.read_bytes()) for path in sorted((shared / "eval" / "gold").glob("*.json"))]
    long_queries = [item["text"] for gold in golds for item in gold["items"][:3]]
    short_queries = [chat.title for chat in chats[::10] if chat.title]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(sys.argv[2] if len(sys.argv) > 2 else temporary)
        with Library(folder / "library.db") as library:
            if not library.entries():
                build(library, chats)
            searcher = Searcher(library)
            with library.database.read() as connection:
                (count,) = connection.execute("SELECT count(*) FROM vectors").fetchone()
            print(f"{count:,} exchanges, {library.database.path.stat().st_size / 1e6:.0f} MB")
            report("first query", [timed(searcher.search, "warm up")])
            report("titles as queries", [timed(searcher.search, query) for query in short_queries])
            report("sentences as queries", [timed(searcher.search, query) for query in long_queries])
            narrow = Filters(platform="messages", room="programming")
            report("titles, by platform and room", [timed(searcher.search, query, narrow) for query in short_queries])
            report("decisions", [timed(searcher.search, f"what did I decide about {q}") for q in short_queries])
        measure_waits(Path(temporary), chats)


if __name__ == "__main__":
    main()
