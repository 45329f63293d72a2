"""Claude's artifacts, replayed from each of their forms: tags in the text, tools, and shell commands."""

import html
import re
from pathlib import PurePosixPath

from parsers.chats import readable, shell
from parsers.chats.documents import Answer, Document, language_of
from parsers.fences import fenced
from parsers.origin import Origin
from parsers.values import Record, first, string, table, tables

# An element that is never closed runs to the end, as in a reply that was cut off.
_TAGGED = re.compile(r"<(antArtifact|antThinking|xaiArtifact)\b([^<>]*+)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\b(\w++)="([^"]*+)"')
_FILE_TOOL = re.compile(r"artifacts?|(?:create|write|edit)_file|dc_write|\w*str_replace\w*", re.IGNORECASE)
_OUTPUTS = "/outputs/"  # the person gets the files in this folder; the rest are scratch until presented


class Artifacts:
    def __init__(self, origin: Origin) -> None:
        self.answer = Answer()
        self._origin = origin
        self._documents: dict[str, Document] = {}
        self._unseen: set[str] = set()  # written by a command, and in no answer yet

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
        name, request = string(block.get("name")), readable.decoded(block.get("input"))
        fields = table(request)
        if name == "repl" and (code := string(fields.get("code"))):
            self.answer.say(fenced(code, "javascript"))
        elif name in ("bash_tool", "bash"):
            for change in shell.changes(string(fields.get("command"))):
                self._apply(change)
        elif name == "present_files":
            for path in paths if isinstance(paths := fields.get("filepaths"), list) else ():
                self._present(string(path))
        elif _FILE_TOOL.fullmatch(name):
            self._edit(fields)
        else:
            self.answer.say(readable.tool_call(name, request))

    def _edit(self, request: Record) -> None:
        path = string(first(request, "path", "file_path", "a_filename"))
        key = path or string(request.get("id"))
        if text := string(first(request, "content", "file_text", "b_dc_html")):
            self._write(key, _about(path) if path else request, text)
            return
        for edit in tables(request.get("edits")) or [request]:
            old = first(edit, "old_str", "old_string", "c_find")
            new = first(edit, "new_str", "new_string", "d_replace", "insert_text")
            if old or new:
                self._replace(key, string(old), string(new))

    def _find(self, key: str) -> Document | None:
        """A command may have moved the file or changed folder, so failing its path, the latest of its name."""
        named = (self._documents[other] for other in reversed(self._documents) if _name(other) == _name(key))
        return self._documents.get(key) or next(named, None)

    def _apply(self, change: shell.Change) -> None:
        path, text = change.path, change.text
        if change.action == "unknown":
            if any(_name(key) in text for key in self._documents.keys() - self._unseen if "." in key):
                self._origin.lose("change(s) to a file by a command that could not be replayed")
            return
        if change.action == "copy":
            if not (source := self._find(text)):
                return
            if not PurePosixPath(path).suffix or _name(path) == _name(text):
                path = path if _name(path) == _name(text) else str(PurePosixPath(path, _name(text)))
                self._documents[path] = source
                self._unseen |= {path} if text in self._unseen else set()
                return
            text = source.text
        elif change.action == "append":
            if not (start := self._find(path)):
                return
            text = f"{start.text.rstrip(chr(10))}\n{text}"
        known = self._find(path) if change.action == "append" else self._documents.get(path)
        document = self._documents[path] = known or Document(_name(path), language_of(_about(path)["type"]), "")
        document.text = text
        if _OUTPUTS in path or (known and path not in self._unseen):
            self.answer.show(document)
        else:
            self._unseen.add(path)

    def _present(self, path: str) -> None:
        if not (document := self._find(path)):
            self.answer.say(f"[file: {_name(path)}]")
            self._origin.lose("file(s) that Claude made and the export does not hold")
        elif unseen := {key for key in self._unseen if self._documents[key] is document}:
            self._unseen -= unseen
            self.answer.show(document)

    def _write(self, key: str, about: Record, text: str) -> None:
        document = self._documents.setdefault(key, Document(key or "artifact", "", "")) if key else Document("", "", "")
        kind = string(first(about, "type", "contentType"))
        document.title = string(about.get("title")) or document.title
        document.language = string(about.get("language")) or language_of(kind) or document.language
        document.text = text
        self.answer.show(document)

    def _replace(self, key: str, old: str, new: str) -> None:
        document = self._find(key)
        if document and old and old in document.text:
            document.text = document.text.replace(old, new, 1)
            self.answer.show(document)
        else:
            self.answer.show_lost_edit(new, self._origin)


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _about(path: str) -> Record:
    return {"title": _name(path), "type": PurePosixPath(path).suffix}
