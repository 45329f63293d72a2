"""`toffee memory`."""

import sys
from pathlib import Path

import click

from bundles.model import KINDS, Item, Kind, Target
from bundles.render import item_text, render
from toffee_app.cli.console import note, show
from toffee_app.cli.handover import (
    conversation_option,
    copy_option,
    deliver,
    passphrase_option,
    read_passphrase,
    target_option,
)
from toffee_app.cli.json_lines import json_option, show_json
from toffee_app.cli.verify import bundle_argument, open_bundle
from toffee_app.errors import ToffeeError
from toffee_app.memory import feeding, profile, projects, recall
from toffee_app.memory.intake import Change
from toffee_app.memory.store import PROFILE, Project
from toffee_app.system.plural import counted


@click.group("memory", invoke_without_command=True)
@click.pass_context
def memory_command(context: click.Context) -> None:
    """Keep what lasts, by project: tasks, schemas, constraints, working commands, decisions and preferences.

    NAME is a project's name; adding to a new one starts it. The name "profile" holds your personal preferences.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_items)


@memory_command.command("list")
@click.argument("name", required=False)
@click.option("--history", is_flag=True, help="Also list superseded items, with what replaced them.")
@json_option
def list_items(name: str | None, history: bool, as_json: bool) -> None:
    """List the memories, or the items of one with their ids."""
    if name is None:
        for project in (everything := projects.all_projects()):
            if as_json:
                show_json({"name": project.name, "items": len(project.active), "directories": project.directories})
            else:
                show("  ".join([_heading(project), *project.directories]))
        if not everything:
            note("There is no memory yet. Start one with `toffee memory feed NAME SOURCE` or `add NAME TEXT`.")
        return
    project = projects.get(name)
    for item in sorted(project.items if history else project.active, key=lambda item: KINDS.index(item.kind)):
        if as_json:
            show_json(item)
        else:
            show(_line(item))
    note(_heading(project))


@memory_command.command("show")
@click.argument("name", required=False)
@click.option("--focus", "task", default="", metavar="TEXT", help="Favour what bears on this.")
@click.option(
    "--budget", metavar="N", type=click.IntRange(1), default=recall.DEFAULT_BUDGET, show_default=True, help="In tokens."
)
@click.option("--no-profile", is_flag=True, help="Leave your personal profile out.")
@target_option
@copy_option
def show_memory(name: str | None, task: str, budget: int, no_profile: bool, target: Target | None, copy: bool) -> None:
    """Print a memory as text to paste. Without NAME, the one for this folder."""
    project = recall.project_at(Path.cwd()) if name is None else projects.get(name)
    if project is None:
        raise ToffeeError("No memory belongs to this folder. Name one, or run `toffee memory link NAME`.")
    bundle = recall.fitted(project, task, budget, target or "markdown", None if no_profile else projects.get(PROFILE))
    if not bundle.items:
        raise ToffeeError(f"The memory {project.name!r} is empty.")
    deliver(render(bundle), bundle.target, copy)
    if left_out := sum(not item.selected for item in bundle.items):
        note(f"{left_out:,} of {len(bundle.items):,} items did not fit. Raise --budget, or give a --focus.")


@memory_command.command("feed")
@click.argument("name")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@conversation_option
def feed(name: str, sources: tuple[str, ...], names: tuple[str, ...]) -> None:
    """Keep what lasts of conversations: exports, or ids or titles in the library."""
    from toffee_app.handoff.sources import select

    _report(feeding.feed(name, select(sources, names)))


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
    _report(projects.add(name, _text(text), kind, reason=reason, replaces=replaces))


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
    """Make a superseded item stand again."""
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
    """List your personal profile, and the preferences that recur across projects."""
    for item_id in accept:
        profile.accept(item_id)
    for item_id in decline:
        profile.decline(item_id)
    lines = [_line(item) for item in projects.get(PROFILE).active]
    lines += [f"{_line(offer.item)}  (offered; in {', '.join(offer.projects)})" for offer in profile.offers()]
    if lines:
        show("\n".join(lines))
    else:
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
    _report(feeding.merge(name, open_bundle(path, passphrase)))


def _text(argument: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if argument == "-" else argument


def _heading(project: Project) -> str:
    return f"{project.name}: {counted(len(project.active), 'item')}"


def _line(item: Item) -> str:
    replaced = f"(superseded by {item.superseded_by or 'a forgotten item'}) " if item.status != "active" else ""
    text = item_text(item).replace("\n", "\n    ")
    return f"{item.id}  {item.kind:10}  {replaced}{'(pinned) ' * item.pinned}{text}"


def _report(change: Change) -> None:
    for item in (*change.added, *change.superseded):
        show(_line(item))
    note(change.summary())
    added_preference = any(item.kind == "preference" for item in change.added)
    if added_preference and profile.offers():
        note("A preference recurs across projects. `toffee memory profile` offers it for your profile.")
