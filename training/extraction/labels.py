"""How much of each block is main content, given the page's reference."""

from collections import defaultdict

import numpy as np

from pith.formats.html.page import Page
from pith.formats.html.survey import Survey
from training.extraction.corpus import Sample, words

RUN = 4
"""So many words in a row, found in the reference, are no accident."""
_CUT_NEAR = 48_000  # WCXB cuts its references short near this many characters.
_CONTINUOUS = ("article", "documentation", "forum")


def label(sample: Sample, page: Page) -> np.ndarray:
    """The share of each block that the reference has."""
    if sample.container:
        return _by_container(sample.container, page)
    return _by_text(sample.reference, [words(block.text) for block in page.blocks])


def doubts(sample: Sample, survey: Survey, shares: np.ndarray) -> np.ndarray:
    """The blocks on which a reference cannot be trusted.

    Many stop half-way through a manual or a thread. Learning from that would teach the model to lose content.
    """
    layout = survey.layout
    doubted = np.zeros(layout.size, bool)
    last = np.searchsorted((shares * layout.words).cumsum(), 0.98 * shares @ layout.words)
    if len(sample.reference) > _CUT_NEAR:
        doubted[last:] = True
    if sample.kind in _CONTINUOUS:
        has_content_twins = np.bincount(layout.twins, shares * survey.prose)[layout.twins] > 300
        skipped = has_content_twins & (shares == 0) & (survey.prose > 0) & ~survey.is_repeat
        if skipped @ layout.words > max(120, 0.1 * shares @ layout.words):
            first, end = np.flatnonzero(skipped)[[0, -1]]
            doubted[first : end + 1] = True
        if sample.kind != "forum":
            doubted |= layout.is_kind("code")
    return doubted & (shares == 0)


def _by_container(selector: str, page: Page) -> np.ndarray:
    containers = set(page.boxes[0].element.select(selector))
    shares = np.zeros(len(page.blocks))
    for box in page.boxes:
        if box.element in containers:
            shares[box.start : box.end] = 1
    return shares


def _by_text(reference: str, blocks: list[list[str]]) -> np.ndarray:
    wanted = words(reference)
    sizes = np.array([len(block) for block in blocks])
    shares = _coverage(wanted, blocks)
    support = np.convolve(shares * np.minimum(sizes, 15), [1, 2, 3, 0, 3, 2, 1])[3:-3]
    lines = {" ".join(words(line)) for line in reference.splitlines()}
    copies = defaultdict(list)
    for at, block in enumerate(blocks):
        text = " ".join(block)
        if text and text in lines and (len(block) > 2 or support[at] > 3):
            shares[at] = 1
        if shares[at]:
            copies[text].append(at)
    # A block that the page repeats counts as often as the reference has it, where its neighbours are content.
    whole = f" {'  '.join(wanted)} "
    for text, places in copies.items():
        if len(places) > 1:
            allowed = max(whole.count(f" {text.replace(' ', '  ')} "), 1)
            shares[sorted(places, key=lambda at: -support[at])[allowed:]] = 0
    return np.where(shares < 0.35, 0, shares)


def _coverage(wanted: list[str], blocks: list[list[str]]) -> np.ndarray:
    """The share of each block's words that lie in a run which the reference has too. Runs may cross blocks."""
    runs = set(zip(*(wanted[at:] for at in range(RUN)), strict=False))
    flat = [word for block in blocks for word in block]
    covered = np.zeros(len(flat))
    starts = np.flatnonzero([run in runs for run in zip(*(flat[at:] for at in range(RUN)), strict=False)])
    for at in range(RUN):
        covered[starts + at] = 1
    sizes = np.array([len(block) for block in blocks])
    return np.bincount(np.repeat(np.arange(len(blocks)), sizes), covered, len(blocks)) / np.maximum(sizes, 1)
