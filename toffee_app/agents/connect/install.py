"""Installing Toffee's hooks and MCP server in a coding agent, and taking them out again."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import unified_diff
from functools import partial
from pathlib import Path

import tomlkit

from bundles.redact import redact
from parsers.values import string, table
from toffee_app.agents.connect.agents import Hook, hook_command, server_entry, setup_of
from toffee_app.agents.connect.json_text import JsonText, Key
from toffee_app.errors import ToffeeError
from toffee_app.system.files import write_atomically

_RUN_MARKER = "<!-- toffee:run -->"
RUN_HINT = (
    "Run tests, builds, linters and installs as `toffee run -- COMMAND`. It keeps the exit code and every failure and "
    f"shortens the rest; `toffee recall ID` prints the full output. {_RUN_MARKER}"
)
_SERVER = "toffee"
_OUR_COMMAND = re.compile(r"""\btoffee(?:\.exe|_app(?:\.entry import main; main\(\))?)?['"]? '?hook\b""")
_BOM = "\ufeff"


@dataclass
class Change:
    """The edits to one file. They are made afresh on `apply`, since a running agent rewrites its own files."""

    path: Path
    edits: list[Callable[[str], str]] = field(default_factory=list)

    def diff(self) -> str:
        """Empty if there is nothing to do. The neighbouring lines may hold keys, so it is redacted."""
        before, after = (text.splitlines() for text in self._versions())
        lines = unified_diff(before, after, str(self.path), str(self.path), n=1, lineterm="")
        return redact("\n".join(lines))[0]

    def apply(self) -> None:
        before, after = self._versions()
        if after == before:
            return
        if after.strip() in ("", "{}") and not self.path.is_symlink():
            self.path.unlink()
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # An agent's settings come to hold keys.
            write_atomically(self.path, after.encode(), private=self.path.suffix != ".md" and not self.path.exists())

    def _versions(self) -> tuple[str, str]:
        try:
            before = self.path.read_bytes().decode() if self.path.exists() else ""
            crlf = 0 < before.count("\r\n") == before.count("\n")
            text = before.removeprefix(_BOM).replace("\r\n", "\n") if crlf else before.removeprefix(_BOM)
            for edit in self.edits:
                text = edit(text)
        except UnicodeError:
            raise ToffeeError(f"{self.path} is not UTF-8 text. Save it as UTF-8; nothing was changed.") from None
        except (ValueError, RecursionError) as error:
            raise ToffeeError(f"{self.path} cannot be read: {error}. Repair it; nothing was changed.") from None
        return before, _BOM * before.startswith(_BOM) + (text.replace("\n", "\r\n") if crlf else text)


def plan(
    agent: str, *, project: Path | None = None, server: bool = True, run_hint: bool = False, undo: bool = False
) -> list[Change]:
    """The files that would change. Nothing is written, and a file that cannot be read is a ToffeeError."""
    setup = setup_of(agent, project)
    hooks = {} if undo else {hook: hook_command(agent, hook.event) for hook in setup.hooks}
    edits = [(setup.hooks_file, partial(_with_hooks, hooks))]
    if server or undo:
        with_server = _with_toml_server if setup.servers_file.suffix == ".toml" else _with_json_server
        edits.append((setup.servers_file, partial(with_server, setup.servers_key, None if undo else server_entry())))
    if run_hint or undo:
        edits.append((setup.context_file, partial(_with_run_hint, not undo)))
    changes: dict[Path, Change] = {}
    for path, edit in edits:
        changes.setdefault(path, Change(path)).edits.append(edit)
    return [change for change in changes.values() if change.diff()]


def _with_hooks(wanted: dict[Hook, str], text: str) -> str:
    settings = JsonText(text)
    groups = {hook.event: _group(hook, command) for hook, command in wanted.items()}
    ours = list(_our_hooks(settings))
    if len(ours) == len(groups) and {path[1]: settings.get(path[:3]) for path in ours} == groups:
        return text
    for path in reversed(ours):
        shared = len(settings.get(path[:4])) > 1  # with a hook of the person's
        settings.remove(path if shared else path[:3])
    for event, group in reversed(groups.items()):
        settings.add(["hooks", event, 0], group)
    return settings.text


def _group(hook: Hook, command: str) -> dict[str, object]:
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": hook.timeout}]}


def _our_hooks(settings: JsonText) -> Iterator[list[Key]]:
    for event, groups in table(settings.get(["hooks"])).items():
        for group_place, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = table(group).get("hooks")
            for place, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if _OUR_COMMAND.search(string(table(handler).get("command"))):
                    yield ["hooks", event, group_place, "hooks", place]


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


def _with_run_hint(wanted: bool, text: str) -> str:
    if wanted:
        return text if _RUN_MARKER in text else text + "\n" * bool(text) + RUN_HINT + "\n"
    if f"\n{text}".endswith(f"\n{RUN_HINT}\n"):
        return text.removesuffix(f"{RUN_HINT}\n").removesuffix("\n")
    return "".join(line for line in text.splitlines(keepends=True) if not line.rstrip().endswith(_RUN_MARKER))
