"""Telling a secret value from the code, placeholders and prose that stand in the same places."""

import re

from bundles.secret_patterns import ORDINARY_WORDS, PLACEHOLDER

_SAMPLE = 300  # characters; enough to judge by, and it bounds the work

# These go through re's own cache, so each is compiled on first use.
_DOTTED = r"[$@&*!]{0,2}[A-Za-z_][\w$]*(?:(?:\??\.|->|::)[A-Za-z_#][\w$]*)*"
_CAPITALS = r"[A-Z]+\d?(?:_[A-Z]+\d?)+"
_VARIABLE = (
    rf"[$@&*:!]{{0,2}}(?:_*[a-z]+\d?(?:_[a-z]+\d?)+|_*[a-z]+(?:[A-Z][a-z]+)+\d?|{_CAPITALS})|[$@&*:!_][A-Za-z_]+"
    r"|(?i:(?:new|old)?(?:pass(?:word)?|pwd?|key|token|secret)_?\d)"
)
_PATH = r"\.{0,2}/[\w.-]+/[a-z_./-]*$|~/|\./|[A-Za-z]:\\|[a-z]+://|arn:|.*\.(?:pem|key|json|txt|ya?ml|env|p12)$"


def has_digit(value: str) -> bool:
    return bool(re.search(r"\d", value))


def is_placeholder(value: str) -> bool:
    if "[REDACTED" in value:
        return True
    if not re.search(PLACEHOLDER, value[:_SAMPLE].lower()):
        return False
    # A generated secret can hold `$(` or "xxx" by chance.
    return value.startswith(("${", "$(", "{", "<")) or not is_random(value)


def is_literal(value: str) -> bool:
    """Whether text that stands where a password goes is one, and not a word about one or a pointer to one."""
    return (
        len(value) >= 3
        and value.lower() not in ORDINARY_WORDS
        and any(map(str.isalnum, value))
        and not is_placeholder(value)
        and not re.match(_PATH, value[:_SAMPLE])
        and not re.fullmatch(rf"{_CAPITALS}|\$[A-Z][A-Z\d_]+", value)  # the name of a variable
    )


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression or a variable."""
    if value[0] in "([{<":
        return True
    dotted = re.match(_DOTTED, value)
    name, rest = (dotted[0], value[dotted.end() :]) if dotted else ("", value)
    if any(is_random(part, shortest=16) for part in name.split(".")):
        return False
    if name and rest.startswith(("(", "!(", "[", "<")):
        return not re.match(r"[(\[<]\w*[)\]][\w!#@]", rest) and not (is_random(name, shortest=6) and "." not in name)
    if rest in ("", "!") and re.search(r"\.|->|::", name):
        return not re.search(r"\d\d$|\d[a-z]+$", name)
    return bool(re.fullmatch(_VARIABLE, value))


def names_a_secret(value: str) -> bool:
    """Whether the value is a field name or a label, such as "user-password" or "Password is required"."""
    return bool(re.search(r"pass|pwd?\b|secret|token|key|hash|cred", value.lower())) and not re.search(
        r"[\d@$%^&]", value
    )


def is_word(value: str) -> bool:
    """Whether the value could be a word of a sentence: letters, without odd capitals."""
    parts = re.split("[-'’/]", value)
    return all(part.isalpha() and (part[1:] == part[1:].lower() or part.isupper()) for part in parts)


def is_random(value: str, shortest: int = 12) -> bool:
    """Whether the value looks generated: digits and capitals come and go more often than in any name."""
    if len(value) < shortest or not value.isascii() or " " in value:
        return False
    sample = value[:_SAMPLE]
    switches = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", sample))
    humps = len(re.findall(r"[a-z][A-Z]{2}|[A-Z][a-z][A-Z]", sample))
    if switches >= 3 or switches + humps >= 4:
        return True
    return bool(switches and re.search(r"[A-Za-z\d]{16}", sample) and re.search(r"\d{3}", sample))


def is_distinctive(secret: str) -> bool:
    """Whether the value can only be the secret, wherever it stands. "postgres" or "123456" means other things too."""
    return 7 <= len(secret) <= 500 and not is_word(secret.replace("_", "-")) and not secret.isdigit()
