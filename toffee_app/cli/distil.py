"""`toffee distil`."""

import click

from toffee_app.cli.console import note
from toffee_app.cli.hits import show_hits
from toffee_app.cli.json_lines import json_option
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.progress import distilling
from toffee_app.library.store import Library


@click.command("distil")
@click.argument("names", nargs=-1, metavar="[ID_OR_TITLE]...")
@llm_options
@json_option
def distil_command(names: tuple[str, ...], llm: LlmChoice | None, as_json: bool) -> None:
    """Reduce each exchange to its core, one detail, its rooms and its files.

    Covers the whole library, and makes it ready for every kind of search. Name conversations to print theirs, and to
    send only those to a model. Stopping keeps what is done.
    """
    from toffee_app.search.searcher import Searcher

    with Library.required() as library:
        ids = [library.find(name).id for name in names]
        searcher = Searcher(library)
        done = distilling(searcher.index) if llm is None else _distil_by_model(library, llm, ids)
        note(f"Exchanges distilled: {done:,}." if done else "Nothing was waiting to be distilled.")
        for entry in ids or ([entry.id for entry in library.entries()] if as_json else []):
            show_hits(searcher.distilled(entry), searcher, as_json, snippets=False)


def _distil_by_model(library: Library, llm: LlmChoice, ids: list[str]) -> int:
    from toffee_app.search.model_indexing import ModelIndexing

    job = ModelIndexing(library, llm.model().client.endpoint, set(ids) or None)
    if not (plan := job.plan()).calls:
        return 0
    llm.confirm(plan)
    done = distilling(job.run)
    if job.distiller.left_out:
        note(f"Exchanges that the model left out, and that were distilled locally: {job.distiller.left_out:,}.")
    return done
