"""The evidence that a passage holds the answer. `weights.json` says what each piece is worth."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pith.passages.matches import Matches, rarity
from pith.passages.question import Question
from pith.passages.split import NONE, Passage
from pith.passages.vectors import Array
from pith.text import nbytes

_WINDOW = (1, 0.85, 0.7)  # What a word is worth one, two and three passages away.
_REACH = 12
_FADING = 0.8 ** np.abs(np.arange(-_REACH, _REACH + 1)) * (np.arange(-_REACH, _REACH + 1) != 0)
_DIGIT = re.compile(r"\d")
_PROPER_NAME = re.compile(r" (?<=[a-z,] )[A-Z]")


class Signals:
    def __init__(self, passages: Sequence[Passage], question: Question) -> None:
        self._passages = passages
        self.question = question
        self.matches = Matches(passages, question)
        self.gist: Array = self.matches.gist / (self.matches.counted + 1) ** 0.7
        """Nearly the cosine of each passage with the question: a sum of vectors grows about so with their number."""
        self.sizes = _array(nbytes(passage.text) for passage in passages)
        self._main = _array(passage.block.main for passage in passages)
        self._is_title = _array(passage.is_title for passage in passages)
        self._documents = Runs(np.diff(_array(passage.document for passage in passages), prepend=-1) != 0)
        self.sections = Runs(self._documents.opens | (self._is_title > 0) | (np.diff(self._main, prepend=0) != 0))
        self._section = np.array([passage.section for passage in passages])
        self._needs = np.array([passage.needs for passage in passages])

    def of_passages(self) -> dict[str, Array]:
        """An array for each signal, with a value for each passage."""
        literals = self.matches.literals
        return {
            **self._terms(),
            "literal": _weighted(rarity(literals), np.maximum(literals, self._above(literals))),
            "gist": self.gist,
            "gist around": _around(self.gist),
            "gist of section": self.gist_of(self.sections),
            "gist of document": self.gist_of(self._documents),
            **self._shape(),
        }

    def gist_of(self, runs: "Runs") -> Array:
        """The mean over a stretch's words, on about the scale of one passage's `gist`."""
        mean: Array = runs.sum(self.matches.gist) / (runs.sum(self.matches.counted) + 5)
        return 3 * mean

    def _terms(self) -> dict[str, Array]:
        terms, weights = self.matches.terms, self.matches.weights
        # Between a sum, which would make a long question sure of itself, and a mean.
        weights = weights * np.sqrt(len(weights)) / max(weights.sum(), 1e-6)
        own = _weighted(weights, terms)
        return {
            "terms": own,
            "terms nearby": _weighted(weights, self._nearby()),
            "terms around": _around(own),
            "terms in title": _weighted(weights, self._above(terms)),
            "terms in section": _weighted(weights, self.sections.max(terms)),
            "terms in order": self.matches.in_order,
        }

    def _shape(self) -> dict[str, Array]:
        passages, question = self._passages, self.question
        absent = np.zeros(len(passages))
        texts = [passage.text for passage in passages]
        return {
            "main": self._main,
            "title": self._is_title,
            "link": absent if question.wants_link else _array(map(_is_link, passages)),
            "number": _array(map(bool, map(_DIGIT.search, texts))) if question.wants_number else absent,
            "proper names": (
                np.log1p(_array(map(len, map(_PROPER_NAME.findall, texts)))) if question.wants_name else absent
            ),
        }

    def _nearby(self) -> Array:
        """The best match for each term in a passage, its neighbours and its titles."""
        terms = self.matches.terms
        above = self._above(terms)
        nearby: Array = np.maximum(terms, np.maximum(above, _at(above, self._section)))
        for step, worth in enumerate(_WINDOW, 1):
            np.maximum(nearby[:, step:], worth * terms[:, :-step], out=nearby[:, step:])
            np.maximum(nearby[:, :-step], worth * terms[:, step:], out=nearby[:, :-step])
        return nearby

    def _above(self, matrix: Array) -> Array:
        """The best match in what a passage is shown with, in its title, and in a term that stands before that."""
        needed = _at(matrix, self._needs)
        has_synonym = (self._is_title > 0) & (self._needs != self._section)
        best: Array = np.maximum(needed, _at(np.maximum(matrix, needed * has_synonym), self._section))
        return best


class Runs:
    """Stretches of passages, such as sections. Each method gives every passage the figure for its whole stretch."""

    def __init__(self, opens: Array) -> None:
        self.opens = opens
        self._starts = np.flatnonzero(opens)
        self._run = np.cumsum(opens) - 1

    def max(self, values: Array) -> Array:
        best: Array = np.maximum.reduceat(values, self._starts, axis=-1)[..., self._run]
        return best

    def sum(self, values: Array) -> Array:
        total: Array = np.add.reduceat(values, self._starts)[self._run]
        return total


def _array(values: Iterable[float]) -> Array:
    return np.fromiter(values, np.float32)


def _at(values: Array, indexes: Array) -> Array:
    return np.where(indexes != NONE, values[..., indexes], 0)


def _weighted(weights: Array, matrix: Array) -> Array:
    result: Array = np.einsum("q,qp->p", weights, matrix)
    return result


def _around(values: Array) -> Array:
    return np.convolve(values, _FADING / _FADING.sum())[_REACH:-_REACH]


def _is_link(passage: Passage) -> bool:
    """Whether it is a short block that ends in a link, as in a menu or a table of contents."""
    markdown = passage.block.markdown
    return markdown.endswith(")") and len(passage.block.text) < 200 and "](" in markdown
