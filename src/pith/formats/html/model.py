"""The block classifier: weights for tokens, then two forests, the second of which sees what the first thought."""

from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from pith.formats.html import features, tokens
from pith.formats.html.layout import Array

WEIGHTS = Path(__file__).with_name("weights.msgpack")
DEPTH = 6
_BATCH = 256  # Blocks at a time, so that the work stays in the processor's cache.


class Lexicon(msgspec.Struct, dict=True):
    """Linear models over bags of tokens."""

    tokens: bytes
    """With spaces between them."""
    weights: bytes
    """As float16: a row for each model, and a column for each number in `vocabulary`."""

    @cached_property
    def vocabulary(self) -> dict[bytes, int]:
        return {token: number for number, token in enumerate([b"\0", b"", *self.tokens.split()])}

    @cached_property
    def rows(self) -> Array:
        return np.frombuffer(self.weights, "<f2").astype(float).reshape(-1, len(self.vocabulary))

    def scores(self, bags: tokens.Bags) -> Array:
        return bags.scores(self.vocabulary, self.rows)


class Forest(msgspec.Struct, dict=True):
    """Boosted trees that ask one question at each level, so that a leaf's number is just the answers as bits."""

    features: list[int]
    limits: list[float]
    """Question `n` is whether feature `features[n]` is above `limits[n]`."""
    questions: bytes
    """As int16: the question at each level of each tree."""
    leaves: bytes
    """As float16: the log-odds that each leaf of each tree adds."""

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return (
            np.array(self.features),
            np.array(self.limits, np.float32)[:, None],
            np.frombuffer(self.questions, "<i2").reshape(-1, DEPTH).T.astype(int),
            np.frombuffer(self.leaves, "<f2").astype(np.float32),
        )

    def chances(self, matrix: Array) -> Array:
        features, limits, questions, leaves = self.arrays
        first_leaves = np.arange(0, len(leaves), 2**DEPTH)[:, None]
        odds = []
        for start in range(0, matrix.shape[1], _BATCH):
            answers = (matrix[:, start : start + _BATCH][features] > limits).view(np.uint8)
            leaf = answers.take(questions[-1], 0)
            for level in questions[-2::-1]:
                leaf += leaf
                leaf += answers.take(level, 0)
            odds.append(leaves.take(first_leaves + leaf).sum(0))
        return np.asarray(1 / (1 + np.exp(-np.concatenate(odds))))


class Model(msgspec.Struct):
    credit: str
    markup: Lexicon
    text: Lexicon
    first: Forest
    second: Forest

    def chances(self, survey: features.Survey) -> Array:
        """For each block, the chance that it is main content."""
        scores = self.markup.scores(tokens.of_markup(survey.layout)), self.text.scores(tokens.of_text(survey.layout))
        first = features.matrix(features.first_look(survey, *scores))
        second = features.matrix(features.second_look(survey, self.first.chances(first)))
        return self.second.chances(np.concatenate([first, second]))


@cache
def load(path: Path = WEIGHTS) -> Model:
    return msgspec.msgpack.decode(path.read_bytes(), type=Model)
