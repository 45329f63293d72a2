"""What Toffee installs in each coding agent, and where."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from toffee_app.errors import ToffeeError
from toffee_app.system.agent_folders import (
    claude_folder,
    claude_state_file,
    codex_folder,
    gemini_folder,
    up_to_git_root,
)
from toffee_app.system.locations import data_dir, home_override

AGENTS = ("claude-code", "codex", "gemini")
COMMAND = "toffee-handoff"
# Agents start it in the project, whose own `parsers` or `pipeline` must never be imported in place of Toffee's.
# -c starts sooner than -m.
TOFFEE = (sys.executable, "-E", "-P", "-c", "from toffee_app.entry import main; main()")


class Hook(NamedTuple):
    event: str
    timeout: int  # in the agent's own unit
    matcher: str = ""


class Setup(NamedTuple):
    hooks: tuple[Hook, ...]
    hooks_file: Path
    servers_file: Path
    servers_key: tuple[str, ...]
    context_file: Path
    command_file: Path  # of /toffee-handoff
    next_step: str
    root: Path  # the project or the agent's own folder, which stays when all that Toffee wrote in it is gone
    stale_servers_key: tuple[str, ...] = ()  # where an earlier Toffee put the server, to no effect


def setup_of(agent: str, project: Path | None) -> Setup:
    """For one project or, without one, for all the person's."""
    if agent == "claude-code":
        repository = up_to_git_root(project)[-1] if project else None  # by which Claude Code knows a project
        return Setup(
            (
                Hook("PostToolUse", 10, "Bash|PowerShell"),
                Hook("PostToolUseFailure", 10, "Bash|PowerShell"),
                Hook("SessionStart", 10, "startup|clear|compact"),
                Hook("PreCompact", 5),
                Hook("SessionEnd", 5),
            ),
            project / ".claude" / "settings.local.json" if project else claude_folder() / "settings.json",
            claude_state_file(),
            ("projects", repository.as_posix(), "mcpServers") if repository else ("mcpServers",),
            (project or claude_folder()) / "CLAUDE.md",
            (project / ".claude" if project else claude_folder()) / "skills" / COMMAND / "SKILL.md",
            "Start Claude Code again to load it. Headless, its tools need `--allowedTools mcp__toffee`.",
            project or claude_folder(),
            ("projects", project.as_posix(), "mcpServers") if project and project != repository else (),
        )
    if agent == "codex":
        folder = project / ".codex" if project else codex_folder()
        return Setup(
            (Hook("PostToolUse", 10, "Bash"), Hook("SessionStart", 10), Hook("PreCompact", 5), Hook("SessionEnd", 3)),
            folder / "hooks.json",
            folder / "config.toml",
            ("mcp_servers",),
            (project or folder) / "AGENTS.md",
            folder / "skills" / COMMAND / "SKILL.md",
            f"Start Codex again, and trust {'this folder and ' * bool(project)}the new hooks in /hooks: "
            "it skips them until then.",
            project or folder,
        )
    if agent == "gemini":
        folder = project / ".gemini" if project else gemini_folder()
        return Setup(
            (
                Hook("AfterTool", 10_000, "run_shell_command"),
                Hook("BeforeAgent", 10_000),
                Hook("PreCompress", 5_000),
                Hook("SessionEnd", 5_000),
            ),
            folder / "settings.json",
            folder / "settings.json",
            ("mcpServers",),
            (project or folder) / "GEMINI.md",
            folder / "commands" / f"{COMMAND}.toml",
            "Start Gemini CLI again to load it, which it does only in a folder that you trust. "
            "Headless, its tools need an allow rule.",
            project or folder,
        )
    raise ToffeeError(f"The agent is one of {', '.join(AGENTS)}.")


def hook_command(agent: str, event: str) -> str:
    """A shell line that does no harm once Toffee is uninstalled: Gemini CLI takes exit 127 as a veto."""
    folder = ["--home" if home_override() else "--data", data_dir().absolute().as_posix()]
    words = [Path(TOFFEE[0]).as_posix(), *TOFFEE[1:], "hook", event, *folder]
    if sys.platform == "win32" and agent == "gemini":  # PowerShell
        return "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words) + " 2>$null; exit 0"
    if sys.platform == "win32" and agent == "codex":  # which only exit 2 can block
        return subprocess.list2cmdline(words)
    return f"{shlex.join(words)} 2>/dev/null || true"


def typed_command() -> str:
    """How an agent can call this Toffee from its shell, whose PATH need not be the person's."""
    script = shutil.which("toffee", path=Path(TOFFEE[0]).parent)
    words = [Path(script).as_posix()] if script else [Path(TOFFEE[0]).as_posix(), "-P", "-m", "toffee_app"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def server_entry() -> dict[str, object]:
    home = home_override()
    environment = {"env": {"TOFFEE_HOME": str(home.absolute())}} if home else {}
    return {"command": TOFFEE[0], "args": [*TOFFEE[1:], "mcp"], **environment}
