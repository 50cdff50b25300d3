"""Putting passages in order. A score is the log-odds that a byte of the passage is part of the answer."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pith.passages import exact, verdict
from pith.passages.pack import Queue
from pith.passages.question import Question
from pith.passages.signals import Signals
from pith.passages.split import Passage
from pith.passages.vectors import Array
from pith.text import nbytes

WEIGHTS = Path(__file__).with_name("weights.json")

_OVERHEAD = 30  # Bytes of gap marks and headings that a passage brings, on average.
_EXAMPLE = 1.0  # How far code can fall below the sentence before it, whose words it seldom repeats.
_SNIPPET = 700  # A search result with no more bytes than this has been chosen for the query already.
_WORTH_SHOWING = 3.0  # How far below the best a snippet can fall, and where a phrase's surroundings stand.


@cache
def weights() -> dict[str, dict[str, float]]:
    """Fitted by `training/embeddings`."""
    return dict(json.loads(WEIGHTS.read_bytes()))


def by_meaning(passages: Sequence[Passage], question: Question) -> tuple[bool, Queue]:
    """Whether any passage is likely to answer, and all of them in order."""
    signals = Signals(passages, question)
    scores = -np.log(signals.sizes + _OVERHEAD)
    for name, values in signals.of_passages().items():
        scores += weights()["passage"][name] * values
    examples = [index for index in range(1, len(passages)) if _is_example(passages[index - 1], passages[index])]
    scores[examples] = np.maximum(scores[examples], np.roll(scores, 1)[examples] - _EXAMPLE)
    return _is_answered(signals), _queue(passages, scores)


def _is_example(before: Passage, passage: Passage) -> bool:
    return passage.block.kind == "code" and before.block.kind != "code" and before.document == passage.document


def _is_answered(signals: Signals) -> bool:
    if (has_literal := bool(signals.matches.literals.any())) or not signals.question.terms:
        return has_literal
    return bool(sum(weights()["page"][name] * value for name, value in verdict.signals(signals).items()) > 0)


def by_phrase(passages: Sequence[Passage], phrase: str) -> tuple[int, Queue]:
    """How often the phrase occurs, and the passages that have it followed by those that go on from them."""
    places = exact.Text(passages).find(phrase)
    scores = np.full(len(passages), -np.inf)
    for place in places:
        if place.stop < len(passages) and not passages[place.stop].is_title:
            scores[place.stop] = -_WORTH_SHOWING
    for index in {index for place in places for index in place}:
        scores[index] = 0 if passages[index].block.main else -1
    return len(places), _queue(passages, scores)


def _queue(passages: Sequence[Passage], scores: Array) -> Queue:
    documents = np.array([passage.document for passage in passages])
    if documents[-1] > documents[0]:
        is_snippet = np.bincount(documents, [nbytes(passage.text) for passage in passages])[documents] <= _SNIPPET
        scores = np.where(is_snippet, np.logaddexp(scores, scores.max() - _WORTH_SHOWING), scores)
    order = np.argsort(-scores, kind="stable")
    return Queue(passages, order[np.isfinite(scores[order])].tolist(), scores.tolist())
