"""Getting to an export without typing its path: a look in Downloads, a dropped file, a folder's contents."""

import os
import re
import shlex
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

# As the bookmarklet names its download, and whatever a browser adds to a name that is taken.
CAPTURE_NAME = re.compile(r"toffee-(chatgpt|claude|gemini)-\d.*\.json")

_NEWEST_FILES = 60
_OFFERED = 6
_HEAD_BYTES = 4096
_LONGEST_DROP = 20_000
_EXPORT_NAME = re.compile(
    r"(?:^|/)(?:conversations[^/]{0,20}|prod-grok-backend)\.json$|gemini[^/]{0,30}/[^/]{1,40}\.(?:json|html)$"
    r"|^(?:chatgpt|claude|gemini|deepseek|grok|chat-export|my ?activity)[^/]{0,200}\.(?:json|html|md|txt)$",
    re.IGNORECASE,
)
_EXPORT_FIELD = re.compile(rb'"(?:mapping|chat_messages|chunkedPrompt|safeHtmlItem)"\s{0,9}:')


def downloads_folder() -> Path:
    if chosen := os.environ.get("TOFFEE_DOWNLOADS"):
        return _path(chosen)
    from platformdirs import user_downloads_path

    return user_downloads_path()


def likely_exports(folder: Path) -> list[Path]:
    """The newest files and folders that look like exports. Only names and first bytes are read."""
    dated = []
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                if path.suffix.lower() in (".zip", ".json", ".html", ".md", ".txt") or path.is_dir():
                    dated.append((path.stat().st_mtime, path))
    newest = sorted(dated, reverse=True)[:_NEWEST_FILES]
    return [path for _, path in newest if _looks_like_export(path)][:_OFFERED]


def _looks_like_export(path: Path) -> bool:
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        if path.is_dir():
            return any(path.glob("conversations*.json")) or any(path.glob("*/Gemini*/"))
        if not path.is_file():
            return False
        if CAPTURE_NAME.fullmatch(path.name):
            return True
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                return any(_EXPORT_NAME.search(name) for name in archive.namelist())
        with path.open("rb") as file:
            return bool(_EXPORT_NAME.search(path.name) or _EXPORT_FIELD.search(file.read(_HEAD_BYTES)))
    return False


def dropped_paths(text: str) -> list[Path]:
    """The files that the text names, quoted or escaped as terminals do on a drop. Empty if it is anything else."""
    text = text.strip()
    if not text or len(text) > _LONGEST_DROP:
        return []
    readings = [[text], text.splitlines()]
    with suppress(ValueError):
        readings.append([word.strip('"') for word in shlex.split(text, posix=os.name != "nt")])
    for words in readings:
        paths = [_path(word) for word in words]
        if paths and all(path.is_absolute() and os.path.exists(path) for path in paths):  # noqa: PTH110 - never raises
            return paths
    return []


def typed_path(text: str) -> Path:
    dropped = dropped_paths(text)
    return dropped[0] if len(dropped) == 1 else _path(text.strip())


def completions(text: str) -> list[Path]:
    """What a half-typed path may lead to, folders first. After a separator, the folder itself comes first."""
    path = typed_path(text)
    whole_folder = not text.strip() or text.endswith(("/", os.sep))
    folder, fragment = (path, "") if whole_folder else (path.parent, path.name.casefold())
    try:
        with os.scandir(folder) as entries:
            found = [
                (entry.name.casefold() != fragment, not entry.is_dir(), entry.name.casefold(), entry.name)
                for entry in entries
                if fragment in entry.name.casefold() and (fragment.startswith(".") or not entry.name.startswith("."))
            ]
    except (OSError, ValueError):
        return []
    return [folder] * whole_folder + [folder / name for *_, name in sorted(found)]


def _path(word: str) -> Path:
    if word.startswith("file:///"):
        from urllib.request import url2pathname

        return Path(url2pathname(urlsplit(word).path))
    return Path(os.path.expanduser(word))  # noqa: PTH111 - Path.expanduser raises on an unknown user
