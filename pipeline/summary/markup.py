"""A summary that was written as JSON, HTML or in an agent's own tags, as Markdown."""

import json
import re
import textwrap
from collections.abc import Iterator

from parsers.errors import ParseError
from parsers.fences import fenced

_FENCED = re.compile(r"\A[^{<`]{0,300}```(?:json|html|xml)?\n(\s*[{<].*)\n```[^`]{0,300}\Z", re.DOTALL)
_HTML = re.compile(r"<(?:!doctype|html|body|div|h[1-4]|p|ul|ol)\b", re.IGNORECASE)
_ELEMENT = re.compile(r"^[ \t]*<([a-z][a-z_-]{2,40})>(.*?)</\1>[ \t]*$", re.MULTILINE | re.DOTALL)
_WHOLE = ("summary", "state_snapshot")
_THINKING = ("analysis", "scratchpad", "thinking")
_MOST_TAGS = 200  # each that is never closed is searched to the end
_DEEPEST = 8


def without_markup(summary: str) -> str:
    """Any other text is returned as it is."""
    text = (whole[1] if (whole := _FENCED.match(summary)) else summary).strip()
    if text.startswith("{"):
        return _from_json(text) or summary
    if _HTML.match(text):
        return _from_html(text) or summary
    if len(re.findall(r"(?m)^[ \t]*<[a-z]", text)) > _MOST_TAGS:
        return summary
    is_tagged = _ELEMENT.match(text) or any(element[1] in _WHOLE for element in _ELEMENT.finditer(text))
    return _from_tags(text) if is_tagged else summary


def _from_json(text: str) -> str:
    try:
        fields = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return ""
    if len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
        fields = inner
    return "\n".join(line for key, value in fields.items() for line in (f"## {_words(key)}", *_bullets(value, 0)))


def _bullets(value: object, depth: int) -> Iterator[str]:
    indent = "  " * depth
    if isinstance(value, list) and depth < _DEEPEST:
        for entry in value:
            if isinstance(entry, dict) and all(map(_is_one_line, entry.values())):
                said = "; ".join(f"{_words(key)}: {_plain(field)}" for key, field in entry.items())
                yield from _bullets(said, depth)
            else:
                yield from _bullets(entry, depth + isinstance(entry, list))
    elif isinstance(value, dict) and depth < _DEEPEST:
        for key, field in value.items():
            if _is_one_line(field):
                yield f"{indent}- {_words(key)}: {_plain(field)}"
            else:
                yield from (f"{indent}- {_words(key)}:", *_bullets(field, depth + 1))
    elif isinstance(value, str) and "\n" in value:
        yield fenced(value)
    elif value not in (None, ""):
        yield f"{indent}- {_plain(value)}"


def _is_one_line(value: object) -> bool:
    return not isinstance(value, list | dict) and "\n" not in str(value)


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _words(key: str) -> str:
    """Such as "next steps" for next_steps or nextSteps. A file's name or a constant stays."""
    return re.sub(r"_|(?=[A-Z])", " ", key).lower() if re.fullmatch(r"[a-z]+(?:[_A-Z][a-z]+)+", key) else key


def _from_html(text: str) -> str:
    from parsers.pages.markup import markdown_of

    try:
        return markdown_of(text)
    except ParseError:
        return ""


def _from_tags(text: str) -> str:
    """Claude Code and Gemini CLI think aloud in one element, and then write their summary in another."""
    has_whole = any(element[1] in _WHOLE for element in _ELEMENT.finditer(text))

    def section(element: re.Match[str]) -> str:
        name, inside = element[1], textwrap.dedent(element[2]).strip()
        if name in _WHOLE:
            return _ELEMENT.sub(section, inside) if _ELEMENT.match(inside) else inside
        return "" if has_whole and name in _THINKING else f"## {_words(name)}\n{inside}"

    return _ELEMENT.sub(section, text)
