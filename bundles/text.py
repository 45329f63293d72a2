"""Keeping the conversation's words inside the line or the fence that holds them."""

import re

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else CONTROL.sub(" ", text)).split())


def fenced(code: str, language: str) -> str:
    code = CONTROL.sub("", code)
    marks = "`" * max((len(run) + 1 for run in re.findall(r"`{3,}", code)), default=3)
    return f"{marks}{re.sub(r'[^A-Za-z0-9+#.-]', '', language)}\n{code}\n{marks}"


def is_named_in(name: str, text: str) -> bool:
    """Whether `name` stands in `text` as itself, and not only inside a longer identifier."""
    start = text.find(name)
    while start >= 0:
        neighbours = text[max(0, start - 1) : start] + text[start + len(name) : start + len(name) + 1]
        if not any(character.isascii() and (character.isalnum() or character == "_") for character in neighbours):
            return True
        start = text.find(name, start + 1)
    return False


def shortened(text: str, limit: int) -> str:
    """Cut at a word, visibly."""
    if len(text) <= limit:
        return text
    cut = text.rfind(" ", limit // 2, limit)
    return f"{text[: cut if cut > 0 else limit].rstrip(',;: ')} …"
