"""Fitting the whole model."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pith.formats.html.model import Forest, Lexicons, Model, second_look
from training.extraction import forests, lexicons
from training.extraction.examples import Example

CREDIT = (
    "Trained on WCXB by Murrough Foley (CC BY 4.0, https://github.com/Murrough-Foley/web-content-extraction-benchmark)"
    " and on manuals packaged by Debian."
)
FIRST_TREES, SECOND_TREES = 100, 240

Part = TypeVar("Part")


def fit(examples: list[Example]) -> Model:
    """Each stage learns from what the one before says of sites that it has not seen, as it will on the web."""
    folds = np.array([example.sample.fold for example in examples])

    def fit_held_out(fit_part: Callable[[np.ndarray], Part]) -> list[Part]:
        """For each example, a part of the model that was fitted to the other folds."""
        parts = {fold: fit_part(np.flatnonzero(folds != fold)) for fold in np.unique(folds)}
        return [parts[fold] for fold in folds]

    def fit_lexicons(chosen: np.ndarray) -> Lexicons:
        return lexicons.fit([examples[at] for at in chosen])

    def fit_first(chosen: np.ndarray) -> Forest:
        return forests.fit([examples[at] for at in chosen], [first[at] for at in chosen], FIRST_TREES)

    first = [
        part.first_look(example.survey, example.tokens)
        for example, part in zip(examples, fit_held_out(fit_lexicons), strict=True)
    ]
    second = [
        second_look(example.survey, matrix, part.chances(matrix))
        for example, matrix, part in zip(examples, first, fit_held_out(fit_first), strict=True)
    ]
    everything = np.arange(len(examples))
    return Model(CREDIT, fit_lexicons(everything), fit_first(everything), forests.fit(examples, second, SECOND_TREES))
