"""How well each passage matches each part of a question, by spelling and by meaning."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from pith.passages import exact, vectors
from pith.passages.question import STOP_WORDS, Question
from pith.passages.split import Passage
from pith.passages.vectors import Array
from pith.passages.words import stems, words

_SYNONYM_CURVE = 2  # Even close synonyms have a cosine of only about 0.6, yet are nearly as good as the word itself.
_OTHER_CASE = 0.7  # What `-d` is worth to a question about `-D`.


class Matches:
    """Each matrix has a row for each part of the question and a column for each passage, and runs from 0 to 1."""

    def __init__(self, passages: Sequence[Passage], question: Question) -> None:
        self._numbers, self._words, self._starts = _numbered_stems(passages)
        counts = np.array([stem not in STOP_WORDS for stem in self._numbers])
        rows = vectors.rows(list(self._numbers)) * counts
        self.term_rows = vectors.rows(question.terms)
        self.size = len(self._words)
        """How many words the passages have."""
        units, lengths = vectors.directions(self.term_rows)
        cosines = vectors.cosines(units, rows)
        for term, row in zip(question.terms, cosines, strict=True):
            if term in self._numbers:
                row[self._numbers[term]] = 1

        closest = self._best(cosines.clip(0, 1))
        self.terms = 1 - (1 - closest) ** _SYNONYM_CURVE
        """How close the passage's closest word is to each term."""
        self.uses = closest**5
        """The same with all but close synonyms near 0, so that it adds up to a count."""
        self.weights = rarity(self.uses) * np.sqrt(np.where(lengths > 0, lengths, 1))
        """For each term: high if it is rare on this page and says much anywhere."""
        # A term with no vector, such as a name, is a direction of its own.
        whole = np.r_[np.einsum("q,qd->d", self.weights, units), self.weights[lengths == 0]]
        self.gist = self._sums(np.einsum("q,qw->w", self.weights / np.sqrt(np.square(whole).sum()), cosines))
        """The cosines of the passage's words with the question as a whole, summed."""
        self.counted = self._sums(counts)
        """How many words went into `gist`."""
        self.in_order = self._in_order(question.stems)
        """The share of the question's runs of three words that the passage has, as it would have an error message's."""
        self.literals = _literals(passages, question.literals)
        """Whether the passage has each of the question's literals."""

    def _best(self, by_stem: Array) -> Array:
        best = [np.maximum.reduceat(row[self._words], self._starts) for row in by_stem]
        return np.array(best, np.float32).reshape(len(by_stem), len(self._starts))

    def _sums(self, by_stem: Array) -> Array:
        return np.add.reduceat(by_stem.astype(np.float32)[self._words], self._starts)

    def _in_order(self, asked: list[str]) -> Array:
        numbers = [self._numbers.get(stem, -1) for stem in asked]
        runs = set(zip(numbers, numbers[1:], numbers[2:], strict=False))
        share = np.zeros(len(self._starts))
        for run in runs:
            places = np.flatnonzero(self._words[:-2] == run[0])
            places = places[(self._words[places + 1] == run[1]) & (self._words[places + 2] == run[2])]
            share[np.searchsorted(self._starts, places, "right") - 1] += 1 / len(runs)
        return share


def rarity(matrix: Array) -> Array:
    """Inverse document frequency among the passages, from 0 to 1."""
    passages = matrix.shape[1]
    result: Array = np.log((passages + 1) / (matrix.sum(axis=1) + 0.5)) / np.log(2 * passages + 2)
    return result


def _literals(passages: Sequence[Passage], literals: list[str]) -> Array:
    text = exact.Text(passages if literals else [])
    found = np.zeros((len(literals), len(passages)), np.float32)
    for literal, row in zip(literals, found, strict=True):
        for index in {index for place in text.find(literal) for index in place}:
            row[index] = 1 if literal in passages[index].text else _OTHER_CASE
    return found


def _numbered_stems(passages: Sequence[Passage]) -> tuple[dict[str, int], Array, Array]:
    """A number for each stem, the numbers of all the words in order, and where each passage starts among them."""
    spellings: defaultdict[str, int] = defaultdict(count().__next__)
    spelled: list[int] = []
    starts = []
    for passage in passages:
        starts.append(len(spelled))
        spelled += map(spellings.__getitem__, words(passage.text) or [""])
    numbers: dict[str, int] = {}
    stem_of = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems(list(spellings))], np.int32)
    return numbers, stem_of[np.array(spelled, np.int32)], np.array(starts)
