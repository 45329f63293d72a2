import json
import subprocess
import sys
import tomllib

import pytest

from toffee_app.agents.connect import agents as connect_agents

OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "notify é"}]}
FILES = {
    "claude-code": {
        ".claude/settings.json": json.dumps({"hooks": {"PostToolUse": [OWN_HOOK]}, "model": "opus"}, indent=4),
        ".claude.json": '{"cost":1.10,"mcpServers":{"db":{"command":"db"}}}',
        ".claude/CLAUDE.md": "# Mine",
    },
    "codex": {
        ".codex/config.toml": '# mine\nmodel = "x"  # why\n\n[mcp_servers.db]\ncommand = "db"\n\n[tui]\nx = 1',
        ".codex/AGENTS.md": "Mine\r\n",
    },
    "gemini": {".gemini/settings.json": '\ufeff{\r\n\t// mine\r\n\t"url": "http://x" /* why */\r\n}\r\n'},
}


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.mark.parametrize("agent", FILES)
@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_connecting_twice_then_undoing_restores_every_byte(toffee, home, project, agent, existing, scope):
    write(home, FILES[agent] if existing else {})
    before = snapshot(home.parent)
    assert toffee("connect", agent, *scope, "--run-hint", "--yes").exit_code == 0
    connected = snapshot(home.parent)
    everything = b"".join(connected.values())
    assert b"hook SessionEnd" in everything and b'"mcp"' in everything and b" run -- COMMAND" in everything
    assert b"`hand_off` tool" in everything
    assert b"allow" not in everything and b"trust" not in everything
    assert "already" in toffee("connect", agent, *scope, "--run-hint", "--yes").stderr
    assert snapshot(home.parent) == connected
    assert toffee("connect", agent, *scope, "--undo", "--yes").exit_code == 0
    assert snapshot(home.parent) == before
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.parametrize(("flags", "answer", "code"), [(["--dry-run"], None, 0), ([], "n\n", 1), ([], "", 1)])
def test_the_change_is_shown_and_not_made_without_a_yes(toffee, home, flags, answer, code):
    done = toffee("connect", "claude-code", *flags, stdin=answer)
    assert (done.exit_code, snapshot(home)) == (code, {})
    assert "hook PostToolUse" in done.stdout and "toffee run" not in done.stdout


def test_settings_made_meanwhile_survive_a_move_and_an_undo(toffee, home, monkeypatch):
    toffee("connect", "claude-code", stdin="y\n")
    path = home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["PostToolUse"][0]["hooks"] += OWN_HOOK["hooks"]
    path.write_text(json.dumps(settings | {"model": "opus"}))
    monkeypatch.setattr(connect_agents, "TOFFEE", ("/moved/python", *connect_agents.TOFFEE[1:]))
    toffee("connect", "claude-code", "--yes")
    assert path.read_text().count("/moved/python") == path.read_text().count("toffee_app") == 5
    assert json.loads((home / ".claude.json").read_text())["mcpServers"]["toffee"]["command"] == "/moved/python"
    toffee("connect", "claude-code", "--undo", "--yes")
    kept = [{"matcher": "Bash|PowerShell", "hooks": OWN_HOOK["hooks"]}]
    assert json.loads(path.read_text()) == {"hooks": {"PostToolUse": kept}, "model": "opus"}


@pytest.mark.parametrize(
    "config",
    [
        'mcp_servers = { db = { command = "db" } }\n',
        'mcp_servers.db.command = "db"\n',
        '[mcp_servers.toffee]\ncommand = "old"\n[tui]\n[mcp_servers.db]\ncommand = "db"\n',
    ],
)
def test_every_way_to_write_codexs_servers(toffee, home, config):
    write(home, {".codex/config.toml": config})
    path = home / ".codex/config.toml"
    toffee("connect", "codex", "--yes")
    assert tomllib.loads(path.read_text())["mcp_servers"]["toffee"]["command"] == sys.executable
    toffee("connect", "codex", "--undo", "--yes")
    assert tomllib.loads(path.read_text())["mcp_servers"] == {"db": {"command": "db"}}


@pytest.mark.parametrize("text", ['{"a": 1,}', "[]", '{"mcpServers": []}'])
def test_one_unreadable_file_stops_the_whole_change(toffee, home, text):
    write(home, {".claude.json": text})
    done = toffee("connect", "claude-code", "--yes")
    assert (done.exit_code, snapshot(home)) == (1, {".claude.json": text.encode()})
    assert ".claude.json cannot be read" in done.stderr


def test_the_preview_shows_no_key(toffee, home):
    key = "sk-ant-" + "api03-" + "Zx9Qw3Er" * 6
    write(home, {".claude/settings.json": json.dumps({"env": {"ANTHROPIC_API_KEY": key}})})
    assert key not in toffee("connect", "claude-code", "--yes").output
    assert key in (home / ".claude/settings.json").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="a POSIX shell line")
def test_the_installed_line_works_in_any_project_and_after_an_uninstall(project, monkeypatch):
    (project / "toffee_app.py").write_text("raise SystemExit(2)")
    output = "\n".join(f"test_a.py::test_{n} PASSED" for n in range(200))
    payload = json.dumps(
        {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_response": {"stdout": output}}
    )

    def run():
        line = connect_agents.hook_command("claude-code", "PostToolUse")
        return subprocess.run(line, shell=True, input=payload, text=True, capture_output=True, check=True, env={})

    assert "toffee recall" in run().stdout
    monkeypatch.setattr(connect_agents, "TOFFEE", (str(project / "gone"),))
    assert (run().stdout, run().stderr) == ("", "")


def codex_commands(home):
    groups = json.loads((home / ".codex/hooks.json").read_text())["hooks"]["PostToolUse"]
    return ["ours" if "toffee" in group["hooks"][0]["command"] else "own" for group in groups]


@pytest.mark.parametrize(("trusted", "order"), [(0, ["own", "ours"]), (1, ["ours", "own"])])
def test_reconnecting_gives_a_codex_hook_its_place_back_unless_it_is_trusted_where_it_is(toffee, home, trusted, order):
    released = {"hooks": [{"type": "command", "command": "/old/bin/toffee hook PostToolUse"}]}
    key = json.dumps(f"{home / '.codex' / 'hooks.json'}:post_tool_use:{trusted}:0")
    write(home, {".codex/hooks.json": json.dumps({"hooks": {"PostToolUse": [released, OWN_HOOK]}})})
    write(home, {".codex/config.toml": f'[hooks.state.{key}]\ntrusted_hash = "x"\n'})
    assert ("change position" in toffee("connect", "codex", "--yes").stderr) == (order[0] == "own")
    assert codex_commands(home) == order and "/old/" not in (home / ".codex/hooks.json").read_text()
    assert ("change position" in toffee("connect", "codex", "--undo", "--yes").stderr) == (order[0] == "ours")


def test_codex_waits_for_the_server_as_long_as_the_person_said(toffee, home):
    write(home, {".codex/config.toml": "mcp_optional_startup_grace_ms = 50\n"})
    toffee("connect", "codex", "--yes")
    assert tomllib.loads((home / ".codex/config.toml").read_text())["mcp_optional_startup_grace_ms"] == 50


def test_reconnecting_repairs_a_subfolders_server_the_hint_and_geminis_hooks(toffee, home, project, monkeypatch):
    folder = project / "api"
    folder.mkdir()
    monkeypatch.chdir(folder)
    write(home, {".claude.json": json.dumps({"projects": {folder.as_posix(): {"mcpServers": {"toffee": {}}}}})})
    write(folder, {"CLAUDE.md": "Mine\nRun tests as `toffee run -- COMMAND`. <!-- toffee:run -->\nMore\n"})
    toffee("connect", "claude-code", "--project", "--yes")
    assert list(json.loads((home / ".claude.json").read_text())["projects"]) == [project.as_posix()]
    first, hint, last = (folder / "CLAUDE.md").read_text().splitlines()
    assert (first, last) == ("Mine", "More") and f"`{connect_agents.typed_command()} run --" in hint

    released = {"SessionStart": [{"hooks": [{"command": "toffee hook SessionStart"}]}]}
    write(home, {".gemini/settings.json": json.dumps({"hooks": released})})
    toffee("connect", "gemini", "--yes")
    assert "SessionStart" not in (home / ".gemini/settings.json").read_text()


def test_a_command_that_the_person_made_their_own_is_left_alone(toffee, home):
    toffee("connect", "gemini", "--yes")
    path = home / ".gemini/commands/toffee-handoff.toml"
    assert "hand_off" in tomllib.loads(path.read_text())["prompt"]
    path.write_text(own := path.read_text().partition("\n")[2].replace("Goal", "Aim"))
    toffee("connect", "gemini", "--yes")
    toffee("connect", "gemini", "--undo", "--yes")
    assert path.read_text() == own
