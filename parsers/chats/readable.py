"""The words in a card, a widget, a block or a tool call that has no reader of its own."""

import json
import re

from parsers.fences import fenced
from parsers.injected import is_work
from parsers.origin import Origin
from parsers.values import Record, first, string, table, tables

_NOT_WORDS_KEY = re.compile(
    r"(?:^|_)(?:u?u?ids?|type|kind|status|timestamp|signature|colou?r|style|flags|citations|latitude|longitude)$"
    r"|[a-z]Ids?$|_at$|^loading_"
)
_NOT_WORDS = re.compile(r"turn\d++[a-z]++\d++|\S{300,}+")  # a reference to a search result, or encoded data
_SHOWN_TOOL = re.compile(r"display|compose|widget|card|ask_?user|question", re.IGNORECASE)
# Their input asks for something, and the answer says what came of it.
_QUIET_TOOL = re.compile(
    r"search|fetch|brows|web|read|view|list|get|find|query|grep|look|recent|memory|^bio$|think|todo|screenshot|verif"
    r"|eval|exec|container|computer|image_gen|dalle|^t2uay3k|^api_tool|^done$|snip|run_script",
    re.IGNORECASE,
)
_OPTION_KEYS = ("label", "title", "text", "description")
_PROSE_WORDS = 8
_DEPTH = 8


def outline(value: object, depth: int = 0) -> str:
    """Nested data as a Markdown list, without its ids and settings.

    {"title": "Soup", "steps": [{"id": "1", "text": "Boil"}]} gives "- title: Soup", "- steps:" and "  - text: Boil".
    """
    if not isinstance(value, dict | list):
        return (
            "" if value is None or isinstance(value, bool) or _NOT_WORDS.fullmatch(str(value)) else str(value).strip()
        )
    if depth > _DEPTH:
        return ""
    lines = []
    for key, item in value.items() if isinstance(value, dict) else (("", item) for item in value):
        if _NOT_WORDS_KEY.search(key) or not (text := outline(item, depth + 1)):
            continue
        nested, label = isinstance(item, dict | list), f"{key.replace('_', ' ')}:" if key else ""
        if nested and not key and "\n  " not in text:
            text, nested = text[2:].replace("\n- ", "; "), False
        lines.append(f"- {label}\n{text}" if nested else f"- {label} {text}" if key else f"- {text}")
    return "\n".join(line.replace("\n", "\n  ") for line in lines)


def decoded(value: object) -> object:
    """Data that may have been stored as JSON in a string."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            pass
    return value


def unknown_block(kind: object, block: Record, origin: Origin, *, in_answer: bool) -> str:
    """An answer's block gives its words. In a prompt they may not be the person's, so it is only counted."""
    if in_answer and not is_work(str(kind)):
        words = first(block, "text", "content", "markdown")
        if string(words).strip():
            return string(words)
        if _has_prose(block):
            return outline(block)
    origin.skip_unknown(kind)
    return ""


def tool_call(name: str, request: object) -> str:
    """What the person saw of a call, or what it wrote somewhere. Empty for a call that only looks something up."""
    if (words := shown(name, request)) or _QUIET_TOOL.search(name) or not _has_prose(request):
        return words
    return f"Sent to {name}:\n{outline(request)}"


def shown(name: str, request: object) -> str:
    """The questions, drafts, widget or card that a call put on the screen."""
    fields = table(request)
    if asked := questions(fields):
        return asked
    if "compose" in name and (written := _drafts(fields)):
        return written
    if code := string(fields.get("widget_code")):
        return fenced(code, "html", string(fields.get("title")) or "widget")
    return outline(request) if _SHOWN_TOOL.search(name) else ""


def questions(request: Record) -> str:
    """Questions with their buttons, without which a reply such as "the last one" means nothing."""
    asked = []
    for question in tables(decoded(request.get("questions"))):
        options = question.get("options")
        if not (text := string(first(question, "question", "title"))):
            return ""
        labels = (
            string(option) or ": ".join(filter(None, (string(table(option).get(key)) for key in _OPTION_KEYS)))
            for option in (options if isinstance(options, list) else ())
        )
        asked.append("\n".join([text, *(f"- {label}" for label in labels if label)]))
    return "\n\n".join(asked)


def draft(body: str, subject: str, title: str) -> str:
    """A drafted message or text, as a document."""
    return fenced(f"Subject: {subject}\n\n{body}" if subject else body, "markdown", title or subject)


def _drafts(request: Record) -> str:
    drafts = []
    for variant in tables(decoded(request.get("variants"))) or [request]:
        if body := string(variant.get("body")):
            title = ", ".join(filter(None, (string(request.get("summary_title")), string(variant.get("label")))))
            drafts.append(draft(body, string(variant.get("subject")), title))
    return "\n\n".join(drafts)


def _has_prose(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_prose, value.values() if isinstance(value, dict) else value))
    text = string(value)
    return text.count(" ") >= _PROSE_WORDS - 1 or (len(text) > 3 * _PROSE_WORDS and not text.isascii())
