"""The block classifier: weights for tokens, then two forests, the second of which sees what the first thought."""

from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from pith.formats.html import features
from pith.formats.html.layout import Array
from pith.formats.html.survey import Survey
from pith.formats.html.tokens import Bags, Tokens

WEIGHTS = Path(__file__).with_name("weights.msgpack")
DEPTH = 6
_BATCH = 512  # Blocks at a time, so that the work stays in the processor's cache.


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

    def scores(self, bags: Bags) -> Array:
        return bags.scores(self.vocabulary, self.rows)


class Lexicons(msgspec.Struct):
    markup: Lexicon
    text: Lexicon

    def first_look(self, survey: Survey, tokens: Tokens) -> Array:
        scores = features.TokenScores(self.markup.scores(tokens.markup), self.text.scores(tokens.text)[0], tokens.topic)
        return features.matrix(features.first_look(survey, scores))


class Forest(msgspec.Struct, dict=True):
    """Boosted trees, each of the full depth."""

    features: list[int]
    limits: list[float]
    """Question `n` is whether feature `features[n]` is above `limits[n]`."""
    questions: bytes
    """As int16: for each tree its first question, then those that follow a no, then those that follow a yes."""
    leaves: bytes
    """As float16: the log-odds that each leaf of each tree adds."""

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return (
            np.array(self.features),
            np.array(self.limits, np.float32)[:, None],
            np.frombuffer(self.questions, "<i2").reshape(-1, 2**DEPTH - 1).T.astype(int, order="C"),
            np.frombuffer(self.leaves, "<f2").astype(np.float32),
        )

    def chances(self, matrix: Array) -> Array:
        odds = [self._odds(matrix[:, start : start + _BATCH]) for start in range(0, matrix.shape[1], _BATCH)]
        return np.asarray(1 / (1 + np.exp(-np.concatenate(odds))))

    def _odds(self, matrix: Array) -> Array:
        """Every block goes down every tree at once. An answer is one bit, so that a byte serves eight blocks."""
        features, limits, questions, leaves = self.arrays
        answers = np.packbits(matrix[features] > limits, 1).take(questions, 0)
        leaf = np.zeros((questions.shape[1], matrix.shape[1]), np.uint8)
        for _ in range(DEPTH):
            middle = len(answers) // 2 + 1
            answer, after_no, after_yes = answers[0], answers[1:middle], answers[middle:]
            answers = after_no ^ ((after_no ^ after_yes) & answer)
            leaf += leaf
            leaf += np.unpackbits(answer, 1, matrix.shape[1])
        return np.asarray(leaves.take(np.arange(0, len(leaves), 2**DEPTH)[:, None] + leaf).sum(0))


class Model(msgspec.Struct):
    credit: str
    lexicons: Lexicons
    first: Forest
    second: Forest

    def chances(self, survey: Survey, tokens: Tokens) -> Array:
        """For each block, the chance that it is main content."""
        return self.second.chances(second_look(survey, self.lexicons.first_look(survey, tokens), self.first))


def second_look(survey: Survey, first_look: Array, first: Forest) -> Array:
    return np.concatenate([first_look, features.matrix(features.second_look(survey, first.chances(first_look)))])


@cache
def load() -> Model:
    return msgspec.msgpack.decode(WEIGHTS.read_bytes(), type=Model)
