"""Train the scorers and write their weights: python -m training.train DATA_FOLDER"""

import sys
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from pipeline.scoring.scorer import WORD_SCORE, Evidence, Scorer, feature_table
from training.dataset import examples
from training.targets import Rows, rows_of

WEIGHTS = Path(__file__).parents[1] / "assets" / "toffee_assets" / "weights"
_MIN_CHATS_PER_WORD = 6  # keeps names, and anything else peculiar to one chat, out of the weights
_WORD_FOLDS = 4


class Recipe(NamedTuple):
    link: Literal["logit", "log"]
    trees: int
    depth: int
    leaf: int
    word_penalty: float
    raising: tuple[str, ...] = ()  # features that may only raise the score, which steadies a model with few examples
    lowering: tuple[str, ...] = ()


RECIPES = {
    "statement": Recipe("log", 130, 4, 20, 4),
    "choice": Recipe("logit", 160, 5, 15, 2),
    "preference": Recipe("logit", 100, 3, 15, 2),
    "goal": Recipe("logit", 100, 3, 15, 3),
    "note": Recipe("log", 130, 4, 60, 10),
    "entity": Recipe("logit", 130, 4, 30, 10),
    "work": Recipe(
        "logit",
        170,
        4,
        12,
        6,
        raising=("progress", "versions", "set_apart", "symbols", "named", "in_last_answer", "answer_like_last"),
        lowering=(
            *("exchanges_left", "works_left", "later_peers", "like_later", "within_later", "answer_like_later"),
            *("broken", "elided", "reaction_failure", "explains", "prompt_is_question", "prompt_ask"),
        ),
    ),
}


def train(chats: list[dict[str, Rows]]) -> dict[str, Scorer]:
    return {name: _train_one([chat[name] for chat in chats], recipe) for name, recipe in RECIPES.items()}


def _train_one(chats: list[Rows], recipe: Recipe) -> Scorer:
    evidence = [row for chat in chats for row in chat.evidence]
    targets = np.array([target for chat in chats for target in chat.targets])
    names = [WORD_SCORE, *sorted({name for row in evidence for name in (*row.features, *row.setting)})]
    table = feature_table(evidence, names)
    words, table[:, 0] = _word_weights(chats, evidence, targets, recipe.word_penalty)
    options = {
        "max_iter": recipe.trees,
        "max_depth": recipe.depth,
        "min_samples_leaf": recipe.leaf,
        "learning_rate": 0.05,
        "l2_regularization": 3.0,
        "max_features": 0.12,
        "monotonic_cst": [(name in recipe.raising) - (name in recipe.lowering) for name in names],
        "max_bins": 48,
        "early_stopping": False,
        "random_state": 0,
    }
    if recipe.link == "log":
        model = HistGradientBoostingRegressor(loss="poisson", **options).fit(table, targets)
    else:
        # A target between 0 and 1 counts as that much of a yes and the rest of a no.
        weights = np.concatenate([targets, 1 - targets])
        answers = np.repeat([1, 0], len(targets))
        used = weights > 0
        model = HistGradientBoostingClassifier(**options).fit(
            np.vstack([table, table])[used], answers[used], weights[used]
        )
    scorer = Scorer(
        names, words, recipe.link, float(model._baseline_prediction.item()), recipe.depth, [], [], [], [], [], []
    )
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


def _word_weights(
    chats: list[Rows], evidence: list[Evidence], targets: np.ndarray, penalty: float
) -> tuple[dict[str, float], np.ndarray]:
    """The weights, and each row's score from weights that never saw its chat, so that the trees do not overtrust it."""
    spread = Counter(word for chat in chats for word in {word for row in chat.evidence for word in row.words})
    vocabulary = {word: at for at, word in enumerate(sorted(w for w, n in spread.items() if n >= _MIN_CHATS_PER_WORD))}
    cells = [
        ((len(distinct) + 1) ** -0.5, row, vocabulary[word])
        for row, distinct in enumerate(set(row.words) for row in evidence)
        for word in sorted(distinct & vocabulary.keys())
    ]
    if not cells:
        return {}, np.zeros(len(evidence))
    values, rows, columns = zip(*cells, strict=True)
    matrix = csr_matrix((values, (rows, columns)), shape=(len(evidence), len(vocabulary)))
    folds = np.repeat(np.arange(len(chats)) % _WORD_FOLDS, [len(chat.targets) for chat in chats])
    scores = np.zeros(len(evidence))
    for fold in range(_WORD_FOLDS):
        scores[folds == fold] = (
            matrix[folds == fold] @ Ridge(penalty).fit(matrix[folds != fold], targets[folds != fold]).coef_
        )
    weights = Ridge(penalty).fit(matrix, targets).coef_
    return {word: round(float(weights[at]), 4) for word, at in vocabulary.items() if abs(weights[at]) >= 0.002}, scores


def main() -> None:
    chats = [rows_of(example) for example in examples(Path(sys.argv[1])) if example.trainable]
    for name, scorer in train(chats).items():
        (WEIGHTS / f"{name}.json").write_bytes(msgspec.json.encode(scorer) + b"\n")
    print(f"Trained on {len(chats)} conversations.")


if __name__ == "__main__":
    main()
