"""`toffee import`, `list`, `show` and `delete`."""

import sys

import click

from parsers.errors import ParseError
from toffee_app.cli.console import note, show
from toffee_app.cli.json_lines import json_option, show_conversation, show_json
from toffee_app.cli.progress import Progress
from toffee_app.errors import ToffeeError
from toffee_app.library.catalogue import Entry, listing, table
from toffee_app.library.importing import Importer
from toffee_app.library.location import EMPTY
from toffee_app.library.store import Library


@click.command("import")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=click.Path(allow_dash=True))
def import_command(sources: tuple[str, ...]) -> None:
    """Add exports to the library.

    A SOURCE is a file, a zip, a folder, or - for stdin. Importing a newer export adds what is new or continued and
    duplicates nothing. An import that was stopped carries on when you run it again.
    """
    from toffee_app.handoff.sources import as_export

    failed = False
    with Library() as library, Progress() as progress:
        importer = Importer(library.database, lambda report: progress.update(f"Read {report.read:,} conversations"))
        report = importer.report
        try:
            for source in sources:
                try:
                    importer.add(as_export(source))
                except (ParseError, OSError) as error:
                    if len(sources) == 1:
                        raise
                    failed = True
                    cause = error.strerror if isinstance(error, OSError) else str(error)
                    report.warnings.append(f"Error: {source}: {cause}")
        except KeyboardInterrupt:
            report.cancelled = True
        finally:
            progress.clear()
            for warning in report.warnings:
                note(warning)
            if report.ids or report.cancelled:
                note(report.summary())
    if report.cancelled:
        raise ToffeeError("Interrupted. Run the same command again to import the rest.")
    if failed:
        sys.exit(1)
    if not report.ids:
        note("There was no conversation with a typed message to import.")


@click.command("list")
@click.argument("words", nargs=-1)
@json_option
def list_command(words: tuple[str, ...], as_json: bool) -> None:
    """List the library, newest first. WORDS filter by title, platform and date."""
    if (library := Library.existing()) is None:
        note(EMPTY)
        return
    with library:
        catalogue = library.catalogue()
    if not (entries := catalogue.filter(" ".join(words))):
        note("No title, platform or date holds those words." if catalogue.entries else EMPTY)
    elif as_json:
        for entry in entries:
            show_json(entry)
    else:
        show("\n".join(table(entries)))


@click.command("show")
@click.argument("name", metavar="ID_OR_TITLE")
@click.option("--json", "as_json", is_flag=True, help="Print the conversation as `toffee read --json` does.")
def show_command(name: str, as_json: bool) -> None:
    """Print one conversation, with the turn numbers that `toffee pack --turns` takes."""
    with Library.required() as library:
        conversation = library.get(library.find(name).id)
    if as_json:
        show_conversation(conversation)
        return
    entry = Entry.of(conversation)
    show(f"# {entry.title}\n\n{', '.join(filter(None, (entry.platform, entry.date, entry.id)))}")
    for turn in conversation.turns:
        details = [*([f"{turn.tool.name} {turn.tool.command}".strip()] if turn.tool else []), *turn.files]
        show(f"\n## [{turn.index}] {turn.role}{': ' if details else ''}{', '.join(details)}\n\n{turn.content}")


@click.command("delete")
@click.argument("names", nargs=-1, required=True, metavar="ID_OR_TITLE...")
@click.option("--yes", "-y", is_flag=True, help="Do not ask, and accept part of an id or title.")
def delete_command(names: tuple[str, ...], yes: bool) -> None:
    """Remove conversations for good, with their index entries, review edits and past bundles."""
    from toffee_app.handoff.deleting import delete_conversations

    with Library.required() as library:
        found = {name: library.find(name) for name in names}
        entries = list(dict.fromkeys(found.values()))
        guessed = any(name not in (entry.id, entry.title) for name, entry in found.items())
        if guessed and not yes:
            if not sys.stdin.isatty():
                raise ToffeeError(f"Nothing was deleted. Give whole ids or titles, or add --yes:\n{listing(entries)}")
            note(listing(entries))
            click.confirm("Delete for good?", abort=True, err=True)
        delete_conversations(library, [entry.id for entry in entries])
    note(f"Deleted:\n{listing(entries)}")
