"""Distilling the library through a language model. Show `plan()` and get the person's consent before `run()`."""

from collections.abc import Collection, Iterator

from pipeline.distil.by_model import ModelDistiller
from pipeline.distil.reading import read_exchange
from pipeline.llm.client import Client
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.plan import Plan
from toffee_app.library.store import Library
from toffee_app.search import indexing
from toffee_app.search.indexing import Exchange, Reread


class ModelIndexing:
    """Covers the exchanges that are there now and that this model has not distilled yet."""

    def __init__(self, library: Library, endpoint: Endpoint, within: Collection[str] | None = None) -> None:
        self._library = library
        # No reply cache: results are saved in the library, and a copy would outlive its conversation.
        self.distiller = ModelDistiller(Client(endpoint))
        self._engine = endpoint.name
        with library.database.read() as connection:
            rows = connection.execute(
                """SELECT id, conversation FROM exchanges WHERE NOT EXISTS (
                    SELECT 1 FROM distilled WHERE exchange = exchanges.id AND engine = ?
                ) ORDER BY time DESC, id DESC""",
                (self._engine,),
            )
            self._wanted = {id: conversation for id, conversation in rows if within is None or conversation in within}

    def plan(self) -> Plan:
        return self.distiller.plan([read_exchange(read.turns(each)) for each in part] for read, part in self._calls())

    def run(self, progress: indexing.Progress | None = None, cancelled: indexing.Cancelled | None = None) -> int:
        steps = (indexing.distilling(read, part, self.distiller, self._engine) for read, part in self._calls())
        return indexing.run(self._library, steps, len(self._wanted), progress, cancelled)

    def _calls(self) -> Iterator[tuple[Reread, list[Exchange]]]:
        for conversation_id in dict.fromkeys(self._wanted.values()):
            if read := indexing.reread(self._library, conversation_id):
                wanted = [each for each in read.exchanges if each.id in self._wanted]
                for start in range(0, len(wanted), self.distiller.at_once):
                    yield read, wanted[start : start + self.distiller.at_once]
