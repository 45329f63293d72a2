"""Where the library is. Asking loads no SQLite and creates nothing."""

import os
from pathlib import Path

from toffee_app.system.locations import data_dir

EMPTY = "The library is empty. Add an export with `toffee import FILE`."


def library_path() -> Path:
    return data_dir() / "library.db"


def library_exists() -> bool:
    return os.path.exists(library_path())  # noqa: PTH110 - Path.exists raises if the folder cannot be read
