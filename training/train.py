"""Train the scorers and write their weights: python -m training.train DATA_FOLDER

The conversations of the reader test are left out.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from pipeline.scoring.scorer import Scorer
from pipeline.scoring.worth import WORK_FEATURES
from training.dataset import Rows, examples, rows_of

WEIGHTS = Path(__file__).parents[1] / "assets" / "toffee_assets" / "weights"


class Recipe(NamedTuple):
    trees: int
    depth: int
    leaf: int
    step: float = 0.05


RECIPES = {
    "worth": Recipe(140, 5, 80, 0.08),
    "decision": Recipe(120, 4, 20),
    "preference": Recipe(70, 3, 15),
    "goal": Recipe(70, 3, 15),
    "fact": Recipe(60, 3, 15),
}


def train(name: str, chats: list[Rows]) -> Scorer:
    """Worth is learned from every unit, and the claims from the person's own sentences."""
    recipe = RECIPES[name]
    names = sorted(chats[0].columns.keys() - (set() if name == "worth" else set(WORK_FEATURES)))
    used = [np.ones_like(chat.columns["said"], bool) if name == "worth" else chat.columns["said"] > 0 for chat in chats]
    pairs = list(zip(chats, used, strict=True))
    table = np.vstack([np.column_stack([chat.columns[each][rows] for each in names]) for chat, rows in pairs])
    targets = np.concatenate([chat.targets[name][rows] for chat, rows in pairs])
    # A long chat counts for more than a short one, though not in proportion.
    weights = np.concatenate([np.full(rows.sum(), (rows.sum() + 20) ** -0.5) for rows in used])
    weights /= weights.mean()
    # A target between 0 and 1 counts as that much of a yes and the rest of a no.
    weights = np.concatenate([weights * targets, weights * (1 - targets)])
    answers, kept = np.repeat([1, 0], len(targets)), weights > 0
    model = HistGradientBoostingClassifier(
        max_iter=recipe.trees,
        max_depth=recipe.depth,
        min_samples_leaf=recipe.leaf,
        learning_rate=recipe.step,
        l2_regularization=5.0,
        max_features=0.15,
        max_bins=48,
        early_stopping=False,
        random_state=0,
    ).fit(np.vstack([table, table]).astype(np.float32)[kept], answers[kept], weights[kept])
    return _exported(model, names, recipe.depth)


def _exported(model: HistGradientBoostingClassifier, names: list[str], depth: int) -> Scorer:
    scorer = Scorer(names, round(float(model._baseline_prediction.item()), 4), depth, [], [], [], [], [], [])
    for (tree,) in model._predictors:
        root = len(scorer.value)
        scorer.roots.append(root)
        for position, node in enumerate(tree.nodes, root):
            scorer.feature.append(int(node["feature_idx"]))
            scorer.threshold.append(round(float(node["num_threshold"]), 5))
            scorer.left.append(position if node["is_leaf"] else root + int(node["left"]))
            scorer.right.append(position if node["is_leaf"] else root + int(node["right"]))
            scorer.value.append(round(float(node["value"]), 4) if node["is_leaf"] else 0)
    return scorer


def main() -> None:
    chats = [rows_of(example) for example in examples(Path(sys.argv[1])) if not example.is_for_evaluation]
    for name in RECIPES:
        (WEIGHTS / f"{name}.json").write_bytes(msgspec.json.encode(train(name, chats)) + b"\n")
    print(f"Trained on {len(chats)} conversations.")


if __name__ == "__main__":
    main()
