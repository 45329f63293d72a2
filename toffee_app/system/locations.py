"""Where Toffee keeps things. Nothing here creates a folder."""

import os
from pathlib import Path


def home_override() -> Path | None:
    home = os.environ.get("TOFFEE_HOME")
    return Path(home).expanduser() if home else None


def data_dir() -> Path:
    return home_override() or _platform_dir("user_data_path")


def config_dir() -> Path:
    return home_override() or _platform_dir("user_config_path")


def _platform_dir(kind: str) -> Path:
    from platformdirs import PlatformDirs

    path: Path = getattr(PlatformDirs("toffee", appauthor=False), kind)
    return path
