"""Boosting trees with LightGBM, and writing them down so that numpy alone can run them."""

from typing import Any

import lightgbm
import numpy as np

from pith.formats.html.model import DEPTH, LIMITS, Forest
from training.extraction.examples import Example

SEED = 0
ROWS_PER_PAGE = 90
STEP = 20
"""The learning rate times the number of trees."""
SETTINGS = {
    "objective": "cross_entropy",
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "extra_trees": True,
    "max_bin": LIMITS,
    "feature_fraction": 0.2,
    "min_data_in_leaf": 100,
    "lambda_l2": 100,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit(examples: list[Example], matrices: list[np.ndarray], trees: int) -> Forest:
    """Most blocks are too short to matter much, so they are sampled by their weight."""
    weights = np.concatenate([example.weights for example in examples]) * ROWS_PER_PAGE
    shares = np.concatenate([example.shares for example in examples])
    chosen = np.random.default_rng(SEED).random(len(weights)) < weights
    rows = lightgbm.Dataset(np.hstack(matrices)[:, chosen].T, shares[chosen], weight=np.maximum(weights[chosen], 1))
    return _export(lightgbm.train(SETTINGS | {"learning_rate": STEP / trees}, rows, trees))


def _export(booster: lightgbm.Booster) -> Forest:
    limits: list[dict[float, int]] = [{} for _ in range(booster.num_feature())]

    def flatten(node: dict[str, Any], depth: int) -> tuple[list[int], list[float]]:
        """The questions and leaves of a tree, filled out to the full depth."""
        if "leaf_value" in node:
            return [0] * (2**depth - 1), [node["leaf_value"]] * 2**depth
        feature = node["split_feature"]
        question = feature * LIMITS + limits[feature].setdefault(node["threshold"], len(limits[feature]))
        no, yes = flatten(node["left_child"], depth - 1), flatten(node["right_child"], depth - 1)
        return [question, *no[0], *yes[0]], no[1] + yes[1]

    trees = [flatten(tree["tree_structure"], DEPTH) for tree in booster.dump_model()["tree_info"]]
    questions, leaves = zip(*trees, strict=True)
    table = np.array([[*row] + [0] * (LIMITS - len(row)) for row in limits], "<f4")
    return Forest(table.tobytes(), np.array(questions, "<i2").tobytes(), np.array(leaves, "<f2").tobytes())
