"""Learning a weight for each token, by logistic regression."""

from collections import Counter

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from scipy.special import expit

from pith.formats.html.layout import running
from pith.formats.html.model import Lexicon, Lexicons
from pith.formats.html.tokens import Bags
from training.extraction.examples import Example

_MIN_SITES = 4
"""A token that fewer sites use says nothing about other sites."""


def fit(examples: list[Example]) -> Lexicons:
    return Lexicons(_fit_markup(examples), _fit_text(examples))


def _fit_markup(examples: list[Example]) -> Lexicon:
    """Two models: of a block by all the markup around it, and of an element within content by its own."""
    lexicon, counts = _count(examples, [example.tokens.markup for example in examples])
    shares, weights = _joined(examples, "shares"), _joined(examples, "weights")
    by_path = _regress(_along_paths(examples) @ aslinearoperator(counts), shares, weights, penalty=1.5)
    cuts = np.concatenate([_cuts(example) for example in examples], axis=1)
    used = cuts[1] > 0
    return _with_weights(lexicon, by_path, _regress(counts[used], *cuts[:, used], penalty=0.6))


def _fit_text(examples: list[Example]) -> Lexicon:
    """A model of a block by its opening words. Short blocks count for more than their length: they label the rest."""
    lexicon, counts = _count(examples, [example.tokens.text for example in examples])
    weights = np.concatenate([example.weights / np.sqrt(example.survey.layout.words + 1) for example in examples])
    return _with_weights(lexicon, _regress(counts, _joined(examples, "shares"), weights, penalty=0.02))


def _count(examples: list[Example], bags: list[Bags]) -> tuple[Lexicon, sparse.csr_array]:
    """The tokens that are common enough, and a row for each owner that counts them."""
    uses = {
        (example.sample.site, token) for example, bag in zip(examples, bags, strict=True) for token in set(bag.tokens)
    }
    sites = Counter(token for _, token in uses if token != b"\0")
    lexicon = Lexicon(b" ".join(sorted(token for token, count in sites.items() if count >= _MIN_SITES)), b"")
    parts = []
    for bag in bags:
        rows, columns = bag.numbered(lexicon.vocabulary)
        shape = rows[-1] + 1, len(lexicon.vocabulary)
        parts.append(sparse.csr_array(((columns > 1).astype(float), (rows, columns)), shape)[bag.owners])
    counts = sparse.vstack(parts, "csr")
    counts.eliminate_zeros()
    return lexicon, counts


def _along_paths(examples: list[Example]) -> LinearOperator:
    """Takes a value for each owner of markup, and gives each block the sum over the owners that hold it."""
    spans, size = [], 0
    for example in examples:
        spans.append(_owner_spans(example) + size)
        size += len(example.shares)
    start, end = np.concatenate(spans, axis=1)

    def forward(values: np.ndarray) -> np.ndarray:
        return (np.bincount(start, values, size + 1) - np.bincount(end, values, size + 1))[:-1].cumsum()

    def backward(values: np.ndarray) -> np.ndarray:
        sums = running(values)
        return sums[end] - sums[start]

    return LinearOperator((size, len(start)), forward, backward, dtype=float)


def _owner_spans(example: Example) -> np.ndarray:
    layout = example.survey.layout
    return np.array([np.r_[layout.start, layout.index], np.r_[layout.end, layout.index + 1]])


def _cuts(example: Example) -> np.ndarray:
    """For each owner of markup, its share of content, and a weight that is large only where content lies around it."""
    layout, (start, end) = example.survey.layout, _owner_spans(example)
    sums = running(np.array([example.shares * example.weights, example.weights]))
    content, size = sums[:, end] - sums[:, start]
    shares = np.clip(content / (size + 1e-9), 0, 1)
    around = shares[np.r_[layout.wider, layout.containers[0]]]
    return np.array([shares, np.sqrt(np.maximum(size, 0)) * (around > 0.3)])


def _regress(
    counts: LinearOperator | sparse.csr_array, shares: np.ndarray, weights: np.ndarray, penalty: float
) -> np.ndarray:
    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes = parameters[1:]
        odds = counts @ slopes + parameters[0]
        errors = (expit(odds) - shares) * weights
        value = weights @ (np.logaddexp(0, odds) - shares * odds) + penalty * (slopes @ slopes) / 2
        return value, np.r_[errors.sum(), counts.T @ errors + penalty * slopes]

    return minimize(loss, np.zeros(counts.shape[1] + 1), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x[1:]


def _joined(examples: list[Example], field: str) -> np.ndarray:
    return np.concatenate([getattr(example, field) for example in examples])


def _with_weights(lexicon: Lexicon, *rows: np.ndarray) -> Lexicon:
    return Lexicon(lexicon.tokens, np.array(rows, "<f2").tobytes())
