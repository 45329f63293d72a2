"""Finding the value that goes with a secret's name: `DB_PASSWORD=...`, `"token": "..."`, "my password is ..."."""

import re

from bundles import secret_patterns as patterns
from bundles.secret_values import is_code, is_literal, is_random, is_word, names_a_secret

Span = tuple[int, int]

_QUOTED = (
    r"""(?:[brfu@]|[A-Z]\w{0,20}\()?(?:\\"(?P<escaped>[^"\n]{1,4000}?)\\"|"(?P<double>(?:[^"\\\n]|\\.){0,4000}+)"|"""
    r"""'(?P<single>(?:[^'\\\n]|\\.){0,4000}+)'|(?:[`“„«‘「]|\*\*) ?(?P<typed>[^`”“»’」\n]{1,200}?) ?(?:[`”“»’」]|\*\*))"""
)
# Stops at CJK text, which follows a value with no space between, and at the next field of a URL or connection string.
_BARE = r"""(?:(?!\\[nr"]|[&;,][\w ]{1,30}=|</)[^\s"'`\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]){1,4000}"""


def value_after_name(text: str, start: int, end: int, kind: str) -> Span | None:
    """The secret that the name ending at text[start:end] introduces, if there is one."""
    before = text[max(0, start - 60) : start].rpartition("\n")[2]
    name = text[start:end]
    qualifier = before.rstrip(" _-.").lower()
    if qualifier.endswith(patterns.HARMLESS_QUALIFIERS) and kind != "password":
        return None
    if (
        name.lower() in ("pass", "pw", "pwd", "auth")
        and before[-1:].isalpha()
        and not name.istitle()
        and not qualifier.endswith("db")
    ):
        return None  # bypass, compass, OLDPWD

    link = re.compile(patterns.ASSIGNS).match(text, end)
    spoken = None if link else re.compile(patterns.SAYS, re.IGNORECASE).match(text, end)
    if not link and not spoken and text[end : end + 1] != " ":
        return None
    found = _value_at(text, joint.end() if (joint := link or spoken) else end + 1)
    if not found:
        return None
    span, quoted = found
    value, after = text[span[0] : span[1]], text[span[1] : span[1] + 60].partition("\n")[0]
    if not joint and not quoted and value.isalpha():
        return None  # the commonest case by far: the next word of a sentence
    if not is_literal(value):
        return None

    if kind in ("token", "api-key"):
        credential = qualifier.endswith(patterns.CREDENTIAL_QUALIFIERS) or (name.isupper() and name.startswith("TOKEN"))
        secret = _is_key(value, quoted, credential, kind) and (bool(joint) or credential or kind == "token")
    elif name.lower() in ("pass", "pw") and not before.endswith(("_", "-")) and not (link and link["sign"]):
        secret = False  # the verb
    elif link:
        secret = _is_assigned(value, quoted, name, link, before, after)
    elif spoken:
        secret = _is_spoken(value, quoted, kind, before, after)
    else:
        secret = _is_adjacent(value, quoted, kind, before)
    return span if secret else None


def _value_at(text: str, position: int) -> tuple[Span, bool] | None:
    if quoted := re.compile(_QUOTED).match(text, position):
        return quoted.span(quoted.lastgroup or 0), True
    bare = re.compile(_BARE).match(text, position + (text[position : position + 1] in "\"'"))
    if not bare:
        return None
    value = bare[0].rstrip(".,;:")
    if not any(opener in value for opener in "([{"):
        value = value.rstrip(".,;:)]}")
    return (bare.start(), bare.start() + len(value)), False


def _is_key(value: str, quoted: bool, credential: bool, kind: str) -> bool:
    """Keys and tokens are generated, and both words have many harmless uses, so the value has to look the part."""
    if not quoted and is_code(value):
        return False
    if not re.fullmatch(r"[\w.~+/=|:%!@#$*-]+", value) or re.fullmatch(r"0x[0-9a-fA-F]{40}|pk_\w+", value):
        return False
    if credential:
        has_digits = bool(re.search(r"\d\d|\d[A-Za-z]", value))
        return (
            is_random(value)
            or (value.isascii() and len(value) >= 8 and has_digits)
            or (len(value) >= 24 and value.isalnum())
        )
    return is_random(value, shortest=12 if kind == "token" else 24)


def _is_assigned(value: str, quoted: bool, name: str, link: re.Match[str], before: str, after: str) -> bool:
    if link["element"] == ">":
        return after.startswith("</") and not names_a_secret(value)
    setting = (name.isupper() and name != "PASS") or (before.endswith("_") and name.isupper())
    if link["call"]:  # define("DB_PASSWORD", "..."), but not ["password", "email"]
        return (
            not names_a_secret(value)
            and " " not in value
            and (
                not re.fullmatch(r"[\w.-]*", value)
                or any(map(str.isdigit, value))
                or (setting and value.islower() and "_" not in value)
            )
        )
    if quoted:
        if " " in value or not value.isascii():  # a passphrase, unless it reads as a label or a message
            label = value[0].isupper() or not value.isascii() or value[0] in " +,)" or names_a_secret(value)
            return (" " not in value and any(map(str.isdigit, value))) or not label
        return not (names_a_secret(value) and re.search(r"[_.#/-]|^[a-z]+[A-Z]|^[A-Z][a-z]+:?$", value) and not setting)
    tight = link[0] == "="
    in_code = after.startswith((",", ")", ";", " }", "}", " =", " +", " ?", " |", " if ", " or "))
    if tight and setting and not in_code and re.fullmatch(r"[\w-]+", value):
        return True  # a line of a .env file has no variables
    if is_code(value) or value[0] == "=":
        return False
    if not is_word(value):
        return (
            len(value) >= 4
            and not (value.istitle() and "." in value)
            and not re.fullmatch(r"(?:[A-Z][a-z]+){2,}\??", value)
        )
    if tight and (before.endswith((";", "?", "&")) or re.search(r"--[\w-]*$", before)):
        return True  # a connection string, a query or an option
    alone_on_line = re.fullmatch(r"[\s>*-]*(?:export )?[\w.-]*", before) and re.fullmatch(r"\s*(?:#.*)?", after)
    if not alone_on_line or not value.isascii() or len(value) < 4:
        return False
    return setting or (
        link[0] in ("=", ": ")
        and not names_a_secret(value)
        and not value.endswith(("ed", "ing"))
        and name.lower() != "pass"
    )


def _is_spoken(value: str, quoted: bool, kind: str, before: str, after: str) -> bool:
    if quoted:
        return not is_code(value) or any(map(str.isdigit, value))
    if not is_word(value):
        return (
            len(value) >= 4
            and not is_code(value)
            and not re.fullmatch(r"\d+[-–]\w+|\d{1,3}\W*|\**[^\W\d]+[?*]+", value)
        )
    is_mine = not set(patterns.POSSESSIVES).isdisjoint(before.lower().split()[-2:])
    ends_sentence = after[:1] in ("", ".", ",", ";", "\r") or after.startswith(" and ")
    return (
        kind == "password"
        and is_mine
        and ends_sentence
        and len(value) >= 5
        and not value.endswith(("ed", "ing", "ble"))
    )


def _is_adjacent(value: str, quoted: bool, kind: str, before: str) -> bool:
    """Only a space lies between: `--password hunter2`, "log in with password Tr0ub4dor"."""
    if " " in value or (not quoted and is_code(value)) or value.startswith("-"):
        return False
    if re.search(r"(?:^| )--[\w-]*$", before):
        return quoted or not is_word(value)
    if kind != "password":
        return is_random(value)
    return len(value) >= 6 and any(map(str.isdigit, value)) and not re.fullmatch(r"\d+[-–]\w+|\W.*|.*[=/].*", value)
