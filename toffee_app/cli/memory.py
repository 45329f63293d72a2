"""`toffee memory`."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from bundles.model import KINDS, Item, Kind, Target
from toffee_app.cli.console import note, printable, show
from toffee_app.cli.handover import (
    check_summary_options,
    conversation_option,
    copy_option,
    deliver,
    passphrase_option,
    paste_summary_option,
    read_passphrase,
    read_summary,
    summary_option,
    target_option,
)
from toffee_app.cli.json_lines import json_option, show_json
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.verify import bundle_argument, open_bundle
from toffee_app.errors import ToffeeError
from toffee_app.memory import feeding, profile, projects, recall
from toffee_app.memory.conflicts import conflicts
from toffee_app.memory.intake import Change, redactions_in
from toffee_app.memory.lines import conflict_note, provenance, statement
from toffee_app.memory.store import PROFILE, Project, checked_name, memory_path
from toffee_app.system.plural import counted


@click.group("memory", invoke_without_command=True)
@click.pass_context
def memory_command(context: click.Context) -> None:
    """Keep what lasts, by project: decisions, preferences, constraints, schemas and working commands.

    NAME is a project's name; adding to a new one starts it. The name "profile" holds your personal preferences.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_items)


@memory_command.command("list")
@click.argument("name", required=False)
@click.option("--history", is_flag=True, help="Also list superseded items, with what replaced them.")
@click.option("--suggested", is_flag=True, help="List the suggestions that wait to be accepted or dismissed instead.")
@json_option
def list_items(name: str | None, history: bool, suggested: bool, as_json: bool) -> None:
    """List the memories, or the items of one with their ids."""
    if name is None:
        for project in (everything := projects.all_projects()):
            if as_json:
                counts = {"items": len(project.active), "suggestions": len(project.suggestions)}
                show_json({"name": project.name, **counts, "directories": project.directories})
            else:
                show("  ".join([_heading(project), *project.directories]))
        if not everything:
            note("There is no memory yet. Start one with `toffee memory feed NAME SOURCE` or `add NAME TEXT`.")
        return
    project = projects.get(name)
    items = project.suggestions if suggested else project.items if history else project.active
    items = sorted(items, key=lambda item: KINDS.index(item.kind))
    if as_json:
        for item in items:
            show_json(item)
    else:
        _show(name, items)
    note(_heading(project))
    _hint(project, is_listed=suggested)


@memory_command.command("show")
@click.argument("name", required=False)
@click.option("--focus", "task", default="", metavar="TEXT", help="Favour what bears on this.")
@click.option(
    "--budget", metavar="N", type=click.IntRange(1), default=recall.DEFAULT_BUDGET, show_default=True, help="In tokens."
)
@click.option("--no-profile", is_flag=True, help="Leave your personal profile out.")
@target_option
@copy_option
@click.option(
    "--into",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the text in one marked block of FILE, such as AGENTS.md, instead of printing it.",
)
def show_memory(
    name: str | None, task: str, budget: int, no_profile: bool, target: Target | None, copy: bool, into: Path | None
) -> None:
    """Print a memory as text to paste. Without NAME, the one for this folder."""
    if into and copy:
        raise click.UsageError("--into writes a file, so there is nothing to --copy; use one of them.")
    project = recall.project_at(Path.cwd()) if name is None else projects.get(name)
    if project is None:
        raise ToffeeError("No memory belongs to this folder. Name one, or run `toffee memory link NAME`.")
    target = target or ("agents" if into else "markdown")
    text, items = recall.recalled(project, task, budget, target, None if no_profile else projects.get(PROFILE))
    if not items:
        _hint(project)
        raise ToffeeError(f"The memory {project.name!r} is empty.")
    if not text:
        raise ToffeeError(f"A budget of {counted(budget, 'token')} holds no line of this memory. Raise --budget.")
    if into:
        _write_into(into, text)
    else:
        deliver(text, target, copy)
    if left_out := sum(not item.selected for item in items):
        note(f"{left_out:,} of {len(items):,} items did not fit. Raise --budget, or give a --focus.")
    if redactions := redactions_in([item for item in items if item.selected]):
        note(f"{counted(redactions, 'secret')} redacted.")
    _hint(project)


def _write_into(path: Path, text: str) -> None:
    from toffee_app.handoff.context_file import update_block
    from toffee_app.system.overwriting import refuse_overwriting

    refuse_overwriting(path, [memory_path()])
    note(f"Updated {path}." if update_block(path, printable(text), name="memory") else f"{path} is up to date.")


@memory_command.command("feed")
@click.argument("name")
@click.argument(
    "sources", nargs=-1, required=True, metavar="SOURCE...", type=click.Path(allow_dash=True, readable=False)
)
@conversation_option
@summary_option
@paste_summary_option
@llm_options
def feed(
    name: str,
    sources: tuple[str, ...],
    names: tuple[str, ...],
    summary: str | None,
    paste_summary: bool,
    llm: LlmChoice | None,
) -> None:
    """Keep what lasts of conversations: exports, or ids or titles in the library.

    What is sure, confirmed in review or written by a checked model goes in. Whatever else may last is suggested.
    """
    from toffee_app.handoff.sources import select

    checked_name(name)
    check_summary_options(llm, summary, paste_summary, sources)
    summary_text = read_summary(summary, paste_summary)
    model, conversations = llm.model() if llm else None, select(sources, names)
    if llm and model:
        llm.confirm(model.plan(conversations))
    _report(name, feeding.feed(name, conversations, model, summary_text))


@memory_command.command("accept")
@click.argument("name")
@click.argument("item_ids", nargs=-1, required=True, metavar="ID...")
def accept(name: str, item_ids: tuple[str, ...]) -> None:
    """Let suggestions into a memory, or settle a conflict in favour of a line."""
    _report(name, projects.accept(name, item_ids))


@memory_command.command("dismiss")
@click.argument("name")
@click.argument("item_ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Every suggestion that is waiting.")
def dismiss(name: str, item_ids: tuple[str, ...], everything: bool) -> None:
    """Erase suggestions. They are not made again."""
    if everything == bool(item_ids):
        raise click.UsageError("Give ids, or else --all.")
    gone = projects.dismiss(name, item_ids or [item.id for item in projects.get(name).suggestions])
    note(f"Dismissed {counted(len(gone), 'suggestion')}.")


@memory_command.command("add")
@click.argument("name")
@click.argument("text")
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="Default: fact, or preference in the profile. A schema is code.",
)
@click.option("--reason", default="", metavar="TEXT", help="Why, for a decision.")
@click.option("--replaces", multiple=True, metavar="ID", help="An item that this one supersedes; may be repeated.")
def add(name: str, text: str, kind: Kind | None, reason: str, replaces: tuple[str, ...]) -> None:
    """Add an item by hand. With - for TEXT, reads it from stdin."""
    kind = kind or ("preference" if name.casefold() == PROFILE else "decision" if reason else "fact")
    _report(name, projects.add(name, _text(text), kind, reason=reason, replaces=replaces))


@memory_command.command("edit")
@click.argument("name")
@click.argument("item_id", metavar="ID")
@click.argument("text")
def edit(name: str, item_id: str, text: str) -> None:
    """Reword an item. The old wording stays in the history."""
    show(_line(projects.edit(name, item_id, _text(text))))


@memory_command.command("pin")
@click.argument("name")
@click.argument("item_id", metavar="ID")
@click.option("--off", is_flag=True, help="Unpin it.")
def pin(name: str, item_id: str, off: bool) -> None:
    """Put an item in first, whatever the focus."""
    show(_line(projects.pin(name, item_id, not off)))


@memory_command.command("restore")
@click.argument("name")
@click.argument("item_id", metavar="ID")
def restore(name: str, item_id: str) -> None:
    """Make an item stand beside the one that replaced it, or that conflicts with it."""
    show(_line(projects.restore(name, item_id)))


@memory_command.command("forget")
@click.argument("name")
@click.argument("item_ids", nargs=-1, metavar="[ID]...")
@click.option("--from", "source", default="", metavar="CONVERSATION_ID", help="Every item from this conversation.")
@click.option("--all", "everything", is_flag=True, help="The whole memory.")
def forget(name: str, item_ids: tuple[str, ...], source: str, everything: bool) -> None:
    """Erase items for good. Feeding the same conversation will not bring them back."""
    if everything == bool(item_ids or source):
        raise click.UsageError("Give ids or --from, or else --all.")
    if everything:
        projects.delete(name)
        note(f"Forgot the memory {name!r}.")
    elif gone := projects.forget(name, item_ids, source=source):
        note("\n".join(["Forgot:", *map(_line, gone)]))
    else:
        raise ToffeeError(f"Nothing in {name!r} is from {source!r}. `list NAME --json` shows each item's source.")


@memory_command.command("rename")
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a memory another name."""
    projects.rename(name, new_name)
    note(f"Renamed {name!r} to {new_name!r}.")


@memory_command.command("link")
@click.argument("name")
@click.argument("directory", default=".", type=click.Path(file_okay=False))
@click.option("--off", is_flag=True, help="Remove the link.")
def link(name: str, directory: str, off: bool) -> None:
    """Give a memory to the coding agents that work in a folder (default: this one)."""
    note(f"{projects.link(name, directory, not off)} is {'not ' * off}linked to {name!r}.")


@memory_command.command("profile")
@click.option("--accept", multiple=True, metavar="ID", help="Take an offered preference into the profile.")
@click.option("--decline", multiple=True, metavar="ID", help="Do not offer this one again.")
def show_profile(accept: tuple[str, ...], decline: tuple[str, ...]) -> None:
    """List your personal profile, and the preferences that are offered for it."""
    for item_id in accept:
        profile.accept(item_id)
    for item_id in decline:
        profile.decline(item_id)
    held, offers = projects.get(PROFILE).active, profile.offers()
    _show(PROFILE, held)
    for item, names in offers:
        show(f"{item.id}  {item.kind:10}  {statement(item)}  (offered; in {', '.join(names)})")
    if not (held or offers):
        note("The profile is empty. Add to it with `toffee memory add profile TEXT`.")


@memory_command.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@passphrase_option
def export(name: str, file: Path, passphrase: bool) -> None:
    """Write a memory as a signed bundle, or a sealed one to share."""
    from toffee_app.keys.bundle_files import save

    bundle = save(feeding.export(name), file, read_passphrase(passphrase, confirm=True))
    note(f"Wrote {counted(len(bundle.items), 'item')} to {file}.")


@memory_command.command("merge")
@click.argument("name")
@bundle_argument
@passphrase_option
def merge(name: str, path: Path, passphrase: bool) -> None:
    """Verify a bundle and take it into a memory. Merging it again changes nothing."""
    _report(name, feeding.merge(name, open_bundle(path, passphrase)))


def _text(argument: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if argument == "-" else argument


def _heading(project: Project) -> str:
    waiting = f", {counted(len(project.suggestions), 'suggestion')}" if project.suggestions else ""
    return f"{project.name}: {counted(len(project.active), 'item')}{waiting}"


def _line(item: Item, remarks: str = "") -> str:
    replaced = f"(superseded by {item.superseded_by or 'a forgotten item'}) " if item.status != "active" else ""
    marks = f"{replaced}{'(pinned) ' * item.pinned}{'(suggested) ' * item.likely}"
    words, newline, code = statement(item).partition("\n")
    return f"{item.id}  {item.kind:10}  {marks}{words}{remarks}{newline}{code}".replace("\n", "\n    ")


def _show(name: str, items: Sequence[Item]) -> None:
    project = projects.get(name)
    rivals = conflicts(project)
    for item in items:
        rival = rivals.get(item.id)
        conflict = f"\n{conflict_note(project, rival)} {rival.id}" if rival else ""
        show(_line(item, f"  [{provenance(project, item)}]{conflict}"))


def _hint(project: Project, is_listed: bool = False, of_suggestions: bool = True) -> None:
    name = shlex.quote(project.name)
    if project.suggestions and of_suggestions:
        listing = "" if is_listed else f"`toffee memory list {name} --suggested` lists the suggestions. "
        note(f"{listing}Run `toffee memory accept {name} ID` or `dismiss`, or use the Memory screen of `toffee`.")
    if clashing := len(conflicts(project)):
        note(
            f"{counted(clashing, 'conflict')}: `toffee memory accept {name} ID` makes one line stand, "
            "and `restore` keeps both."
        )


def _report(name: str, change: Change) -> None:
    _show(name, [*change.added, *change.superseded, *change.suggested])
    note(change.summary())
    _hint(projects.get(name), is_listed=True, of_suggestions=bool(change.suggested))
    new = {item.id for item in (*change.added, *change.suggested)}
    for item, names in (
        profile.offers() if any(i.kind == "preference" for i in (*change.added, *change.suggested)) else ()
    ):
        if item.id in new or len(names) > 1:
            note(f"For every project? `toffee memory profile --accept {item.id}` keeps: {statement(item)}")
