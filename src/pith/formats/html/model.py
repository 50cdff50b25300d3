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
LIMITS = 15
_HOPELESS = 0.05  # Half of all blocks have less chance than this, and a second look would not save them.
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

    limits: bytes
    """As float32: `LIMITS` values for each feature. A question is whether the feature is above one of them."""
    questions: bytes
    """As int16: for each tree its first question, then those that follow a no, then those that follow a yes."""
    leaves: bytes
    """As float16: the log-odds that each leaf of each tree adds."""

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array]:
        return (
            np.frombuffer(self.limits, "<f4").reshape(-1, LIMITS, 1),
            np.frombuffer(self.questions, "<i2").reshape(-1, 2**DEPTH - 1).T.astype(int, order="C"),
            np.frombuffer(self.leaves, "<f2").astype(np.float32),
        )

    def chances(self, matrix: Array) -> Array:
        size = matrix.shape[1]
        padded = np.arange(size + -size % 8)
        batches = (matrix.take(padded[start : start + _BATCH], 1, mode="clip") for start in range(0, size, _BATCH))
        return np.asarray(1 / (1 + np.exp(-np.concatenate(list(map(self._odds, batches)))[:size])))

    def _odds(self, matrix: Array) -> Array:
        """Every block goes down every tree at once. An answer is one bit, so that a byte serves eight blocks."""
        limits, questions, leaves = self.arrays
        answers = np.packbits(matrix[:, None] > limits).reshape(limits.size, -1).take(questions, 0)
        leaf = np.zeros(answers[0].size * 8, np.uint8)
        for _ in range(DEPTH):
            middle = len(answers) // 2 + 1
            answer, after_no, answers = answers[0], answers[1:middle], answers[middle:]
            answers ^= after_no  # These three steps keep the answers after a yes, or else take those after a no.
            answers &= answer
            answers ^= after_no
            leaf += leaf
            leaf += np.unpackbits(answer)
        first_leaves = np.arange(0, len(leaves), 2**DEPTH, dtype=np.uint16)[:, None]
        return np.asarray(leaves.take(first_leaves + leaf.reshape(len(first_leaves), -1), mode="wrap").sum(0))


class Model(msgspec.Struct):
    credit: str
    lexicons: Lexicons
    first: Forest
    second: Forest

    def chances(self, survey: Survey, tokens: Tokens) -> Array:
        """For each block, the chance that it is main content."""
        first_look = self.lexicons.first_look(survey, tokens)
        chances = self.first.chances(first_look)
        hopeful = np.flatnonzero(chances >= min(_HOPELESS, chances.max()))
        chances[hopeful] = self.second.chances(second_look(survey, first_look, chances).take(hopeful, 1))
        return chances


def second_look(survey: Survey, first_look: Array, chances: Array) -> Array:
    return np.concatenate([first_look, features.matrix(features.second_look(survey, chances))])


@cache
def load() -> Model:
    return msgspec.msgpack.decode(WEIGHTS.read_bytes(), type=Model)
