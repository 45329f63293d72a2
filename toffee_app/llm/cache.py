"""A model's finished replies, so that a retry or another budget pays nothing for them again."""

import logging
import shutil
import time
from contextlib import suppress
from pathlib import Path

from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir

_KEPT_SECONDS = 7 * 24 * 3600


def folder() -> Path:
    return data_dir() / "llm-cache"


def clear() -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder())


class ReplyCache:
    """Replies quote the conversation, so they are owner-only and expire."""

    def __init__(self) -> None:
        self._folder = folder()
        for file in self._folder.glob("*.json"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()

    def get(self, key: str) -> bytes | None:
        try:
            return (self._folder / f"{key}.json").read_bytes()
        except OSError:
            return None

    def put(self, key: str, reply: bytes) -> None:
        try:
            for each in (self._folder.parent, self._folder):
                each.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._folder / f"{key}.json", reply, private=True)
        except OSError as error:
            logging.getLogger("toffee").warning(f"A reply could not be cached in {self._folder}: {error.strerror}.")
