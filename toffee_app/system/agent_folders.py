"""Where each coding agent keeps its settings and logs."""

import os
from pathlib import Path


def claude_folder() -> Path:
    return _moved("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_state_file() -> Path:
    """It holds the MCP servers, and lies beside the usual folder but inside a moved one."""
    return (_moved("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def codex_folder() -> Path:
    return _moved("CODEX_HOME") or Path.home() / ".codex"


def gemini_folder() -> Path:
    return (_moved("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def up_to_git_root(directory: Path) -> list[Path]:
    """The directory and its parents within its git work tree; outside one, only the directory."""
    line = [directory, *directory.parents]
    return line[: 1 + next((n for n, folder in enumerate(line) if (folder / ".git").exists()), 0)]


def _moved(variable: str) -> Path | None:
    return Path(os.environ[variable]).expanduser() if os.environ.get(variable) else None
