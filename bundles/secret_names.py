"""Finding the value that goes with a secret's name: `DB_PASSWORD=...`, `"token": "..."`, "my password is ..."."""

import re

from bundles import secret_patterns as patterns
from bundles import secret_words as words
from bundles.secret_values import (
    DOUBTFUL,
    Found,
    has_digit,
    is_code,
    is_gibberish,
    is_identifier,
    is_literal,
    is_password_like,
    is_random,
    is_type,
    is_word,
    may_be_password,
    names_a_secret,
    reads_as_prose,
    stands_out,
)

Span = tuple[int, int]

_NEARBY = 60  # characters of context on each side
_JUDGED = 120  # of an unquoted value; the rest is read only once it is known to be a secret
_QUOTED = (
    r"(?:(?:Secret\w{0,9}|\[\]byte|(?:new )?String|(?:String|Buffer)(?:::|\.)from|[\w.]{1,30}\.GetBytes)\()?[brfuNL@]?"
    r"""(?:\\"(?P<escaped>[^"\n]+?)\\"|"(?P<double>(?:[^"\\\n]|\\.)*+)"|'(?P<single>(?:[^'\\\n]|\\.)*+)'"""
    r"|&quot;(?P<entity>[^\n]{1,200}?)&quot;"
    r"|(?:[`“„«‘「]|\*\*) ?(?P<typed>[^`”“»’」\n]{1,200}?) ?(?:[`”“»’」]|\*\*))"
)
# Ends at a line break written as \n, at the next field of a URL or connection string, and at a closing tag.
_BARE = r"""(?:[!#-%(-+\--:=-\[\]-_a-~¡-ԯ€]++|(?!\\[nr"]|[&;,][\w ]{1,30}=|</)[\\&;,<]|'(?=\w))++"""
# An app password or a licence key: groups of one length.
_GROUPS = (
    r"(?:[A-Za-z\d]{4}(?: [A-Za-z\d]{4}){3,15}|[A-Z\d]{5}(?: [A-Z\d]{5}){3,7}"
    r"|[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,7}|[a-z]{4}(?:-[a-z]{4}){3})(?![\w-])"
)
_PHRASE = r"""[^\s"'`#=:;,()<>|{}]{1,30}(?: [^\s"'`#=:;,()<>|{}/\\&-]{1,30}){1,9}(?=[,;]| {0,9}(?:#|\r?\n|$))"""
_AFFIXED = r"^(?:un|in|im|non|over|under)|(?:al|ive|ous|ful|less|ic|[ao]ry|[ae]nt|ate|ete|ion|ish|ten|den|ward|where)$"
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


def value_after_name(text: str, name: Span, kind: str) -> Found | None:
    """The secret that this name introduces, if it introduces one."""
    link = re.compile(patterns.ASSIGNS).match(text, name[1])
    joint = link or re.compile(patterns.SAYS, re.IGNORECASE).match(text, name[1])
    if not (gap := joint or re.compile(r"[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?").match(text, name[1])):
        return None
    start = gap.end()
    if quoted := re.compile(_QUOTED).match(text, start):
        span = quoted.span(quoted.lastgroup or 0)
    else:
        start += text.startswith(("'", '"'), start)  # a quote that is never closed
        span = _bare_value(text, start, start + _JUDGED)
        if span[0] == span[1]:
            return None
        if (groups := re.compile(_GROUPS).match(text, start)) and (end := _end_of_groups(groups, bool(joint))):
            return start, end, kind
        if not joint and text[span[0] : span[1]].isalpha() and "-" not in text[max(0, name[0] - 20) : name[0]]:
            return None  # the commonest case by far: the next word of a sentence

    found = _Candidate(text, name, span, bool(quoted))
    if _is_another_word(found, kind, link, joint):
        return None
    if joint and not quoted and kind == "password" and (end := _end_of_phrase(text, start, found, joint[0])):
        return start, end, kind
    if len(found.value) < 3 or not is_literal(found.value) or not (verdict := _judge(found, kind, link, joint)):
        return None
    return *(span if quoted else _bare_value(text, start, len(text))), verdict


def _judge(found: _Candidate, kind: str, link: re.Match[str] | None, joint: re.Match[str] | None) -> str | None:
    """The kind of secret that the value is, DOUBTFUL, or None."""
    if link and link["wrap"] and not _stands_alone(found, link):
        return None
    if link and kind != "password" and len(found.value) < 16 and found.after.startswith("..."):
        return None  # only how such a key begins
    if link and " = " in link[0] and re.fullmatch(r"\s*(?:\w+, )+\w*", found.before) and found.after[1:2] == ",":
        return None  # in `user, password = "ann", ...` the first value is another name's
    if kind in ("token", "api-key"):
        is_flag = re.search(r" --[\w-]+-$", found.before) and not re.search(r"gpg|apt-key", found.before)
        secret = _is_key(found, kind, joined=bool(joint or is_flag) or (found.is_setting and is_random(found.value)))
        # A line of a .env file has no variables, so even words are a key if the name says that it is a credential.
        if link and link[0] == "=" and found.is_setting and found.qualifier.endswith(words.CREDENTIAL_QUALIFIERS):
            secret = secret or bool(re.fullmatch(r"[a-z]{8,}", found.value) and not names_a_secret(found.value))
    elif link and found.quoted and " " in found.value and not link["call"]:
        return _judge_spaced(found, kind, link[0])
    elif link:
        if found.name == "secret" and link["sign"] == ":" and re.fullmatch(r"[a-z]+(?:-[a-z]+){1,2}", found.value):
            return DOUBTFUL  # as Kubernetes names one
        secret = _is_assigned(found, link)
        if secret and found.name == "pass" and _has_unknown_owner(found) and re.fullmatch(r"[a-z]+_?\d", found.value):
            return DOUBTFUL  # a compiler's or a renderer's as well as a server's
    elif joint:
        secret = _is_spoken(found, kind, joint[0])
    else:
        secret = _is_adjacent(found, kind)
    return kind if secret else None


def _has_unknown_owner(found: _Candidate) -> bool:
    return found.before.endswith("_") and not found.qualifier.endswith(words.OWNERS_OF_PASS)


def _stands_alone(found: _Candidate, link: re.Match[str]) -> bool:
    """Whether the line after a name holds its value, and not the next statement or field."""
    if not re.fullmatch(r"""["'`]{0,3}[,;)]{0,2}\s*""", found.after):
        return False
    if found.quoted:
        return link["sign"] != ":" or " " not in found.value
    return bool(link["verbatim"]) or is_password_like(found.value)


def _bare_value(text: str, start: int, limit: int) -> Span:
    bare = re.compile(_BARE).match(text, start, limit)
    value = (bare[0] if bare else "").removesuffix("]]>").rstrip(".,;:")
    while value.endswith((")", "]", "}")) and len(value) < _JUDGED and not re.search(r"[(\[{]", value):
        value = value[:-1].rstrip(".,;:")
    return start, start + len(value)


def _end_of_groups(groups: re.Match[str], joined: bool) -> int | None:
    """Where "abcd efgh ijkl mnop" ends, unless it is a run of four-letter words."""
    value = groups[0][:19] if groups[0].replace(" ", "").isalpha() and groups[0].islower() else groups[0]
    letters = re.sub("[ -]", "", value)
    if is_random(letters) or re.fullmatch(r"\d{24,}", letters) or (letters.islower() and is_gibberish(letters)):
        return groups.start() + len(value)
    is_all = groups.string[groups.start() + len(value) :][:1] in ("", "\n", "\r", ".", ",", '"', "'", "`")
    is_app_password = "app" in groups.string[max(0, groups.start() - _NEARBY) : groups.start()].lower()
    is_set = joined and groups.string[groups.start() - 1] == "="
    is_field = groups.string[groups.start() - 2] == ":" and not re.search(words.DESCRIBING, value)
    if (
        len(set(letters)) > 4
        and not reads_as_prose(value)
        and (is_set or (joined and is_all and (is_app_password or is_field)))
    ):
        return groups.start() + len(value)
    return None


def _end_of_phrase(text: str, start: int, found: _Candidate, joint: str) -> int | None:
    """Where an unquoted password of several words ends: `PASSWORD=correct horse battery`."""
    phrase = re.compile(_PHRASE).match(text, start)
    if not phrase or "\n" in joint:
        return None
    value = re.split(r"(?<=[.?])(?: |$)| (?:and|but|so|if|which) ", phrase[0])[0].rstrip(".?")
    parts = value.split()
    if len(parts) < 2 or reads_as_prose(value) or re.search(words.DESCRIBING, value) or names_a_secret(value):
        return None
    if not all(re.fullmatch(r"[^\W_]+!?", part) and part.lower() not in words.ORDINARY_WORDS for part in parts[:2]):
        return None
    if not value.isascii() or is_password_like(parts[0]) or is_type(parts[0]):
        return None
    is_set = joint == "=" and found.is_setting and re.fullmatch(r"(?:export |[\s-]*)\w*", found.before)
    is_told = joint.strip(" *") in (":", "is", "is:", "=") and (len(parts) >= 4 or has_digit(parts[-1]))
    is_owned = found.name.lower() == "passphrase" or re.search(r"(?i)\b(?:my|our|wi-?fi|master)\b", found.before)
    return start + len(value) if is_set or (is_told and is_owned and not _is_predicate(parts[0])) else None


def _is_another_word(found: _Candidate, kind: str, link: re.Match[str] | None, joint: re.Match[str] | None) -> bool:
    """As in "public key", "compass", "pass 100 rows" and a test runner's "PASS: name"."""
    name = found.name.lower()
    if kind != "password" and found.qualifier.endswith(words.HARMLESS_QUALIFIERS):
        return True
    if link and link[0] == ":" and re.search(r"[a-z](?::[\w-]*){2}:$", found.before):
        return True  # one part of a resource's name, such as an ARN
    if name == "pwd" and found.value.startswith("/"):
        return True
    is_command = name == "passwd" and not joint and "-" not in found.before[-2:]
    if is_command or (re.split(r"[^a-z]", found.qualifier)[-1] in words.NOT_A_VALUE and found.before[-1:] != " "):
        return not stands_out(found.value)
    if name not in _SHORT_NAMES or (found.qualifier.endswith(words.OWNERS_OF_PASS) and found.before[-1:] != " "):
        return False
    if re.search(r"[A-Za-z][_.-]$", found.before) or (found.before[-1:].isalpha() and found.name.istitle()):
        return name == "pass" and not is_password_like(found.value)  # low_pass, renderPass
    if found.before.endswith(("_", "-")) or found.qualifier.endswith("db"):
        return False
    if found.before[-1:].isalpha():
        looks_right = stands_out if name in ("pass", "auth") else is_password_like  # no word ends as "bindpw" does
        return not looks_right(found.value)
    if name != "pass":
        return False
    if not link:
        is_told = joint[0] == " is " if joint else re.search(r"(?i)\b(?:user|login)", found.before)
        return found.qualifier.endswith(words.KINDS_OF_PASS) or not is_told
    return not link["sign"] or (found.name == "PASS" and link["sign"] == ":")


def _is_key(found: _Candidate, kind: str, joined: bool) -> bool:
    """Keys and tokens are generated, and both words have many harmless uses, so the value has to look the part."""
    value = found.value
    if re.search(r"<\w+ (?:[^<>]* )?:?$", found.before) and found.name == "key":
        return False  # an element's place in a list
    if not has_digit(value) and (len(value) < 12 or value.islower()) and not value.isalpha():
        return False
    if not found.quoted and (is_code(value) or is_type(value) or value.endswith(("Key", "Token", "Types"))):
        return False
    if has_digit(value) and (is_identifier(value) or re.search(r"[A-Z][a-z]{3,}Key$", value)):
        return False
    if not re.fullmatch(r"[\w.~+/=|:%!@#$*^&()\[\]-]+", value) or re.fullmatch(r"0x[0-9a-fA-F]{40}|pk_\w+", value):
        return False  # the last two are a wallet's address and a publishable key
    if found.name.startswith("key") and re.match(words.CACHE_KEY, value):
        return found.qualifier.endswith(words.CREDENTIAL_QUALIFIERS)
    if stands_out(value) and re.match(r"[^\W_].*[!@%^&]", value):
        return True
    if may_be_password(value) and re.search(words.NETWORKS, found.before + found.name):
        return True
    if found.qualifier.endswith(words.CREDENTIAL_QUALIFIERS) or (kind == "token" and found.is_setting):
        chosen = joined and len(value) >= 6 and value.isascii() and bool(re.search(r"\d\d|\d[A-Za-z]", value))
        unbroken = joined and len(value) >= 16 and value.isascii() and value.isalnum()
        return chosen or unbroken or is_random(value)
    is_named = found.is_setting or found.name.endswith("Key") or found.before.endswith(("(", "_"))
    return is_random(value) if kind == "token" else joined and is_random(value, 16 if is_named else 24)


def _is_assigned(found: _Candidate, link: re.Match[str]) -> bool:
    value = found.value
    if link["element"]:
        is_label = names_a_secret(value) or (link[0][0] in "\"'" and not is_password_like(value))
        return (
            (found.after.startswith(("</", "]]>")) or not found.after.strip()) and not is_label and not is_code(value)
        )
    if link["verbatim"]:
        return True
    if link["call"]:  # define("DB_PASSWORD", "..."), but not the list ["password", "email"]
        if link[0].startswith("(") and found.after[1:2] == ",":
            return is_password_like(value) and not value.islower()  # set_password("service1", "ann", ...)
        if " " in value or names_a_secret(value) or re.fullmatch(r"[a-z_]*pass[a-z_]*\d", value):
            return False
        is_field_name = re.fullmatch(r"[A-Za-z_.()-]+|[a-z]+\d?(?:_[a-z]+\d?|_\d)+", value)
        return not is_field_name or (found.is_setting and value.isalpha() and not value.isupper())
    return _is_assigned_string(found) if found.quoted else _is_assigned_bare(found, ": " if link["block"] else link[0])


def _judge_spaced(found: _Candidate, kind: str, link: str) -> str | None:
    """A string of several words is a passphrase, unless it reads as a message or as the gap between two strings."""
    value = found.value
    if not value.isascii() or not value[0].isalnum() or names_a_secret(value) or re.search(words.DESCRIBING, value):
        return None
    if value.endswith((" ", ":", ".", "?", "=")):
        return None
    is_sentence = reads_as_prose(value) or (value[0].isupper() and not re.search(r"\d| [A-Z]", value))
    return DOUBTFUL if is_sentence and "=" not in link.replace("=>", "") and not found.is_setting else kind


def _is_assigned_string(found: _Candidate) -> bool:
    value = found.value
    if value.endswith((":", "=")) and re.match(r"[\"'] ?\+", found.after):
        return False  # what is put before the secret
    if not value.isascii():  # most likely the translation of a label
        return not is_word(value.rstrip(":："))
    is_field_name = names_a_secret(value) and re.search(r"[_.#/-]|^[a-z]+[A-Z]|^[A-Z][a-z]+:?$", value)
    is_field_name = is_field_name or re.fullmatch(r"[a-z_]+(?:\.[a-z_]+)+", value)  # a route, or a message's key
    return not is_field_name or (found.is_setting and not _echoes_its_name(found))


def _echoes_its_name(found: _Candidate) -> bool:
    """Whether a constant stands for its own name, as in `RESET_PASSWORD = "auth/resetPassword"`."""
    name = set(re.split(r"\W", found.before + found.name)[-1].lower().split("_"))
    value = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", found.value)}
    return len(name) > 1 and (name <= value or value <= name or not name.isdisjoint(words.NAMES_OF_NAMES))


def _is_assigned_bare(found: _Candidate, link: str) -> bool:
    value = found.value
    in_code = found.after.startswith((",", ")", ";", " }", "}", " =", " +", " ?", " |", " if ", " or "))
    if link == "=" and found.is_setting and not in_code and re.fullmatch(r"[\w-]+", value):
        return True  # a line of a .env file has no variables
    if is_code(value) or value[0] == "=" or len(value) < 4 or is_type(value):
        return False
    if re.fullmatch(r"\d+[-–+]\w*|\d{1,3}[a-z]+", value):
        return False  # "Password: 8-64 characters"
    if not is_word(value):
        return not (found.name[0].islower() and link.startswith(":") and re.fullmatch(r"[A-Z][a-z]+[?*!]", value))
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
    owners = set(found.before.lower().split()[-2:]).intersection(words.OWNERS)
    owners.update(re.findall(r"\b(?:user ?name|login) (?:is )?\S+(?:,| and) $", found.before.lower()))
    is_mine = kind == "password" and "my" in owners
    if not is_word(value):
        is_prose = re.fullmatch(r"\d+[-–]\w+|\d{1,3}(?:\W*|[a-z]{1,7})|\**[^\W\d]+[?*]+|[$€£¥][\d.,]+", value)
        return (
            len(value) >= 4
            and not is_prose
            and not is_type(value)
            and (not is_code(value) or (is_mine and value.isidentifier()))
        )
    if kind != "password" or len(value) < 5 or _is_predicate(value):
        return False
    ends_sentence = found.after[:1] in ("", ".", ",", ";", "\r") or found.after.startswith(" and ")
    # Whoever's it is, a long word with no affix is likelier two words run together than an adjective.
    is_coined = re.fullmatch(r"[a-z]{10,}", value) and not re.search(_AFFIXED, value)
    is_general = re.search(r"(?i)\b(?:an?|any|each|every|this)\b", found.before)
    is_owned = owners or (is_coined and not is_general and joint.endswith((" is ", " was ", ": ")))
    return not joint.endswith(" to ") and (is_mine or (ends_sentence and bool(is_owned)))


def _is_predicate(word: str) -> bool:
    return word.endswith(("ed", "ing", "able", "ible", "ly"))


def _is_adjacent(found: _Candidate, kind: str) -> bool:
    """Only a space lies between: `--password hunter2`, "log in with password Tr0ub4dor"."""
    value = found.value
    if " " in value or re.match(r"-|[a-z]+=\w", value) or (not found.quoted and is_code(value)):
        return False
    if re.search(r"(?:^| )--?[\w-]*$", found.before):
        ends_command = not found.after.strip() or found.after.startswith((" -", " \\"))
        return found.quoted or not is_word(value) or (ends_command and value.islower() and not reads_as_prose(value))
    if kind != "password":
        return is_random(value) and not re.match(r"(?:[a-z]{2,}-){2}", value)  # the name of a stored secret
    return (
        len(value) >= 6
        and has_digit(value)
        and not is_identifier(value)
        and not re.fullmatch(r"\d+[-–]\w+|\W.*|.*[=/].*", value)
    )
