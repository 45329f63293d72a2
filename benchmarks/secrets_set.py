"""Rates of secrets caught and look-alikes kept, on the forms in secret_forms/, each filled with made-up values.

The held-out forms are run only with --held-out, and their failures are never listed: no rule may be fitted to them.
"""

import argparse
import base64
import random
import re
import string
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from bundles.redact import clean_together

FORMS = Path(__file__).with_name("secret_forms")
FILLS = 5
PIECE = 5  # a secret is caught only if no run of this many of its characters is left

_MIXED = string.ascii_letters + string.digits
_HEX = "0123456789abcdef"
# For slots such as ‹H32›, which is 32 hexadecimal digits.
_ALPHABETS = {
    "A": _MIXED,
    "B": _MIXED + "+/",
    "H": _HEX,
    "L": string.ascii_lowercase + string.digits,
    "U": string.ascii_uppercase + "234567",
}
_WORDS = """acid anchor bamboo basket canyon castle dolphin eagle fabric galaxy hammer island jungle kitten ladder
    marble noodle orbit pepper quantum rabbit saddle timber umbrella velvet walnut yellow zebra absorb curious gentle
    harvest ignore lonely modify obey polar rescue shiver tackle unveil wisdom cross morning"""
_BREAKS = str.maketrans({"⏎": "\n", "⇥": "\t", "⍽": "\xa0"})


def _makers(chance: random.Random) -> dict[str, Callable[[], str]]:
    def some(length: int, alphabet: str = _MIXED) -> str:
        return "".join(chance.choices(alphabet, k=length))

    def words(count: int) -> list[str]:
        return chance.sample(_WORDS.split(), count)

    def word() -> str:
        return words(1)[0]

    def number() -> str:
        return str(chance.randrange(10, 9999))

    def groups(count: int, length: int, alphabet: str, joint: str) -> str:
        return joint.join(some(length, alphabet) for _ in range(count))

    def plain() -> str:
        return chance.choice([word().title() + word() + number(), some(5) + "7" + some(6), word() + number() + "x"])

    def strong() -> str:
        return word().title() + chance.choice("!@#%") + number() + some(2, string.ascii_letters)

    capitals = string.ascii_uppercase + string.digits
    return {
        "pw": lambda: chance.choice(
            [plain(), plain(), strong(), f"{word().title()}{number()}!", f"{word()}_{number()}Q"]
        ),
        "plain": plain,
        "strong": strong,
        "word": lambda: word() + word(),
        "sign": lambda: some(4) + "7" + some(12, _MIXED + "!#%^*_+-") + "q",
        "bracket": lambda: chance.choice(["{}({}){}", "[{}]{}{}", "{}{{{}}}{}", "{}){}({}"]).format(
            some(3), some(3) + "4", some(3)
        ),
        "dotted": lambda: chance.choice([f"{word().title()}.{word().title()}.{number()}", f"{some(4)}7.{some(5)}"]),
        "accent": lambda: f"Grüße{number()}{word()}",
        "phrase": lambda: " ".join(words(4)),
        "app": lambda: groups(4, 4, string.ascii_lowercase, " "),
        "dashed": lambda: groups(4, 4, string.ascii_lowercase, "-"),
        "wp": lambda: groups(6, 4, _MIXED, " "),
        "licence": lambda: groups(5, 5, capitals, "-"),
        "code": lambda: groups(2, 5, _HEX, "-"),
        "pin": lambda: some(6, string.digits),
        "key": lambda: some(chance.choice([32, 40, 48])),
        "short": lambda: some(22),
        "long": lambda: some(180),
        "line": lambda: some(64, _MIXED + "+/"),
        "lower": lambda: some(32, string.ascii_lowercase + string.digits),
        "upper": lambda: some(16, capitals),
        "urlsafe": lambda: some(43, _MIXED + "-_"),
        "b64": lambda: some(43, _MIXED + "+/") + "=",
        "aws": lambda: some(40, _MIXED + "+/"),
        "awsid": lambda: "AK" + "IA" + some(16, string.ascii_uppercase),
        "base32": lambda: some(32, string.ascii_uppercase + "234567"),
        "basic": lambda: base64.b64encode(f"ann:{plain()}".encode()).decode(),
        "kube": lambda: some(6, _HEX) + "." + some(16, string.ascii_lowercase + string.digits),
        "hex": lambda: some(32, _HEX),
        "hex24": lambda: some(24, _HEX),
        "hex40": lambda: some(40, _HEX),
        "hex64": lambda: some(64, _HEX),
        "upperhex": lambda: some(32, _HEX).upper(),
        "uuid": lambda: str(uuid.UUID(int=chance.getrandbits(128))),
        "seed": lambda: " ".join(words(12)),
        "seed24": lambda: " ".join(words(24)),
        "seedcomma": lambda: ", ".join(words(12)),
        "seedarray": lambda: str(words(12)),
        "seedlist": lambda: "\n".join(f"{place}. {each}" for place, each in enumerate(words(12), 1)),
    }


def forms(name: str, held_out: bool) -> Iterator[tuple[str, str]]:
    """Each form's group and text."""
    group = ""
    for line in (
        (FORMS / (f"{name}-held-out.txt" if held_out else f"{name}.txt")).read_text(encoding="utf-8").splitlines()
    ):
        if line.startswith("## "):
            group = line[3:]
        elif group:
            yield group, line


def filled(form: str, seed: int) -> tuple[list[str], list[str]]:
    """The form's turns, and its secrets: what stands in ⟦ ⟧, or else the values that were put in."""
    chance = random.Random(f"{form} {seed}")
    makers, values = _makers(chance), []

    def fill(slot: re.Match[str]) -> str:
        sized = re.fullmatch(r"([A-Z])(\d+)", slot[1])
        values.append("".join(chance.choices(_ALPHABETS[sized[1]], k=int(sized[2]))) if sized else makers[slot[1]]())
        return values[-1]

    text = re.sub(r"‹(\w+)›", fill, form.translate(_BREAKS))
    return re.sub("[⟦⟧]", "", text).split("¶"), re.findall("⟦(.*?)⟧", text) or values


def outcome(form: str, seed: int, is_secret: bool) -> tuple[str, str]:
    """One of "right", "doubtful" and "wrong", and the redacted text."""
    turns, values = filled(form, seed)
    cleaned = clean_together(turns)
    text = "¶".join(each.text for each in cleaned)
    doubted = any(each.doubtful for each in cleaned)
    if not is_secret:
        return "wrong" if text != "¶".join(turns) else "doubtful" if doubted else "right", text
    pieces = {value[start : start + PIECE] for value in values for start in range(len(value) - PIECE + 1)}
    left = re.sub(r"\[REDACTED:[\w-]+\]", "\0", text)
    frame = re.sub("⟦.*?⟧|‹", "", form).translate(_BREAKS)
    leaked = any(piece in left and piece not in frame for piece in pieces)
    return ("doubtful" if doubted else "wrong") if leaked else "right", text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--list", action="store_true", help="print the open forms that fail")
    options = parser.parse_args()
    for name, is_secret in (("secrets", True), ("lookalikes", False)):
        counts: Counter[str] = Counter()
        for group, form in forms(name, options.held_out):
            results = [outcome(form, seed, is_secret) for seed in range(FILLS)]
            counts.update(result for result, _ in results)
            failed = [each for each in results if each[0] != "right"]
            if failed and options.list and not options.held_out:
                print(f"{group}: {len(failed)} {failed[0][0]} {failed[0][1]!r}")
        total = counts.total()
        shares = ", ".join(f"{result} {counts[result] / total:.1%}" for result in ("right", "doubtful", "wrong"))
        print(f"{name}: {total // FILLS} forms, {total} texts: {shares}")
