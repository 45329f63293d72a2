"""A message's content as the OpenAI, Anthropic and Gemini APIs give it: a string, or a list of blocks."""

import re

from parsers.chats.readable import shown, unknown_block
from parsers.fences import fenced
from parsers.injected import is_work
from parsers.origin import Origin
from parsers.values import Record, first, string, table

_TEXT = ("text", "input_text", "output_text", "message", "markdown", "p", "refusal", "")
_UPLOAD = re.compile(r"image|file|document|audio|video|inline_?data", re.IGNORECASE)


class Content:
    def __init__(self, content: object, origin: Origin, *, in_answer: bool = False) -> None:
        self.files: list[str] = []
        self.tool_results: list[str] = []
        self._texts: list[str] = []
        self._origin, self._in_answer = origin, in_answer
        self._add(content)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self._texts))

    def _add(self, content: object) -> None:
        if isinstance(content, list):
            for block in content:
                self._add(block)
        elif isinstance(content, dict):
            self._add_block(content)
        elif content is not None:
            self._texts.append(str(content))

    def _add_block(self, block: Record) -> None:
        kind = string(block.get("type"))
        if kind == "tool_result":
            self.tool_results.append(Content(block.get("content"), self._origin).text)
        elif kind == "tool_use":
            self._texts.append(shown(string(block.get("name")), block.get("input")))
        elif first(block, "thought", "isThought") or is_work(kind):
            return
        elif code := table(first(block, "executableCode", "executable_code")):
            self._texts.append(fenced(string(code.get("code")), string(code.get("language")).lower()))
        elif kind in ("code", "pre"):
            self._texts.append(fenced(string(first(block, "code", "text", "data")), string(block.get("language"))))
        elif kind in _TEXT and (words := first(block, "text", "parts", "content", "value", "data", "refusal")):
            self._add(words)
        elif upload := _UPLOAD.search(kind or " ".join(block)):
            name = first(
                {**table(block.get("file")), **block}, "filename", "file_name", "name", "title", "fileIdentifier"
            )
            self.files.append(string(name) or ("image" if upload[0].lower() == "image" else "file"))
        elif kind not in _TEXT:
            self._texts.append(unknown_block(kind, block, self._origin, in_answer=self._in_answer))
