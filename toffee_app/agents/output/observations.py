"""The store of full tool output: one owner-only file each, a JSON header line and then the text.

Hooks load this after every tool call, hence os.path and plain classes. Separate files need no lock.
"""
# ruff: noqa: PTH100, PTH109, PTH103, PTH107, PTH112, PTH118, PTH120, PTH123, PTH204

import errno
import json
import os
import time

FORMAT = 1
MAX_AGE_SECONDS = 14 * 24 * 3600
MAX_COUNT = 1000
MAX_TOTAL_BYTES = 100_000_000
_SUFFIX = ".txt"
_ID_LENGTH = 8
_PRUNED = "last-pruned"
_PRUNE_EVERY_SECONDS = 600
_LARGE = 100_000


class Observation:
    def __init__(self, id: str, created: float, command: str, exit_code: int | None, directory: str, text: str) -> None:
        self.id = id
        self.created = created
        self.command = command
        self.exit_code = exit_code
        self.directory = directory
        self.text = text

    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    def matching_lines(self, query: str) -> list[tuple[int, str]]:
        """Numbered lines that hold the most of the query's words."""
        words = query.casefold().split()
        scores = [sum(word in line for word in words) for line in map(str.casefold, self.lines())]
        best = max(scores)
        return [(n, line) for n, line in enumerate(self.lines(), 1) if best and scores[n - 1] == best]


class ObservationStore:
    """Where an agent's sandbox makes the folder read-only, output goes to a spare one in the system's temp folder."""

    def __init__(self, folder: str | os.PathLike[str], *, is_spare: bool = False) -> None:
        self.folder = os.fspath(folder)
        self._is_spare = is_spare

    @classmethod
    def within(cls, data_folder: str | os.PathLike[str]) -> "ObservationStore":
        return cls(os.path.join(data_folder, "observations"))

    def add(self, text: str, *, command: str = "", exit_code: int | None = None, directory: str = "") -> Observation:
        """Redacts, stores, and prunes old observations."""
        from bundles.redact import redact

        text, command = redact(text)[0], redact(command)[0][:2000]
        observation = Observation(os.urandom(_ID_LENGTH // 2).hex(), time.time(), command, exit_code, directory, text)
        try:
            self._write(observation)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS) or not (spare := self._spare(create=True)):
                raise
            spare._write(observation)
        return observation

    def _spare(self, *, create: bool = False) -> "ObservationStore | None":
        """None if there is none, or if anyone else could have put it there."""
        import stat
        import tempfile
        import zlib

        user = os.getuid() if hasattr(os, "getuid") else None  # on Windows, each user has a temp folder
        try:
            temp = tempfile.gettempdir()
            if self._is_spare or temp == os.getcwd():  # its last resort, which is the person's project
                return None
            folder = os.path.join(temp, f"toffee-{zlib.crc32(os.fsencode(os.path.realpath(self.folder))):08x}")
            if create:
                os.makedirs(folder, mode=0o700, exist_ok=True)
            status = os.lstat(folder)
        except OSError:
            return None
        is_private = user is None or (status.st_uid == user and not status.st_mode & 0o077)
        return ObservationStore(folder, is_spare=True) if stat.S_ISDIR(status.st_mode) and is_private else None

    def _write(self, observation: Observation) -> None:
        text, details = observation.text, ("command", "exit_code", "directory")
        header = {"format": FORMAT, **{name: getattr(observation, name) for name in details}}
        os.makedirs(os.path.dirname(os.path.abspath(self.folder)), mode=0o700, exist_ok=True)
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        file = open(self._path(observation.id), "xb", opener=_private)  # noqa: SIM115 (closing can fail too)
        try:
            with file:
                file.write(f"{json.dumps(header)}\n{text}".encode(errors="replace"))
        except BaseException:
            self._remove(observation.id, OSError)  # a part would pass for the whole output
            raise
        if len(text) > _LARGE or self._is_due():
            self.prune()

    def get(self, id: str) -> Observation | None:
        id = id.strip().lower()
        if not _is_id(id):
            return None
        try:
            with open(self._path(id), "rb") as file:
                header, text = json.loads(file.readline()), file.read().decode(errors="replace")
                created = os.fstat(file.fileno()).st_mtime
            return Observation(id, created, header["command"], header["exit_code"], header["directory"], text)
        except FileNotFoundError:
            return spare.get(id) if (spare := self._spare()) else None
        except (ValueError, KeyError, TypeError, RecursionError):
            return None  # still being written by another process

    def search(self, query: str = "", *, limit: int = 20, directory: str = "") -> list[Observation]:
        """Newest first: those whose command or text holds every word, made in `directory` or below it if given."""
        words = query.casefold().split()
        found: list[Observation] = []
        spare = self._spare()
        for _, _, id in sorted(self._files() + (spare._files() if spare else []), reverse=True):
            if len(found) >= limit:
                break
            observation = self.get(id)
            if observation and os.path.join(observation.directory, "").startswith(os.path.join(directory, "")):
                content = f"{observation.command}\n{observation.text}".casefold()
                if all(word in content for word in words):
                    found.append(observation)
        return found

    def clear(self) -> int:
        files = self._files()
        for _, _, id in files:
            self._remove(id, FileNotFoundError)
        return len(files) + (spare.clear() if (spare := self._spare()) else 0)

    def _path(self, id: str) -> str:
        return os.path.join(self.folder, id + _SUFFIX)

    def _files(self) -> list[tuple[float, int, str]]:
        """(time, size, id), newest first."""
        files = []
        for entry in os.scandir(self.folder) if os.path.isdir(self.folder) else ():
            if entry.name.endswith(_SUFFIX) and _is_id(id := entry.name.removesuffix(_SUFFIX)):
                try:
                    status = entry.stat()
                except FileNotFoundError:
                    continue
                files.append((status.st_mtime, status.st_size, id))
        return sorted(files, reverse=True)

    def _is_due(self) -> bool:
        """Pruning looks at every file, which is too slow to do after each tool call."""
        try:
            return abs(time.time() - os.path.getmtime(os.path.join(self.folder, _PRUNED))) > _PRUNE_EVERY_SECONDS
        except FileNotFoundError:
            return True

    def prune(self) -> None:
        with open(os.path.join(self.folder, _PRUNED), "wb", opener=_private) as marker:
            marker.write(b"\n")
        oldest, total = time.time() - MAX_AGE_SECONDS, 0
        for count, (created, size, id) in enumerate(self._files(), 1):
            total += size
            if created < oldest or count > MAX_COUNT or total > MAX_TOTAL_BYTES:
                self._remove(id, FileNotFoundError, PermissionError)  # Windows refuses while another process reads it

    def _remove(self, id: str, *tolerated: type[OSError]) -> None:
        try:  # noqa: SIM105 (contextlib is one more import)
            os.remove(self._path(id))
        except tolerated:
            pass


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _is_id(text: str) -> bool:
    return len(text) == _ID_LENGTH and not text.strip("0123456789abcdef")
