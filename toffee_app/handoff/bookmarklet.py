"""The bookmark that saves a live chat: its address, the page that offers it, and finding what it downloaded."""

import html
import os
import re
import subprocess
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from toffee_app.errors import ToffeeError
from toffee_app.handoff.export_paths import CAPTURE_NAME, downloads_folder
from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir

_ASSETS = files("toffee_assets") / "bookmarklet"


def address() -> str:
    script = re.sub(r"(?m)^ +", "", _script())  # a browser limits a bookmark's length
    return f"javascript:{quote(script, safe='(){}[];:,.=/?!$*+|')}"


def write_page() -> Path:
    """In Downloads, since a sandboxed browser (Snap, Flatpak) may open no hidden or temporary folder."""
    downloads = downloads_folder()
    folder = downloads if downloads.is_dir() else data_dir()
    folder.mkdir(parents=True, exist_ok=True)
    values = {"address": address(), "script": _script(), "downloads": str(downloads)}
    page = Template((_ASSETS / "page.html").read_text("utf-8"))
    text = page.substitute({name: html.escape(value) for name, value in values.items()})
    write_atomically(path := folder.absolute() / "toffee-bookmarklet.html", text.encode(errors="replace"))
    return path


def open_page() -> str:
    """Writes the page and hands it to the browser. Returns what to tell the person."""
    path = write_page()
    # In a process of its own, and without TERM, no browser can write over this terminal or take it.
    subprocess.Popen(
        [sys.executable, "-I", "-m", "webbrowser", "-t", path.as_uri()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name != "TERM"},
        start_new_session=True,
    )
    return f"Drag the button on the page in your browser to the bookmarks bar. If no page opened, open {path}"


def captures() -> dict[Path, float]:
    """The chats that the bookmark has finished saving in Downloads, and when, oldest first."""
    found = []
    with suppress(OSError), os.scandir(downloads_folder()) as entries:
        for entry in entries:
            with suppress(OSError):
                # Firefox holds the name with an empty file until the download is whole.
                if CAPTURE_NAME.fullmatch(entry.name) and entry.is_file() and entry.stat().st_size:
                    found.append((entry.stat().st_mtime, Path(entry.path)))
    return {path: saved for saved, path in sorted(found)}


def latest_capture() -> Path:
    if not (found := captures()):
        raise ToffeeError(
            f"The bookmark has saved no chat in {downloads_folder()}. Click it on an open conversation; `toffee "
            "bookmarklet` installs it. If your browser saves elsewhere, set TOFFEE_DOWNLOADS to that folder."
        )
    return list(found)[-1]


def _script() -> str:
    return (_ASSETS / "capture.js").read_text("utf-8")
