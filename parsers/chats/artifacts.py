"""Claude's artifacts, replayed from each of their forms: tags in the text, the artifacts tool, and file tools."""

import html
import re
from pathlib import PurePosixPath

from parsers.chats.documents import Answer, Document, language_of
from parsers.fences import fenced
from parsers.origin import Origin
from parsers.values import Record, first, string, table

# An element that is never closed runs to the end, as in a reply that was cut off.
_TAGGED = re.compile(r"<(antArtifact|antThinking|xaiArtifact)\b([^<>]*+)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\b(\w++)="([^"]*+)"')


class Artifacts:
    def __init__(self, origin: Origin) -> None:
        self.answer = Answer()
        self._origin = origin
        self._documents: dict[str, Document] = {}

    def text(self, text: str) -> None:
        position = 0
        for element in _TAGGED.finditer(text):
            self.answer.say(text[position : element.start()])
            position = element.end()
            if element[1].lower() != "antthinking":
                attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(element[2])}
                self._write(string(first(attributes, "identifier", "artifact_id")), attributes, element[3].strip("\n"))
        self.answer.say(text[position:])

    def tool_use(self, block: Record) -> None:
        name, request = block.get("name"), table(block.get("input"))
        path = string(request.get("path"))
        key = path or string(request.get("id"))
        if name == "repl" and (code := string(request.get("code"))):
            self.answer.say(fenced(code, "javascript"))
        elif name not in (
            "artifacts",
            "create_file",
            "str_replace",
            "str_replace_editor",
            "str_replace_based_edit_tool",
        ):
            return
        elif text := string(first(request, "content", "file_text")):
            file_name = PurePosixPath(path).name
            self._write(key, {"title": file_name, "type": PurePosixPath(path).suffix} if path else request, text)
        elif "old_str" in request:
            self._replace(key, string(request["old_str"]), string(request.get("new_str")))

    def _write(self, key: str, about: Record, text: str) -> None:
        document = self._documents.setdefault(key, Document(key or "artifact", "", "")) if key else Document("", "", "")
        kind = string(first(about, "type", "contentType"))
        document.title = string(about.get("title")) or document.title
        document.language = string(about.get("language")) or language_of(kind) or document.language
        document.text = text
        self.answer.show(document)

    def _replace(self, key: str, old: str, new: str) -> None:
        document = self._documents.get(key)
        if document and old and old in document.text:
            document.text = document.text.replace(old, new, 1)
            self.answer.show(document)
        else:
            self.answer.show_lost_edit(new, self._origin)
