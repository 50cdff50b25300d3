"""Boosting trees with CatBoost, and writing them down so that numpy alone can run them."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from catboost import CatBoost, Pool

from pith.formats.html.model import DEPTH, Forest
from training.extraction.examples import Example

SEED = 0
_ROWS_PER_PAGE = 90


def fit_forest(examples: list[Example], matrices: list[np.ndarray], trees: int) -> Forest:
    """Most blocks are too short to matter much, so they are sampled by their weight."""
    random = np.random.default_rng(SEED)
    rows, shares, weights = [], [], []
    for example, matrix in zip(examples, matrices, strict=True):
        wanted = example.weights * _ROWS_PER_PAGE
        chosen = random.random(len(wanted)) < wanted
        rows.append(matrix.T[chosen])
        shares.append(example.shares[chosen])
        weights.append(np.maximum(wanted[chosen], 1))
    booster = CatBoost(
        {
            "loss_function": "CrossEntropy",
            "iterations": trees,
            "depth": DEPTH,
            "learning_rate": 22 / trees,
            "l2_leaf_reg": 100,
            "border_count": 32,
            "rsm": 0.2,
            "bootstrap_type": "No",
            "leaf_estimation_iterations": 1,
            "random_seed": SEED,
            "thread_count": 1,
            "verbose": False,
            "allow_writing_files": False,
        }
    )
    booster.fit(Pool(np.concatenate(rows), np.concatenate(shares), weight=np.concatenate(weights)))
    return _export(booster)


def _export(booster: CatBoost) -> Forest:
    with TemporaryDirectory() as folder:
        path = Path(folder, "trees.json")
        booster.save_model(path, format="json")
        trees = json.loads(path.read_bytes())["oblivious_trees"]
    numbers: dict[tuple[int, float], int] = {}
    questions, leaves = np.zeros((len(trees), DEPTH), "<i2"), np.zeros((len(trees), 2**DEPTH), "<f2")
    for at, tree in enumerate(trees):
        for level, split in enumerate(tree["splits"]):
            questions[at, level] = numbers.setdefault((split["float_feature_index"], split["border"]), len(numbers))
        leaves[at] = np.resize(tree["leaf_values"], 2**DEPTH)  # A shallow tree ignores its last answers.
    features, limits = zip(*numbers, strict=True)
    return Forest(list(features), list(limits), questions.tobytes(), leaves.tobytes())
