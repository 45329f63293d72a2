"""ChatGPT's canvas, replayed from its calls to the `canmore` tool."""

import json

from parsers.chats.documents import Answer, Document, language_of
from parsers.limits import TEXT_CHARS
from parsers.origin import Origin
from parsers.values import Record, string, table, tables

_WHOLE_DOCUMENT = frozenset({".*", "^.*$", "(?s).*", ".+", r"[\s\S]*", r"^[\s\S]*$"})
_PATTERN_SECONDS = 0.5
_PATTERN_CHARS = 20_000


class Canvas:
    def __init__(self, answer: Answer, origin: Origin) -> None:
        self._answer, self._origin = answer, origin
        self._by_id: dict[str, Document] = {}
        self._latest: Document | None = None
        self._patient = True

    def call(self, recipient: str, arguments: str, reply: Record) -> None:
        """`reply` is the message after the call. Only it names the document, or says that the call failed."""
        try:
            request = table(json.loads(arguments, strict=False))
        except ValueError:
            self._origin.lose("unreadable canvas call(s)")
            return
        metadata = table(reply.get("metadata"))
        about = table(metadata.get("canvas"))
        if about.get("is_failure") or table(reply.get("content")).get("content_type") == "system_error":
            return
        document_id = string(about.get("textdoc_id") or request.get("textdoc_id"))
        if recipient.endswith("create_textdoc"):
            language = language_of(string(request.get("type")))
            document = Document(string(request.get("name")) or "canvas", language, string(request.get("content")))
            self._answer.show(document)
        elif recipient.endswith("update_textdoc"):
            language = language_of(string(about.get("textdoc_type")))
            known = self._by_id.get(document_id) if document_id and self._by_id else self._latest
            document = known or Document(string(about.get("title")) or "canvas", language, "")
            for update in tables(request.get("updates")):
                self._update(document, update)
        else:
            return
        self._latest = document
        if document_id:
            self._by_id[document_id] = document

    def _update(self, document: Document, update: Record) -> None:
        pattern, replacement = string(update.get("pattern")), string(update.get("replacement"))
        if pattern in _WHOLE_DOCUMENT:
            text: str | None = replacement
        else:
            text = self._substitute(pattern, replacement, document.text, bool(update.get("multiple")))
        if text is None:
            self._answer.show_lost_edit(replacement, self._origin)
        else:
            document.text = text
            self._answer.show(document)

    def _substitute(self, pattern: str, replacement: str, text: str, everywhere: bool) -> str | None:
        # The pattern comes from the file, and unlike `re` this module can give up on one that would run for ever.
        import regex

        # Large counted repeats are unrolled when compiled, which no time limit covers.
        if not self._patient or len(pattern) > _PATTERN_CHARS or regex.search(r"(?<!\\)\{\d{3}|\d\}\)+\{", pattern):
            return None
        room = TEXT_CHARS

        def expand(match: regex.Match[str]) -> str:
            nonlocal room
            room -= len(replacement) + replacement.count("\\") * len(match[0])
            if room < 0:
                raise TimeoutError
            try:
                return match.expand(replacement)
            except (regex.error, IndexError):  # code with backslashes of its own
                return replacement

        try:
            edited, count = regex.subn(
                pattern, expand, text, count=0 if everywhere else 1, flags=regex.DOTALL, timeout=_PATTERN_SECONDS
            )
        except TimeoutError:
            self._patient = False
            return None
        except (regex.error, RecursionError, OverflowError):
            return None
        return edited if count else None
