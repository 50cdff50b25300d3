"""What words mean: a vector for each English stem and Chinese word, mapped from disk.

`training/embeddings` distils them from two Sentence Transformers models. `NOTICE`, beside this file, has the credits.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

STEMS = Path(__file__).with_name("stems.npy")
"""Sorted, as bytes, with an empty stem first."""
VECTORS = Path(__file__).with_name("vectors.npy")
"""A row of int8 for each stem, the longer the more it says about a sentence. The first row is zeros."""
FREQUENCIES = Path(__file__).with_name("frequencies.npy")
"""The share of running English that each stem makes up. A stem that the table lacks is as rare as any."""
SCALE = 400
"""The length of a typical row."""

_BATCH = 1024


@cache
def table(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))


def rows(stems: list[str]) -> Array:
    """Each stem's row, which is 0 for one that the table lacks."""
    known = table(STEMS)
    wanted = np.array([stem.encode() for stem in stems], known.dtype)
    found = np.searchsorted(known, wanted) % len(known)
    return np.where(known[found] == wanted, found, 0)


def directions(chosen: Array) -> tuple[Array, Array]:
    """The unit vectors of these rows, and their lengths."""
    vectors = table(VECTORS)[chosen].astype(np.float32)
    lengths = np.sqrt(np.einsum("wd,wd->w", vectors, vectors))
    return vectors / np.maximum(lengths, 1)[:, None], lengths / SCALE


def cosines(units: Array, chosen: Array) -> Array:
    """A row for each of `units` and a column for each of the table's `chosen` rows."""
    result = np.zeros((len(units), len(chosen)), np.float32)
    known = np.flatnonzero(chosen)
    for start in range(0, len(known), _BATCH):
        batch = known[start : start + _BATCH]
        # Unlike `@`, einsum wakes no BLAS threads, whose spinning would cost more than this sum.
        result[:, batch] = np.einsum("qd,wd->qw", units, directions(chosen[batch])[0])
    return result
