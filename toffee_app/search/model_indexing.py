"""Distilling the library through a language model. Show `plan()` and get the person's consent before `run()`."""

from collections.abc import Collection

from pipeline.distil.by_model import ModelDistiller
from pipeline.distil.reading import read_exchange
from pipeline.llm.client import Client
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.plan import Plan
from toffee_app.library.store import Library
from toffee_app.search import indexing


class ModelIndexing:
    """Covers the exchanges that are there now and that this model has not distilled yet."""

    def __init__(self, library: Library, endpoint: Endpoint, within: Collection[str] | None = None) -> None:
        self._database = library.database
        # No reply cache: results are saved in the library, and a copy would outlive its conversation.
        self.distiller = ModelDistiller(Client(endpoint))
        self._engine = endpoint.name
        self._wanted = indexing.waiting(self._database, self._engine, within)

    def plan(self) -> Plan:
        batches = indexing.batches(self._database, self._wanted, self.distiller.at_once)
        return self.distiller.plan([read_exchange(turns) for turns in batch.exchanges.values()] for batch in batches)

    def run(self, progress: indexing.Progress | None = None, cancelled: indexing.Cancelled | None = None) -> int:
        return indexing.index(
            self._database,
            self._wanted,
            progress,
            cancelled,
            engine=self._engine,
            distiller=self.distiller,
            size=self.distiller.at_once,
        )
