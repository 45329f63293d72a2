"""Installing Toffee's hooks and MCP server in a coding agent, and taking them out again."""

import re
from functools import partial
from pathlib import Path

import tomlkit

from parsers.values import table
from toffee_app.agents.connect.agents import Setup, hook_command, server_entry, setup_of, typed_command
from toffee_app.agents.connect.changes import Change
from toffee_app.agents.connect.handoff_command import with_command
from toffee_app.agents.connect.hook_entries import codex_trust, shifted_events, with_hooks
from toffee_app.agents.connect.json_text import JsonText

_RUN_MARKER = "<!-- toffee:run -->"
_RUN_HINT = re.compile(rf"^.*{_RUN_MARKER}(?=[ \t\r]*+$)", re.MULTILINE)
_SERVER = "toffee"
# Codex starts a turn without any server that takes over a second to load. Marking ours `required` would make it wait
# too, but would stop Codex from starting once Toffee is uninstalled.
_PATIENCE_KEY = "mcp_optional_startup_grace_ms"
_PATIENCE = f"{_PATIENCE_KEY} = 10000  # toffee: wait for MCP servers to start\n"


def plan(
    agent: str, *, project: Path | None = None, server: bool = True, run_hint: bool = False, undo: bool = False
) -> list[Change]:
    """The files that would change. Nothing is written, and a file that cannot be read is a ToffeeError."""
    setup = setup_of(agent, project)
    hooks = {} if undo else {hook: hook_command(agent, hook.event) for hook in setup.hooks}
    is_trusted = codex_trust(setup.hooks_file) if agent == "codex" else lambda place: True
    edits = [(setup.hooks_file, partial(with_hooks, hooks, is_trusted))]
    if server or undo:
        edits.append((setup.servers_file, partial(_with_server, setup, not undo)))
        edits.append((setup.command_file, partial(with_command, agent, not undo)))
    if run_hint or _has_run_hint(setup.context_file):
        edits.append((setup.context_file, partial(_without_run_hint if undo else _with_run_hint)))
    changes: dict[Path, Change] = {}
    for path, edit in edits:
        changes.setdefault(path, Change(path, setup.root)).edits.append(edit)
    if agent == "codex" and (events := shifted_events(*changes[setup.hooks_file].versions())):
        changes[setup.hooks_file].warning = (
            f"Your own {' and '.join(events)} hooks change position, and Codex trusts a hook by its position. "
            "Open /hooks in Codex and trust any that it lists as new or changed: it skips them until then."
        )
    return [change for change in changes.values() if change.diff()]


def _with_server(setup: Setup, wanted: bool, text: str) -> str:
    entry = server_entry() if wanted else None
    if setup.servers_file.suffix == ".toml":
        text = _with_toml_server(setup.servers_key, entry, text.removeprefix(_PATIENCE))
        text = text if wanted else text.replace(_PATIENCE, "")
        return _PATIENCE + text if wanted and _PATIENCE_KEY not in tomlkit.parse(text) else text
    if setup.stale_servers_key:
        text = _with_json_server(setup.stale_servers_key, None, text)
    return _with_json_server(setup.servers_key, entry, text)


def _with_json_server(key: tuple[str, ...], entry: dict[str, object] | None, text: str) -> str:
    settings, path = JsonText(text), [*key, _SERVER]
    present = settings.get(path)
    if entry is None and present is not None:
        settings.remove(path)
    elif entry is not None and (merged := _merged(table(present), entry)) != present:
        settings.add(path, merged)
    else:
        return text
    return settings.text


def _with_toml_server(key: tuple[str, ...], entry: dict[str, object] | None, text: str) -> str:
    document = tomlkit.parse(text)
    servers = document.unwrap().get(key[0], {})
    if not isinstance(servers, dict):
        raise ValueError(f"{key[0]} is not a table")
    present = servers.get(_SERVER)
    wanted = entry and _merged(table(present), entry)
    if wanted == present:
        return text
    # As text, where that works, because tomlkit moves comments and blank lines about.
    if present is None and not re.search(rf"^{key[0]} *+[=.]", text, re.MULTILINE):
        return text + "\n" * bool(text) + tomlkit.dumps({key[0]: {_SERVER: wanted}})
    written = tomlkit.dumps({key[0]: {_SERVER: present or {}}})
    if wanted is None and f"\n{text}".endswith(f"\n{written}"):
        return text.removesuffix(written).removesuffix("\n")
    held = table(document[key[0]])
    if wanted is None:
        del held[_SERVER]
    elif present is None:
        held[_SERVER] = tomlkit.inline_table()
    if wanted:
        held[_SERVER].update(wanted)
    return tomlkit.dumps(document)


def _merged(present: dict[str, object], entry: dict[str, object]) -> dict[str, object]:
    """What the person added to the server's entry stays."""
    environment = {**table(present.get("env")), **table(entry.get("env"))}
    return {**present, **entry, **({"env": environment} if environment else {})}


def _has_run_hint(path: Path) -> bool:
    return path.is_file() and _RUN_MARKER.encode() in path.read_bytes()


def _with_run_hint(text: str) -> str:
    """A hint that is there already is brought up to date where it stands."""
    toffee = typed_command()
    hint = (
        f"Run tests, builds, linters and installs as `{toffee} run -- COMMAND`. It keeps the exit code and every "
        f"failure and shortens the rest; `{toffee} recall ID` prints the full output. {_RUN_MARKER}"
    )
    text, count = _RUN_HINT.subn(lambda old: hint, text)
    return text if count else text + "\n" * bool(text) + hint + "\n"


def _without_run_hint(text: str) -> str:
    *earlier, last = text.splitlines(keepends=True) or [""]
    kept = "".join(line for line in earlier if not _RUN_HINT.match(line))
    return kept.removesuffix("\n") if _RUN_HINT.match(last) else kept + last
