"""A labelled page, measured and ready to learn from."""

from dataclasses import dataclass

import numpy as np

from pith.formats import html
from pith.formats.html import features, tokens
from pith.formats.html.layout import Layout
from training.extraction.corpus import Sample
from training.extraction.labels import label

_IMPORTANCE = {"documentation": 2.0, "forum": 1.5, "manual": 0.6}


@dataclass
class Example:
    sample: Sample
    survey: features.Survey
    markup: tokens.Bags
    text: tokens.Bags
    shares: np.ndarray
    """How much of each block is main content."""
    weights: np.ndarray
    """What a mistake on each block costs: about what it would take from the page's F1."""


def prepare(samples: list[Sample]) -> list[Example]:
    """An example for each sample whose reference was found in its page."""
    examples = []
    for sample in samples:
        document, page = html.read(sample.body, sample.url, sample.charset)
        shares = label(sample, page) if page.blocks else np.zeros(0)
        if not np.nansum(shares):
            continue
        layout = Layout(page, document)
        words = layout.words * ~np.isnan(shares)
        shares = np.nan_to_num(shares)
        weights = _IMPORTANCE.get(sample.kind, 1) * words / (0.8 * shares @ words + 0.2 * words.sum() + 20)
        bags = tokens.of_markup(layout), tokens.of_text(layout)
        examples.append(Example(sample, features.Survey(layout), *bags, shares, weights))
    return examples
