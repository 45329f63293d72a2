"""`toffee pack`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bundles.model import Target
from toffee_app.cli.console import note
from toffee_app.cli.handover import (
    budget_option,
    conversation_option,
    copy_option,
    deliver,
    passphrase_option,
    read_passphrase,
    target_option,
)
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.progress import Progress

if TYPE_CHECKING:
    from parsers.model import Conversation
    from toffee_app.handoff.sources import Source


def _parse_turns(context: click.Context, parameter: click.Parameter, value: str | None) -> slice | None:
    if value is None:
        return None
    if not (ends := re.fullmatch(r"(-?\d{1,9})?:(-?\d{1,9})?", value.replace(" ", ""))):
        raise click.BadParameter("give A:B, such as 10:30, 10: or -6: (the last six).")
    return slice(*(int(end) if end else None for end in ends.groups()))


@click.command("pack")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=click.Path(allow_dash=True, readable=False))
@conversation_option
@budget_option
@target_option
@click.option("--focus", default="", metavar="TEXT", help="Favour what bears on this.")
@click.option("--turns", metavar="A:B", callback=_parse_turns, help="Only turns A up to but not including B, from 0.")
@click.option("--paste", is_flag=True, help="Read the chat from the clipboard.")
@click.option("--sample", is_flag=True, help="Use the sample export that comes with Toffee.")
@click.option("--last", is_flag=True, help="Use the latest coding-agent session of this folder.")
@click.option("--about", default="", metavar="TEXT", help="Use the library's conversations about this.")
@click.option("--profile", is_flag=True, help="Add your personal profile.")
@copy_option
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Also write the signed bundle.")
@passphrase_option
@click.option("--no-redact", is_flag=True, help="Leave keys and passwords in.")
@llm_options
def pack_command(
    sources: tuple[str, ...],
    names: tuple[str, ...],
    budget: str | None,
    target: Target | None,
    focus: str,
    turns: slice | None,
    paste: bool,
    sample: bool,
    last: bool,
    about: str,
    profile: bool,
    copy: bool,
    output: Path | None,
    passphrase: bool,
    no_redact: bool,
    llm: LlmChoice | None,
) -> None:
    """Print the text to paste into the next chat.

    A SOURCE is an export (file, zip or folder), a saved chat, - for stdin, or an id or title in the library.
    Several are merged into one bundle. Edits made in the terminal app's review apply here too.
    """
    if not (sources or names or paste or sample or last or about):
        raise click.UsageError("Give a SOURCE, or --paste for a copied chat, or --sample to try Toffee out.")
    if passphrase and not output:
        raise click.UsageError("--passphrase seals the bundle file, so it needs -o FILE.")
    if output and output.is_file() and any(Path(each).resolve() == output.resolve() for each in sources):
        raise click.UsageError(f"-o would overwrite the source {output}. Give the bundle another name.")
    secret = read_passphrase(passphrase, confirm=True)

    from toffee_app.handoff import packing
    from toffee_app.handoff.rendering import render
    from toffee_app.handoff.sources import select

    model = llm.model() if llm else None
    given = [*sources, *_unnamed_sources(paste, sample, last, whole_sample=bool(names))]
    conversations = select(given, names) if given or names else []
    if about:
        conversations = select([*conversations, *_conversations_about(about)])
    if llm and model:
        llm.confirm(model.plan(conversations, packing.turn_range(conversations, turns)))
    bundle = packing.pack(
        *conversations,
        budget=budget,
        target=target,
        focus=focus or about,
        turns=turns,
        redact=not no_redact,
        model=model,
        profile=profile,
    )
    if output:
        from toffee_app.keys.bundle_files import save

        save(bundle, output, secret)
    if output or copy:
        packing.remember(bundle)
    deliver(render(bundle), bundle.target, copy)
    note(packing.summary(bundle))
    if model:
        note(model.summary())


def _unnamed_sources(paste: bool, sample: bool, last: bool, whole_sample: bool) -> Iterator[Source]:
    from toffee_app.handoff.sources import pasted, read, sample_export

    if paste:
        from toffee_app.handoff import clipboard

        yield pasted(clipboard.paste())
    if sample:
        yield sample_export() if whole_sample else next(read(sample_export()))
    if last:
        from toffee_app.agents.sessions import latest_session

        yield _announced(latest_session())


def _conversations_about(subject: str) -> list[Conversation]:
    from toffee_app.search.about import conversations_about

    with Progress() as shown:
        found = conversations_about(
            subject, progress=lambda done, total: shown.update(f"Indexed {done:,} of {total:,}")
        )
    return [_announced(conversation) for conversation in found]


def _announced(conversation: Conversation) -> Conversation:
    """The person did not name it, so they are told what was chosen."""
    from bundles.redact import redact
    from bundles.render import one_line

    note(f"Packing {one_line(redact(conversation.title)[0])!r} ({conversation.platform}).")
    return conversation
