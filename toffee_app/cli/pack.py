"""`toffee pack`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bundles.model import Target
from toffee_app.cli.console import note
from toffee_app.cli.handover import (
    budget_option,
    check_summary_options,
    conversation_option,
    copy_option,
    deliver,
    parse_turns,
    passphrase_option,
    paste_summary_option,
    read_passphrase,
    read_summary,
    summary_option,
    target_option,
)
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.progress import Progress
from toffee_app.errors import ToffeeError

if TYPE_CHECKING:
    from parsers.model import Conversation
    from toffee_app.handoff.outgoing import Handoff
    from toffee_app.handoff.sources import Readable
    from toffee_app.library.store import Library


_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("pack")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=click.Path(allow_dash=True, readable=False))
@conversation_option
@budget_option
@target_option
@click.option("--focus", default="", metavar="TEXT", help="Favour what bears on this.")
@click.option("--next", "next_step", default="", metavar="TEXT", help="What you want to do next; it steers the cuts.")
@summary_option
@paste_summary_option
@click.option("--turns", metavar="A:B", callback=parse_turns, help="Only turns A up to but not including B, from 0.")
@click.option("--paste", is_flag=True, help="Read the chat from the clipboard.")
@click.option("--sample", is_flag=True, help="Use the sample export that comes with Toffee.")
@click.option("--last", is_flag=True, help="Use the latest coding-agent session of this folder.")
@click.option("--downloaded", is_flag=True, help="Use the chat that the bookmarklet saved last.")
@click.option("--about", default="", metavar="TEXT", help="Use the library's conversations about this.")
@click.option("--profile", is_flag=True, help="Add your personal profile.")
@copy_option
@click.option("--output", "-o", type=_FILE, help="Also write the signed bundle.")
@click.option(
    "--into", metavar="FILE", type=_FILE, help="Keep the text in one marked block of FILE, such as AGENTS.md."
)
@click.option("--transcript", metavar="FILE", type=_FILE, help="Also write the redacted conversation, to attach.")
@passphrase_option
@click.option("--no-redact", is_flag=True, help="Leave keys and passwords in.")
@llm_options
def pack_command(
    sources: tuple[str, ...],
    names: tuple[str, ...],
    budget: str | None,
    target: Target | None,
    focus: str,
    next_step: str,
    summary: str | None,
    paste_summary: bool,
    turns: slice | None,
    paste: bool,
    sample: bool,
    last: bool,
    downloaded: bool,
    about: str,
    profile: bool,
    copy: bool,
    output: Path | None,
    into: Path | None,
    transcript: Path | None,
    passphrase: bool,
    no_redact: bool,
    llm: LlmChoice | None,
) -> None:
    """Print the text to paste into the next chat.

    A SOURCE is an export (file, zip or folder), a saved chat, - for stdin, or an id or title in the library.
    Several are merged into one bundle. Edits made in the terminal app's review apply here too.
    """
    if not (sources or names or paste or sample or last or downloaded or about):
        raise click.UsageError("Give a SOURCE, or --paste for a copied chat, or --sample to try Toffee out.")
    if passphrase and not output:
        raise click.UsageError("--passphrase seals the bundle file, so it needs -o FILE.")
    check_summary_options(llm, summary, paste_summary, sources, paste)
    if into and copy:
        raise click.UsageError("--into writes a file, so there is nothing to --copy; use one of them.")
    outputs = [path for path in (output, into, transcript) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise click.UsageError("-o, --into and --transcript each need a file of their own.")
    secret = read_passphrase(passphrase, confirm=True)

    from toffee_app.handoff import packing
    from toffee_app.handoff.sources import select
    from toffee_app.handoff.turn_ranges import turn_range
    from toffee_app.system.overwriting import refuse_overwriting

    latest = _latest_session() if last else []
    given = [*sources, *_unnamed_sources(paste, sample, downloaded, whole_sample=bool(names)), *latest]
    try:
        for path in outputs:
            refuse_overwriting(path, [*given, summary], adds=path is into)
    except ToffeeError as error:
        raise click.UsageError(str(error)) from None
    summary_text = read_summary(summary, paste_summary)
    model = llm.model() if llm else None
    found = _conversations_about(about) if about else []
    with packing.opened_library() as library:
        for conversation in (*latest, *found):
            _announce(conversation, library)
        conversations = select(given, names, library) if given or names else []
        conversations = select([*conversations, *found]) if found else conversations
        if llm and model:
            llm.confirm(model.plan(conversations, turn_range(conversations, turns)))
        packed = packing.Packing(
            conversations,
            library,
            budget=budget,
            target=target or ("agents" if into else None),
            emphasis=focus or about,
            next_step=next_step,
            transcript=transcript.name if transcript else "",
            profile=profile,
            turns=turns,
            redact=not no_redact,
            model=model,
            summary=summary_text,
        )
        packed.note_files(given, always=bool(output))
        handoff = packed.handoff()
        if transcript:
            packed.save_transcript(transcript)
        if output:
            handoff.save(output, secret, library)
        elif copy:
            handoff.remember(library)
    _hand_over(handoff, into, copy)
    if output and not secret and handoff.unprinted:
        note(f"{handoff.unprinted} --passphrase seals it.")
    if model:
        note(model.summary())


def _hand_over(handoff: Handoff, into: Path | None, copy: bool) -> None:
    if into:
        from toffee_app.handoff.context_file import update_block

        note(f"Updated {into}." if update_block(into, handoff.text) else f"{into} is up to date.")
    else:
        deliver(handoff.text, handoff.bundle.target, copy)
    for remark in (*handoff.notes, handoff.figures.describe()):
        note(remark)


def _unnamed_sources(paste: bool, sample: bool, downloaded: bool, whole_sample: bool) -> Iterator[Readable]:
    from toffee_app.handoff.sources import pasted, read, sample_export

    if paste:
        from toffee_app.handoff import clipboard

        yield pasted(clipboard.paste())
    if sample:
        yield sample_export() if whole_sample else next(read(sample_export()))
    if downloaded:
        from toffee_app.handoff.bookmarklet import latest_capture

        note(f"Packing {(capture := latest_capture())}.")
        yield capture


def _latest_session() -> list[Conversation]:
    from toffee_app.agents.sessions import latest_session

    return [latest_session()]


def _conversations_about(subject: str) -> list[Conversation]:
    from toffee_app.search.about import conversations_about

    with Progress() as shown:
        return conversations_about(subject, progress=lambda done, total: shown.update(f"Indexed {done:,} of {total:,}"))


def _announce(conversation: Conversation, library: Library | None) -> None:
    """The person did not name it, so they are told what was chosen."""
    from bundles.text import one_line
    from toffee_app.review.reading import outgoing

    note(f"Packing {one_line(outgoing(conversation, library).title)!r} ({conversation.platform}).")
