"""Plants wrong names and numbers in AI-written summaries, and counts those caught and the true statements flagged.

    python benchmarks/summaries.py SUMMARIES CONVERSATIONS... [--show]

SUMMARIES holds ID.md, and one of the other folders ID.json. Each statement that has a name or a number gets one of
them changed, to something that a plain search does not find there, in digits or words. Every statement as
written counts as true, so the share flagged is an upper bound: --show lists them, and the plants missed.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline.redacted import texts_of
from pipeline.run import new_draft
from pipeline.summary.lines import lines_of
from pipeline.summary.statements import statements
from pipeline.text.cues import lexicon_for
from pipeline.text.known import Known
from toffee_app import read

ROUNDS = 5
SEED = 13
SHAPES = {
    "number": re.compile(r"(?<![\w.,])(?<!^)\d+(?:[.,]\d+)*(?![A-Za-z]{3})", re.ASCII),
    "file": re.compile(r"\b[\w-]{2,}\.(?:py|js|ts|go|json|md|html|csv|yml|yaml)\b", re.ASCII),
    "identifier": re.compile(r"\b(?:[a-z]+_\w+|[A-Za-z][a-z]+[A-Z]\w+)\b", re.ASCII),
    "abbreviation": re.compile(r"\b(?!DECIDED|REJECTED|REASON)[A-Z]{3,6}\b", re.ASCII),
    "name": re.compile(r"\b[A-Z][a-z]{2,}\b", re.ASCII),
}
SPELT = {
    str(value): [word]
    for value, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], 1)
}
# Swaps that a model might make, beside the names of the other summaries.
NAMES = """Redis Kafka Celery Stripe Heroku Vercel Svelte Rust Swift Spark Notion Slack Lisbon Boston Munich Oslo Maria
Robert Chen Okafor Tuesday October Siemens Medtronic Grafana Tableau Windows Norway Harvard Flask React Angular"""


def planted(
    text: str, chat: str, others: dict[str, list[str]], chance: random.Random
) -> Iterator[tuple[str, str, str]]:
    """The shape, the wrong value and the changed statement."""
    spots = [(shape, found) for shape in SHAPES for found in values(shape, text, chat)]
    if not spots:
        return
    shape, found = chance.choice(spots)
    for _ in range(20):
        if shape == "number":
            place = chance.choice([digit.start() for digit in re.finditer(r"\d", found[0])])
            wrong = found[0][:place] + chance.choice("123456789") + found[0][place + 1 :]
        else:
            wrong = chance.choice(others[shape] + (NAMES.split() * 5 if shape == "name" else []))
        forms = "|".join(map(re.escape, [wrong.lower(), *SPELT.get(wrong, ())]))
        if not re.search(rf"(?<![a-z0-9])(?:{forms})(?![a-z0-9])", chat.lower()):
            yield shape, wrong, text[: found.start()] + wrong + text[found.end() :]
            return


def values(shape: str, text: str, chat: str) -> list[re.Match[str]]:
    """A capitalised word is a name if the conversation has it in mid-sentence, and never in lower case."""
    found = list(SHAPES[shape].finditer(text))
    if shape in ("name", "abbreviation"):
        return [each for each in found if re.search(rf"[a-z,] {each[0]}\b", chat) and each[0].lower() not in chat]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("summaries", type=Path)
    parser.add_argument("conversations", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    cases = []
    for path in sorted(options.summaries.glob("*.md")):
        source = next(file for folder in options.conversations if (file := folder / f"{path.stem}.json").exists())
        conversation, summary = new_draft(next(read(source))).conversation, path.read_text(encoding="utf-8")
        texts = [each.text for each in statements(lines_of(summary)) if not each.line or each.line.form != "block"]
        chat = "\n".join(texts_of(conversation))
        cases.append((path.stem, Known(conversation, lexicon_for(summary.split("\n"))), texts, chat))
    others = {
        shape: sorted({found[0] for *_, texts, chat in cases for text in texts for found in values(shape, text, chat)})
        for shape in SHAPES
    }
    chance, plants, caught, true, flagged = random.Random(SEED), Counter[str](), Counter[str](), 0, 0
    for name, known, texts, chat in cases:
        for text in texts:
            lacking = known.lacking(text)
            true, flagged = true + 1, flagged + bool(lacking)
            if lacking and options.show:
                print(f"flagged\t{name}\t{lacking}\t{text[:200]}")
            for shape, wrong, changed in (each for _ in range(ROUNDS) for each in planted(text, chat, others, chance)):
                is_caught = any(each in wrong or wrong in each for each in set(known.lacking(changed)) - set(lacking))
                plants[shape] += 1
                caught[shape] += is_caught
                if not is_caught and options.show:
                    at = changed.find(wrong)
                    print(f"missed\t{name}\t{wrong}\t{changed[max(0, at - 40) : at + 40]}")
    for shape in plants:
        print(f"{shape:14}{caught[shape] / plants[shape]:7.1%} of {plants[shape]}")
    print(f"{'caught':14}{caught.total() / plants.total():7.1%} of {plants.total()} plants in {len(cases)} summaries")
    print(f"{'flagged':14}{flagged / true:7.1%} of {true} true statements")


if __name__ == "__main__":
    main()
