"""Finding the value that goes with a secret's name: `DB_PASSWORD=...`, `"token": "..."`, "my password is ..."."""

import re

from bundles import secret_patterns as patterns
from bundles.secret_values import has_digit, is_code, is_literal, is_random, is_word, names_a_secret

Span = tuple[int, int]

_NEARBY = 60  # characters of context on each side
_JUDGED = 120  # of an unquoted value; the rest is read only once it is known to be a secret
_QUOTED = (
    r"(?:[brfu@]|Secret\w{0,9}\()?"
    r"""(?:\\"(?P<escaped>[^"\n]+?)\\"|"(?P<double>(?:[^"\\\n]|\\.)*+)"|'(?P<single>(?:[^'\\\n]|\\.)*+)'"""
    r"|(?:[`“„«‘「]|\*\*) ?(?P<typed>[^`”“»’」\n]{1,200}?) ?(?:[`”“»’」]|\*\*))"
)
# Ends at a line break written as \n, at the next field of a URL or connection string, and at a closing tag.
_BARE = r"""(?:[!#-%(-+\--:=-\[\]-_a-~¡-ԯ€]++|(?!\\[nr"]|[&;,][\w ]{1,30}=|</)[\\&;,<]|'(?=\w))++"""
_SHORT_NAMES = ("pass", "pw", "pwd", "auth")


class _Candidate:
    """A name, the value after it, and the text on either side within the line."""

    def __init__(self, text: str, name: Span, value: Span, quoted: bool) -> None:
        self.before = text[max(0, name[0] - _NEARBY) : name[0]].rpartition("\n")[2]
        self.name = text[name[0] : name[1]]
        self.value = text[value[0] : value[1]]
        self.after = text[value[1] : value[1] + _NEARBY].partition("\n")[0]
        self.quoted = quoted
        self.qualifier = self.before.rstrip(" _-.").lower()
        self.is_setting = self.name.isupper() and (self.name != "PASS" or self.before.endswith("_"))


def value_after_name(text: str, name: Span, kind: str) -> Span | None:
    """Where the secret that this name introduces lies, if it introduces one."""
    link = re.compile(patterns.ASSIGNS).match(text, name[1])
    joint = link or re.compile(patterns.SAYS, re.IGNORECASE).match(text, name[1])
    if not joint and not text.startswith(" ", name[1]):
        return None
    start = joint.end() if joint else name[1] + 1
    if quoted := re.compile(_QUOTED).match(text, start):
        span = quoted.span(quoted.lastgroup or 0)
    else:
        start += text.startswith(("'", '"'), start)  # a quote that is never closed
        span = _bare_value(text, start, start + _JUDGED)
        if span[0] == span[1] or (not joint and text[span[0] : span[1]].isalpha()):
            return None  # the commonest case by far: the next word of a sentence

    found = _Candidate(text, name, span, bool(quoted))
    if len(found.value) < 3 or _is_another_word(found, kind, link, joint):
        return None
    if kind in ("token", "api-key"):
        secret = _is_key(found, kind, joined=bool(joint))
    elif link:
        secret = _is_assigned(found, link)
    elif joint:
        secret = _is_spoken(found, kind, joint[0])
    else:
        secret = _is_adjacent(found, kind)
    if not secret or not is_literal(found.value):
        return None
    return span if quoted else _bare_value(text, start, len(text))


def _bare_value(text: str, start: int, limit: int) -> Span:
    bare = re.compile(_BARE).match(text, start, limit)
    value = bare[0] if bare else ""
    has_bracket = "(" in value or "[" in value or "{" in value
    return start, start + len(value.rstrip(".,;:" if has_bracket else ".,;:)]}"))


def _is_another_word(found: _Candidate, kind: str, link: re.Match[str] | None, joint: re.Match[str] | None) -> bool:
    """As in "public key", "compass", "pass 100 rows" and a test runner's "PASS: name"."""
    name = found.name.lower()
    if kind != "password" and found.qualifier.endswith(patterns.HARMLESS_QUALIFIERS):
        return True
    if name == "pwd" and found.value.startswith("/"):
        return True
    if name not in _SHORT_NAMES or found.before.endswith(("_", "-")) or found.qualifier.endswith("db"):
        return False
    if found.before[-1:].isalpha():
        return not found.name.istitle()
    if name != "pass":
        return False
    if not link:
        return found.qualifier.endswith(patterns.KINDS_OF_PASS) or not (joint and joint[0] == " is ")
    return not link["sign"] or (found.name == "PASS" and link["sign"] == ":")


def _is_key(found: _Candidate, kind: str, joined: bool) -> bool:
    """Keys and tokens are generated, and both words have many harmless uses, so the value has to look the part."""
    value = found.value
    if not has_digit(value) and (len(value) < 12 or value.islower()) and not value.isalpha():
        return False
    if not found.quoted and (is_code(value) or value.endswith(("Key", "Token", "Type", "Types"))):
        return False
    if not re.fullmatch(r"[\w.~+/=|:%!@#$*-]+", value) or re.fullmatch(r"0x[0-9a-fA-F]{40}|pk_\w+", value):
        return False  # the last two are a wallet's address and a publishable key
    if found.qualifier.endswith(patterns.CREDENTIAL_QUALIFIERS) or (kind == "token" and found.is_setting):
        chosen = joined and len(value) >= 6 and value.isascii() and bool(re.search(r"\d\d|\d[A-Za-z]", value))
        unbroken = joined and len(value) >= 16 and value.isascii() and value.isalnum()
        return chosen or unbroken or is_random(value)
    return is_random(value) if kind == "token" else joined and is_random(value, shortest=24)


def _is_assigned(found: _Candidate, link: re.Match[str]) -> bool:
    value = found.value
    if link["element"] == ">":
        return found.after.startswith("</") and not names_a_secret(value)
    if link["call"]:  # define("DB_PASSWORD", "..."), but not the list ["password", "email"]
        if " " in value or names_a_secret(value) or re.fullmatch(r"[a-z_]*pass[a-z_]*\d", value):
            return False
        is_field_name = re.fullmatch(r"[A-Za-z_.-]+", value)
        return not is_field_name or (found.is_setting and value.isalpha() and not value.isupper())
    return _is_assigned_string(found) if found.quoted else _is_assigned_bare(found, link[0])


def _is_assigned_string(found: _Candidate) -> bool:
    value = found.value
    if " " in value:  # a passphrase, unless it reads as a message or as the gap between two strings
        return value.isascii() and (value[0].islower() or value[0].isdigit()) and not names_a_secret(value)
    if not value.isascii():  # most likely the translation of a label
        return not is_word(value.rstrip(":："))
    is_field_name = names_a_secret(value) and re.search(r"[_.#/-]|^[a-z]+[A-Z]|^[A-Z][a-z]+:?$", value)
    return found.is_setting or not is_field_name


def _is_assigned_bare(found: _Candidate, link: str) -> bool:
    value = found.value
    in_code = found.after.startswith((",", ")", ";", " }", "}", " =", " +", " ?", " |", " if ", " or "))
    if link == "=" and found.is_setting and not in_code and re.fullmatch(r"[\w-]+", value):
        return True  # a line of a .env file has no variables
    if is_code(value) or value[0] == "=" or len(value) < 4:
        return False
    if not is_word(value):
        return not re.fullmatch(r"(?:[A-Z][a-z]+){2,}\??|[A-Z][a-z]+[?*]+", value)  # a type
    if link == "=" and re.search(r"[;?&]$|--[\w-]*$", found.before):
        return True  # a connection string, a query or an option
    alone_on_line = re.fullmatch(r"[\s>*-]*[\w.-]*", found.before) and re.fullmatch(r"\s*(?:#.*)?", found.after)
    if not alone_on_line or not value.isascii():
        return False
    is_yaml_or_properties = (link == ": " and found.name != "Secret") or (link == "=" and not found.before.isspace())
    return found.is_setting or (is_yaml_or_properties and not names_a_secret(value) and not _is_predicate(value))


def _is_spoken(found: _Candidate, kind: str, joint: str) -> bool:
    value = found.value
    if found.quoted:
        return (kind == "password" or " " not in value) and (has_digit(value) or not is_code(value))
    owners = set(found.before.lower().split()[-2:]).intersection(patterns.OWNERS)
    is_mine = kind == "password" and "my" in owners
    if not is_word(value):
        is_prose = re.fullmatch(r"\d+[-–]\w+|\d{1,3}\W*|\**[^\W\d]+[?*]+|[$€£¥][\d.,]+", value)
        return len(value) >= 4 and not is_prose and (not is_code(value) or (is_mine and value.isidentifier()))
    if kind != "password" or len(value) < 5 or _is_predicate(value):
        return False
    ends_sentence = found.after[:1] in ("", ".", ",", ";", "\r") or found.after.startswith(" and ")
    return not joint.endswith(" to ") and bool(owners) and (is_mine or ends_sentence)


def _is_predicate(word: str) -> bool:
    return word.endswith(("ed", "ing", "ble", "ly"))


def _is_adjacent(found: _Candidate, kind: str) -> bool:
    """Only a space lies between: `--password hunter2`, "log in with password Tr0ub4dor"."""
    value = found.value
    if " " in value or value.startswith("-") or (not found.quoted and is_code(value)):
        return False
    if re.search(r"(?:^| )--[\w-]*$", found.before):
        return found.quoted or not is_word(value)
    if kind != "password":
        return is_random(value)
    return len(value) >= 6 and has_digit(value) and not re.fullmatch(r"\d+[-–]\w+|\W.*|.*[=/].*", value)
