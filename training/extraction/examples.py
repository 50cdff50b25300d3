"""A labelled page, measured and ready to learn from."""

from dataclasses import dataclass

import numpy as np

from pith.formats import html
from pith.formats.html.layout import Layout
from pith.formats.html.survey import Survey
from pith.formats.html.tokens import Tokens, of_page
from training.extraction import foreign, labels
from training.extraction.corpus import Sample

_IMPORTANCE = {"documentation": 2.0, "forum": 1.5, "manual": 0.8}
_FOREIGN_EVERY = 4


@dataclass
class Example:
    sample: Sample
    survey: Survey
    tokens: Tokens
    shares: np.ndarray
    """How much of each block is main content."""
    weights: np.ndarray
    """What a mistake on each block costs: about what it would take from the page's F1."""


def prepare(samples: list[Sample]) -> list[Example]:
    """An example for each sample whose reference was found in its page, and for some a second in mock Chinese."""
    examples = []
    for at, sample in enumerate(samples):
        document, page = html.read(sample.body, sample.url, sample.charset)
        shares = labels.label(sample, page) if page.blocks else np.zeros(0)
        if shares.any():
            examples.append(_measure(sample, Layout(page, document), shares))
            if at % _FOREIGN_EVERY == 0 and not sample.container:
                foreign.translate(page, document)
                examples.append(_measure(sample, Layout(page, document), shares))
    return examples


def _measure(sample: Sample, layout: Layout, shares: np.ndarray) -> Example:
    survey = Survey(layout)
    words = layout.words * ~labels.doubts(sample, survey, shares)
    weights = _IMPORTANCE.get(sample.kind, 1) * words / (0.8 * shares @ words + 0.2 * words.sum() + 20)
    return Example(sample, survey, of_page(layout), shares, weights)
