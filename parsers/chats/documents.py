"""Canvases and artifacts: documents that a conversation creates and then edits in place."""

from pathlib import PurePosixPath

from msgspec import Struct

from parsers.fences import fenced
from parsers.origin import Origin

_LANGUAGES = {
    "document": "markdown", "react": "jsx", "svg+xml": "svg", "code": "", "plain": "text", "md": "markdown",
    "py": "python", "js": "javascript", "ts": "typescript", "sh": "bash", "rs": "rust", "txt": "text", "yml": "yaml",
}  # fmt: skip


class Document(Struct):
    title: str
    language: str
    text: str

    def block(self) -> str:
        return fenced(self.text, self.language, self.title) if self.text.strip() else ""


class Answer:
    """The pieces of one answer. A document that it edits many times stands in it once, as it was left."""

    def __init__(self) -> None:
        self._pieces: list[str | Document] = []
        self._shown: set[int] = set()

    def say(self, text: str) -> None:
        self._pieces.append(text)

    def show(self, document: Document) -> None:
        if id(document) not in self._shown:
            self._shown.add(id(document))
            self._pieces.append(document)

    def show_lost_edit(self, replacement: str, origin: Origin) -> None:
        """Keeps the new text, without passing off the old document as the latest."""
        origin.lose("document edit(s) that could not be replayed (the new text is kept apart)")
        if replacement.strip():
            self.say(f"Part of the document was changed to:\n\n{fenced(replacement)}")

    def take(self) -> str:
        texts = [piece.strip() if isinstance(piece, str) else piece.block() for piece in self._pieces]
        self._pieces, self._shown = [], set()
        return "\n\n".join(filter(None, texts))


def language_of(kind: str) -> str:
    """From a media type ("application/vnd.ant.react"), a canvas type ("code/python") or a file's name."""
    last = PurePosixPath(kind).name.rpartition(".")[2].lower()
    return _LANGUAGES.get(last, last)
