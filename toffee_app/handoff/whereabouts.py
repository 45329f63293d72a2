"""Which files a conversation was packed from, so that a hand-off can name it by id and keep paths to itself."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir
from toffee_app.system.locks import locked

_MOST_KEPT = 500


def note(conversation_ids: Sequence[str], files: Sequence[Path]) -> None:
    with locked(_path()):
        known = {each: paths for each, paths in _load().items() if each not in conversation_ids}
        known |= {each: [str(file.resolve()) for file in files] for each in conversation_ids}
        write_atomically(_path(), msgspec.json.encode(dict(list(known.items())[-_MOST_KEPT:])), private=True)


def files_of(conversation_id: str) -> list[Path]:
    return [path for path in map(Path, _load().get(conversation_id, ())) if path.exists()]


def _path() -> Path:
    return data_dir() / "whereabouts.json"


def _load() -> dict[str, list[str]]:
    """It only saves naming a file again, so one that cannot be read counts as empty."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=dict[str, list[str]])
    except (OSError, msgspec.DecodeError, UnicodeError):
        return {}
