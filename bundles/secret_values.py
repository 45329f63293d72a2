"""Telling a secret value from the code, placeholders and prose that stand in the same places."""

import re

from bundles.secret_patterns import ORDINARY_WORDS, PLACEHOLDER

# These go through re's own cache, so each is compiled on first use.
_EXPRESSION = r"[$@&*!]{0,2}[A-Za-z_][\w$]*(?:(?:\??\.|->|::)[A-Za-z_#][\w$]*)*(?:!?\(.*|\[.*|<[A-Za-z].*)"
_ATTRIBUTE = r"[$@&*]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_#]\w*)+!?"
_VARIABLE = r"[$@&*:!]{0,2}(?:_*[a-z]+\d?(?:_[a-z]+\d?)+|_*[a-z]+(?:[A-Z][a-z]+)+\d?|[A-Z]+\d?(?:_[A-Z]+\d?)+)|[$@&*:!_][A-Za-z_]+"
_NAMES_A_SECRET = r"(?i)pass|pwd?\b|secret|token|key|hash|cred"
_PATH = r"(?:~|\.{0,2})/[\w.-]+/[a-z_./-]*$|~/|\./|[A-Za-z]:\\|[a-z]+://|arn:|.*\.(?:pem|key|json|txt|ya?ml|env|p12)$"


def is_placeholder(value: str) -> bool:
    return "[REDACTED" in value or bool(re.search(PLACEHOLDER, value[:300], re.IGNORECASE))


def is_literal(value: str) -> bool:
    """Whether text that stands where a password goes is one, and not a word about one or a pointer to one."""
    return (
        len(value) >= 3
        and value.lower() not in ORDINARY_WORDS
        and any(character.isalnum() for character in value)
        and not is_placeholder(value)
        and not re.match(_PATH, value)
        and not re.fullmatch(r"[A-Z]+\d?(?:_[A-Z]+\d?)+|\$[A-Z][A-Z\d_]+", value)  # the name of a variable
    )


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression or a variable."""
    if value[0] in "([{<" or re.fullmatch(r"(?i)(?:new|old)?(?:pass(?:word)?|pwd?|key|token|secret)\d", value):
        return True
    if (
        is_random(head := re.split(r"[.(\[]", value)[-1 if "." in value and value[-1].isalnum() else 0])
        and len(head) > 15
    ):
        return False
    if call := re.fullmatch(_EXPRESSION, value):
        return not re.search(r"^[^.]*\d[^.]*[(\[<]\w*$|^\w*[(\[]\w*[)\]][\w!#@]", call[0])  # as in Pa5s(word
    if re.fullmatch(_ATTRIBUTE, value):
        return not re.search(r"\d\d|\d[a-z]", value)
    return bool(re.fullmatch(_VARIABLE, value)) and not is_random(value)


def names_a_secret(value: str) -> bool:
    """Whether the value is a field name or a label, such as "user-password" or "Password is required"."""
    return bool(re.search(_NAMES_A_SECRET, value)) and not re.search(r"[\d@#$%^&]", value)


def is_word(value: str) -> bool:
    """Whether the value could be a word of a sentence: letters, without odd capitals."""
    return all(
        part.isalpha() and (part[1:].islower() or part.isupper() or part == part.lower())
        for part in re.split("[-'’/]", value)
    )


def is_random(value: str, shortest: int = 12) -> bool:
    """Whether the value looks generated: digits and capitals come and go more often than in any name."""
    if len(value) < shortest or not value.isascii() or " " in value:
        return False
    sample = value[:200]
    switches = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", sample))
    humps = len(re.findall(r"[a-z][A-Z]{2}|[A-Z][a-z][A-Z]", sample))
    return (
        switches >= 3
        or switches + humps >= 4
        or bool(switches and re.search(r"[A-Za-z\d]{16}", sample) and re.search(r"\d{3}", sample))
    )
