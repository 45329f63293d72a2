"""The files in a source: a folder, an archive, a compressed file or the source itself, told apart by content."""

import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from parsers import limits
from parsers.errors import ParseError

_BLOCK = 1 << 20
_ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, LZMAError, EOFError)
_DAMAGED = "is a damaged or incomplete archive. Download it again."
# Never opened: system litter, account details, uploads and media.
_NOT_A_CHAT = re.compile(
    r"(?:^|/)(?:(?:__MACOSX|\.git|node_modules)/|\._|users?\.json$|file[-_][A-Za-z0-9]{16})"
    r"|\.(?i:png|jpe?g|gif|webp|heic|svg|ico|mp[34]|m4a|wav|webm|mov|pdf|docx|xlsx|pptx|css|js|woff2?|py|toffee)$"
)


class File(NamedTuple):
    name: str
    stream: IO[bytes]  # seekable
    alone: bool


def files_in(source: Path | IO[bytes], failed: Callable[[str, str], None]) -> Iterator[File]:
    """Each file, open until the next is asked for. A member that cannot be opened goes to `failed`, with the cause."""
    if isinstance(source, Path) and source.is_dir():
        found = (path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file())
        for name in _worth_reading(found):
            try:
                with (source / name).open("rb") as stream:
                    yield from _Unpacker(stream, failed).member(name, stream)
            except OSError as error:
                failed(name, f"cannot be read ({error.strerror}).")
        return
    with _seekable(source) as stream:
        name = source.name if isinstance(source, Path) else ""
        yield from _Unpacker(stream, failed).files(File(name, stream, alone=True))


@contextmanager
def archive_errors() -> Iterator[None]:
    """Damage inside an archive shows only when the member is read."""
    try:
        yield
    except _ARCHIVE_ERRORS:
        raise ParseError(_DAMAGED) from None


def _worth_reading(names: Iterable[str]) -> list[str]:
    listed = list(islice(names, limits.FILES + 1))
    if len(listed) > limits.FILES:
        raise ParseError(f"holds over {limits.FILES:,} files. Name the export itself.")
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in listed}
    # ChatGPT's viewer page repeats the JSON beside it.
    viewers = {path.with_name("chat.html") for path in paths.values() if path.match("conversations*.json")}
    wanted = (name for name, path in paths.items() if path not in viewers and not _NOT_A_CHAT.search(str(path)))
    # Projects come first, so that their instructions are known when their conversations are read.
    return sorted(wanted, key=lambda name: ("projects" not in name, name))


@contextmanager
def _seekable(source: Path | IO[bytes]) -> Iterator[IO[bytes]]:
    if isinstance(source, Path):
        with source.open("rb") as stream, _seekable(stream) as seekable:
            yield seekable
    elif source.seekable() and source.tell() == 0:
        yield source
    else:
        with _copied(source, limits.STREAM_BYTES, "is larger than the limit for a stream. Name the file.") as copy:
            yield copy


@contextmanager
def _copied(stream: Any, limit: int, refusal: str) -> Iterator[IO[bytes]]:
    with SpooledTemporaryFile(16 * _BLOCK) as copy:
        for block in iter(partial(stream.read, _BLOCK), b""):
            copy.write(block)
            if copy.tell() > limit:
                raise ParseError(refusal)
        copy.seek(0)
        yield copy


def _size(stream: IO[bytes]) -> int:
    size = stream.seek(0, 2)
    stream.seek(0)
    return size


class _Unpacker:
    """Opens archives within archives, all under one allowance of unpacked bytes."""

    _BOMB = f"unpacks to over {limits.EXPANSION} times its size, as no export does. If you trust it, unpack it first."

    def __init__(self, outermost: IO[bytes], failed: Callable[[str, str], None]) -> None:
        self._allowance = max(limits.FREE_EXPANSION_BYTES, limits.EXPANSION * _size(outermost))
        self._failed = failed

    def files(self, file: File, depth: int = 0) -> Iterator[File]:
        with archive_errors():
            head = file.stream.read(262)
            file.stream.seek(0)
            if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                unpack = self._zip
            elif head.startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd")):
                unpack = self._gzip if head[0] == 0x1F else self._zstandard
            elif head[257:] == b"ustar":
                unpack = self._tar
            else:
                yield file
                return
            if depth >= limits.ARCHIVE_DEPTH:
                raise ParseError(f"has archives nested over {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
            if isinstance(file.stream, zipfile.ZipExtFile):  # every seek in it would inflate it again
                with _copied(file.stream, limits.STREAM_BYTES, self._BOMB) as copy:
                    yield from unpack(file._replace(stream=copy), depth + 1)
            else:
                yield from unpack(file, depth + 1)

    def member(self, name: str, stream: IO[bytes], depth: int = 0) -> Iterator[File]:
        try:
            yield from self.files(File(name, stream, alone=False), depth)
        except ParseError as error:
            self._failed(name, str(error))

    def _spend(self, size: int) -> None:
        if size > self._allowance:
            raise ParseError(self._BOMB)
        self._allowance -= size

    def _zip(self, file: File, depth: int) -> Iterator[File]:
        try:
            archive = zipfile.ZipFile(file.stream)
        except (ValueError, NotImplementedError, OSError):
            raise ParseError(_DAMAGED) from None
        with archive:
            members = [archive.getinfo(name) for name in _worth_reading(archive.namelist())]
            if any(member.flag_bits & 1 for member in members):
                raise ParseError("is protected by a password. Unzip it, and name the folder.")
            self._spend(sum(member.file_size for member in members))  # zipfile reads no further than the stated size
            for member in members:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # zipfile cannot bound what these methods unpack in one step.
                    self._failed(member.filename, "uses an unusual compression method. Unzip it, and name the folder.")
                    continue
                try:
                    stream = archive.open(member)
                except (*_ARCHIVE_ERRORS, ValueError, NotImplementedError, OSError, OverflowError):
                    self._failed(member.filename, _DAMAGED)
                    continue
                with stream:
                    yield from self.member(member.filename, stream, depth)

    def _tar(self, file: File, depth: int) -> Iterator[File]:
        with tarfile.open(fileobj=file.stream, mode="r:") as archive:
            members = {member.name: member for member in islice(archive, limits.FILES + 1) if member.isfile()}
            for name in _worth_reading(members):
                if not members[name].issparse() and (stream := archive.extractfile(members[name])):
                    yield from self.member(name, stream, depth)

    def _gzip(self, file: File, depth: int) -> Iterator[File]:
        return self._decompressed(gzip.GzipFile(fileobj=file.stream, mode="rb"), file, depth)

    def _zstandard(self, file: File, depth: int) -> Iterator[File]:
        import zstandard

        try:
            reader = zstandard.ZstdDecompressor().stream_reader(file.stream, read_across_frames=True, closefd=False)
            yield from self._decompressed(reader, file, depth)
        except zstandard.ZstdError:
            raise ParseError(_DAMAGED) from None

    def _decompressed(self, reader: object, file: File, depth: int) -> Iterator[File]:
        allowance, self._allowance = self._allowance, 0  # a bomb uses it all up, and leaves none for the next
        with _copied(reader, allowance, self._BOMB) as copy:
            self._allowance = allowance - _size(copy)
            yield from self.files(File(re.sub(r"\.(?:gz|zst)$", "", file.name), copy, file.alone), depth)
