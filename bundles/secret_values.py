"""Telling a secret value from the code, placeholders and prose that stand in the same places."""

import re

from bundles.secret_words import FUNCTION_WORDS, NUMBERED_TERMS, ORDINARY_WORDS, PASSWORD_WORDS, PLACEHOLDER, TYPE_WORDS

Found = tuple[int, int, str]  # start, end, kind
DOUBTFUL = "doubtful"  # the kind of a value that may be a secret, and is left in

_SAMPLE = 300  # characters; enough to judge by, and it bounds the work

# These go through re's own cache, so each is compiled on first use.
_DOTTED = r"[$@&*!]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|->|::)[A-Za-z_#][\w$]*)*"
_CAPITALS = r"[A-Z]+\d?(?:_[A-Z]+\d?)+"
_VARIABLE = (
    rf"[$@&*:!]{{0,2}}(?:_*[a-z]+\d?(?:_[a-z]+\d?)+|_*[a-z]+(?:[A-Z][a-z]+)+\d?|{_CAPITALS})|[$@&*:!_][A-Za-z_]+"
    r"|(?i:(?:new|old)?(?:pass(?:word)?|pwd?|key|token|secret)_?\d)"
)
_PATH = (
    r"\.{0,2}/[\w.-]+/[a-z_./-]*$|/[a-z/_-]+$|[a-z]+(?:/[a-z\d_-]+){2,}$|~/|\./|[A-Za-z]:\\|[a-z]+://|arn:"
    r"|.*\.(?:pem|key|asc|sig|json|txt|ya?ml|env|p12|html?|php|[jt]sx?|py|png|svg|jpe?g|pdf|csv|xlsx?|docx?|zip|gz|sql|log|xml)$"
)
# What has digits and signs without being anybody's password: an address, a host, a file, a version, a measure.
_NOTATION = (
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|[\w/@-]+@[\^~v]?\d+(?:\.[\dx]+)+|[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,8}(?::\d+)?"
    r"|[\w.-]*:[\d:]+(?:/\w+)?|[A-Za-z-]*:?\d+(?:\.\d+)+[\w.+-]*|[\d.,:/+^*–-]+-?[A-Za-z%-]*|[a-z]+(?:-[a-z]+)+-\d|0x[\da-fA-F]+"
    r"|(?:[\w.-]*/)+[a-z\d_.-]*|[A-Z]+-\d+|\d{4}-\d\d-\d\d.*"
)


def has_digit(value: str) -> bool:
    return bool(re.search(r"\d", value))


def is_placeholder(value: str) -> bool:
    if "[REDACTED" in value:
        return True
    if not re.search(PLACEHOLDER, value[:_SAMPLE].lower()) or re.fullmatch(r"\w+\{\w*\d\w*\}\w+", value):
        return False
    # A generated secret can hold `$(` or "xxx" by chance.
    return bool(re.match(r"\$[{(]|\{[\w{ .]*\}|\{\{|<[\w -]*>", value)) or not is_random(value)


def is_literal(value: str) -> bool:
    """Whether text that stands where a password goes is one, and not a word about one or a pointer to one."""
    return (
        len(value) >= 3
        and value.lower() not in ORDINARY_WORDS
        and value.lower() not in PASSWORD_WORDS
        and any(map(str.isalnum, value))
        and not is_placeholder(value)
        and not re.match(_PATH, value[:_SAMPLE])
        # The name of a variable, a measure, a colour.
        and not re.fullmatch(rf"{_CAPITALS}|\$[A-Z][A-Z\d_]+|-?\d*\.\d+(?:f|e-?\d+)?|#[\da-fA-F]{{6}}", value)
    )


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression or a variable."""
    if re.search(r"[)\]}][A-Za-z\d#@%^$~]|[(\[{<][#%^~]", value) and not re.match(
        r"[(\[][\w*]*[)\]][A-Za-z_]+\b", value
    ):
        return False  # no language goes on like that after a bracket, but for a cast or Go's `[]byte`
    if value[0] in "([{<":
        return not is_random(value.strip("()[]{}<>"), shortest=8) or "(" in value[1:]
    dotted = re.match(_DOTTED, value)
    name, rest = (dotted[0], value[dotted.end() :]) if dotted else ("", value)
    parts = re.split(r"[?!]?\.|->|::", name)
    if any(is_random(part, shortest=16) for part in parts):
        return False
    if name and rest.startswith(("(", "!(", "[", "<")):
        if re.match(r"[(\[<]\w*[)\]](?:!+$|\w)", rest) and has_digit(value) and not is_identifier(name + rest[1:-2]):
            return False
        return len(parts) > 1 or is_identifier(name) or not is_random(name, shortest=3)
    if rest in ("", "!") and len(parts) > 1:
        # `row1.name` and `Form1.Text` are code, and `Maple9.Gate` is not.
        is_read = names_a_secret(parts[-1]) or parts[-1].lower() in TYPE_WORDS
        numbered = r"[$@&*!_]*[A-Za-z]?[a-z_]*(?:[A-Z][a-z_]+)*\d?" if is_read else r"[$@&*!]*[a-z_]+(?:[A-Z][a-z]+)*\d"
        return all(not has_digit(part) or is_identifier(part) or re.fullmatch(numbered, part) for part in parts)
    return bool(re.fullmatch(_VARIABLE, value))


def is_type(value: str) -> bool:
    """Whether an unquoted value names a type: `String!`, `Uint8Array`, `bytes32`, `SecretStr?`."""
    name = value.strip("&*?!|[]()")
    if not is_identifier(name):
        return False
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return bool(words) and (
        words[-1].lower() in TYPE_WORDS or has_digit(name) or (len(words) > 1 and name[0].isupper())
    )


def is_identifier(value: str) -> bool:
    """Whether the value is words run together, whose only digits belong to terms such as "sha256" or "utf8"."""
    if not re.fullmatch(r"[A-Za-z\d_.-]{1,120}", value):
        return False
    words = re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+", re.sub(r"OAuth|IPv", "Web", value))
    if not all(word.isalpha() or re.fullmatch(NUMBERED_TERMS, word.lower()) for word in words):
        return False
    return len(words) < 4 or sum(map(len, words)) >= 3 * len(words)


def names_a_secret(value: str) -> bool:
    """Whether the value is a field name or a label, such as "user-password" or "Password is required"."""
    return bool(re.search(r"pass|pwd?\b|secret|token|key|hash|cred", value.lower())) and not re.search(
        r"[\d@$%^&]", value
    )


def is_word(value: str) -> bool:
    """Whether the value could be a word of a sentence: letters, without odd capitals."""
    parts = re.split("[-'’/]", value)
    return all(part.isalpha() and (part[1:] == part[1:].lower() or part.isupper()) for part in parts)


def is_gibberish(letters: str) -> bool:
    """Whether lower-case letters are too hard to say to be words. Most runs of 16 random letters are."""
    odd = re.findall(r"(?=[^aeiouy]{4}|q[^u]|[jvxz][^aeiouy]|[^aeiounrlbd][jqxz])", letters)
    return letters.isascii() and len(letters) >= 10 and len(odd) * 5 >= len(letters)


def reads_as_prose(value: str) -> bool:
    return not FUNCTION_WORDS.isdisjoint(value.lower().split())


def is_random(value: str, shortest: int = 12) -> bool:
    """Whether the value looks generated: digits and capitals come and go more often than in any name."""
    if len(value) < shortest or not value.isascii() or " " in value:
        return False
    sample = value[:_SAMPLE]
    if is_identifier(sample) or re.search(r"[A-Z][a-z]{3,}(?:Key|Token|Type|Error)s?$", sample):
        return False
    switches = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", sample))
    humps = len(re.findall(r"[a-z][A-Z]{2}|[A-Z][a-z][A-Z]", sample))
    scraps = len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", sample)) if humps and switches >= 2 else 0
    if switches >= 3 or switches + humps >= 4 or 2 * scraps >= len(sample) >= 10:
        return True
    # By chance a key has few digits or none. It still has too few vowels to be a name.
    if humps and len(sample) >= 20 and sample.isalnum() and 4 * len(re.findall("(?i)[aeiou]", sample)) < len(sample):
        return True
    if len(sample) < 6:
        return switches == 2 or bool(switches and re.search(r"[a-z]\d?[A-Z]|[A-Z]\d?[a-z]\d", sample))
    return bool(switches and re.search(r"[A-Za-z\d]{16}", sample) and re.search(r"\d{3}", sample))


def is_password_like(value: str) -> bool:
    """Whether the value has a password's mix of letters with digits or signs, and is nothing else that has."""
    return (
        6 <= len(value) <= 128
        and bool(re.search(r"[^\W\d_]", value) and re.search(r"\d|[A-Za-z][!@#$%^&*]+[A-Za-z]", value))
        and not re.search(r"\s|[\u2e80-\ud7ff]", value)
        and not is_identifier(value)
        and not re.fullmatch(_NOTATION, value)
        and is_literal(value)
    )


def is_chosen(value: str) -> bool:
    """Whether a password-like value is unlike a product or a name too, such as "Office365" or "on_button1_clicked"."""
    if re.fullmatch(r"[A-Za-z]{1,9}\d+|[a-z]+\d+|[a-f\d]+|[a-z\d]+(?:[_.-][a-z\d]+)+|[A-Z\d_.-]+|\w+@\w+", value):
        return bool(re.fullmatch(r"[A-Z]\w+@\d\d\w*", value))
    if "-" in value and all(re.fullmatch(r"[A-Z\d]+|[A-Za-z][a-z]*\d*", part) for part in value.split("-")):
        return False
    is_signed = re.search(r"[!@#$%^&]", value[1:]) and re.search(r"[a-z]", value) and "\\" not in value
    has_term = any(re.fullmatch(NUMBERED_TERMS, each.lower()) for each in re.findall(r"[A-Z]*[a-z]*\d+", value))
    return bool(is_signed or is_random(value, shortest=10) or (re.search(r"\d\d", value) and not has_term))


def may_be_password(value: str) -> bool:
    return (
        is_password_like(value) and not is_code(value) and not is_stock_example(value) and "=" not in value.rstrip("=")
    )


def stands_out(value: str) -> bool:
    """Whether the value looks so like a password that a hint from its place is enough, as "Summer2031" does."""
    return may_be_password(value) and (is_chosen(value) or bool(re.fullmatch(r"[A-Z][a-z]{3,}\d{4}", value)))


def is_stock_example(value: str) -> bool:
    """Whether it is what tutorials put for a password, such as "password123" or "mysecretpassword"."""
    words = r"my|the|new|old|test|wrong|bad|some|user|db|admin|super|secure|strong|hashed|secret|pass(?:word)?|pwd?|key"
    return bool(re.fullmatch(rf"(?:(?:{words})[ _-]?){{1,4}}(?:\d|123\d{{0,3}}|456|789)?!?", value.lower()))


def is_distinctive(secret: str) -> bool:
    """Whether the value can only be the secret, wherever it stands. "postgres" or "123456" means other things too."""
    if not 6 <= len(secret) <= 5000:
        return False
    if secret.isdigit():
        return len(secret) >= 8 and len(set(secret)) > 4 and secret not in "01234567890 9876543210"
    bare = secret.strip("!?*&.,:;[]()")
    if is_word(bare) or is_identifier(bare):
        words = re.split(r"[-_.]", bare)
        return (len(words) >= 4 and not names_a_secret(bare)) or (bare.islower() and is_gibberish("".join(words)))
    return not re.fullmatch(r"[\d.,:-]+|[^\W\d]+ [^\W\d]+", secret)
