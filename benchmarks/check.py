"""False alarms and catches of the check without a model.

python benchmarks/check.py CHAT... [--summaries FOLDER] [--bundles FOLDER]

Each chat is packed with the defaults, and with FOLDER/NAME.md as its summary if there is one. --bundles checks
FOLDER/FILE.toffee instead, such as those of an older release. Then one error at a time is planted in each bundle.
"""

import argparse
import logging
import random
import re
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from toffee_app import load, pack, read
from toffee_app.check.report import check

TRIES = 2  # of each kind of error, in each bundle
# What to look for in a printed item, and what to put in its place.
ERRORS = {
    "number": (r"(?<![\w.])\d{2,}(?![\w.])", lambda old, chance: str(int(old) + chance.randint(1, 9))),
    "name": (
        r"(?<=[a-z] )[A-Z][a-z]{3,}\b",
        lambda old, chance: chance.choice(["Redis", "Lisbon", "Marta", "Django", "Stripe", "Okonkwo"]),
    ),
    "lost not": (r"\bnot ", lambda old, chance: ""),
    "sign in code": (r"(?<= )(?:==|<|>|\+)(?= )", lambda old, chance: "!="),
}


def planted(bundle, kind, chance):
    pattern, change = ERRORS[kind]
    places = [
        (item, match)
        for item in bundle.items
        if item.selected and item.status == "active" and not item.abridged and item.kind != "entity"
        if (item.origin == "model") == (bundle.engine != "local")
        if (item.kind == "code" or bool(item.place and item.place.block is not None)) == (kind == "sign in code")
        for match in re.finditer(pattern, item.text)
    ]
    for item, match in chance.sample(places, min(TRIES, len(places))):
        text = item.text[: match.start()] + change(match[0], chance) + item.text[match.end() :]
        yield replace(bundle, items=[replace(each, text=text) if each is item else each for each in bundle.items])


def bundles(path, chat, options):
    if options.bundles:
        yield "stored", load(options.bundles / f"{path.name}.toffee")
        return
    yield "local", pack(chat, weights={})
    if options.summaries and (summary := options.summaries / f"{path.stem}.md").exists():
        yield "summary", pack(chat, weights={}, summary=summary.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("chats", nargs="+", type=Path)
    parser.add_argument("--summaries", type=Path)
    parser.add_argument("--bundles", type=Path)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    hits, totals = Counter(), Counter()

    def count(engine, figure, hit, total=1):
        hits[engine, figure] += hit
        totals[engine, figure] += total

    for path in options.chats:
        chat, chance = next(read(path)), random.Random(path.name)
        for engine, bundle in bundles(path, chat, options):
            report = check(bundle, [chat])
            if report.problems:
                print(path.name, engine, *report.problems, [each.words for each in report.unsupported])
            count(engine, "bundles failed", bool(report.problems))
            count(engine, "items with words lacking", len(report.unsupported), report.compared)
            count(engine, "decisions in doubt", len(report.doubts), report.decisions)
            for kind in ERRORS if not report.problems else ():
                for wrong in planted(bundle, kind, chance):
                    count(engine, f"caught: {kind}", bool(check(wrong, [chat]).problems))
    for key in sorted(totals):
        print(f"{key[0]:8} {key[1]:26} {hits[key]} of {totals[key]}")


if __name__ == "__main__":
    main()
