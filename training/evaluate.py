"""How many labelled decisions the review lists, and how long the list is: python -m training.evaluate DATA_FOLDER

It uses the conversations of the reader test, which are not trained on.
"""

import sys
from pathlib import Path
from statistics import median

from bundles.model import Passage
from pipeline.redacted import Redacted
from pipeline.run import extract
from training.dataset import examples


def main() -> None:
    listed, lines, words = [], [], []
    for example in examples(Path(sys.argv[1])):
        if example.is_for_evaluation:
            items = extract(Redacted(example.conversation)).items
            shown = [item for item in items if item.kind in ("decision", "preference") and not item.excerpt]
            places = [passage for item in shown for passage in item.passages]
            listed += [any(map(Passage(*span).overlaps, places)) for span in example.spans["decision"]]
            lines.append(len(shown))
            words.append(sum(len(item.text.split()) for item in shown))
    print(f"{sum(listed)} of {len(listed)} labelled decisions are listed ({sum(listed) / len(listed):.0%}).")
    print(
        f"A list has {median(lines):.0f} lines and {median(words):.0f} words at the median, {max(lines)} lines at most."
    )


if __name__ == "__main__":
    main()
