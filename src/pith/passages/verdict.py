"""Whether the documents are about the question at all. `weights.json` says what each signal is worth.

Ranking compares a page's passages with each other. This compares the page with English at large.
"""

import numpy as np

from pith.passages import vectors
from pith.passages.signals import Signals

# Guesses at the frequencies that the table lacks: of one Chinese character, and of two or of any foreign word.
_CHARACTER, _FOREIGN_WORD = 1e-3, 3e-5


def signals(found: Signals) -> dict[str, float]:
    matches, terms = found.matches, found.question.terms
    frequencies = np.where(
        [term.isascii() for term in terms],
        vectors.table(vectors.FREQUENCIES)[matches.term_rows],
        [_CHARACTER if len(term) == 1 else _FOREIGN_WORD for term in terms],
    )
    surprises = np.maximum(-np.log(100 * frequencies), 0.5) / np.sqrt(len(terms))
    above_chance = np.log1p(matches.uses.sum(axis=1) / (matches.size * frequencies + 0.3))
    return {
        "terms above chance": above_chance.sum() / np.sqrt(len(terms)),
        "rare terms together": np.einsum("q,qp->p", surprises, matches.uses).max(),
        "rare terms missing": (surprises * (1 - matches.terms.max(axis=1))).sum(),
        "best gist": found.gist.max(),
        "best gist of a section": found.gist_of(found.sections).max(),
        "bias": 1,
    }
