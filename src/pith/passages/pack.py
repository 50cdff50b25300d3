"""Fitting passages into a budget and writing them out."""

import re
from bisect import bisect, insort
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from hashlib import blake2b
from itertools import groupby, pairwise

from pith.passages.split import SHORTEST, Passage
from pith.text import nbytes

GAP = "[...]"
_MISFITS = 8  # Once this many passages have proved too big, what room is left would go to scraps.
_NOT_WORDS = re.compile(r"[\W_]+")
_EDGE = -1  # Stands for the start or end of an excerpt where the index of a passage is expected.


@dataclass(frozen=True)
class Selection:
    texts: list[str]
    """An excerpt for each document, empty where nothing was chosen."""
    shown: set[int]
    """Fingerprints of the passages in `texts`, the same in every process."""


def pack(
    passages: Sequence[Passage], order: Iterable[int], documents: int, max_bytes: int, skip: Set[int]
) -> Selection:
    """Take passages in `order` while they fit."""
    excerpts = _Excerpts(passages)
    shown: set[int] = set()
    misfits = 0
    for index in order:
        mark = fingerprint(passages, index)
        if mark in skip or mark in shown:
            continue
        if added := excerpts.add(index, max_bytes):
            shown.update(fingerprint(passages, at) for at in added)
        elif (misfits := misfits + 1) > _MISFITS:
            break
    return Selection(excerpts.texts(documents), shown)


def fingerprint(passages: Sequence[Passage], index: int) -> int:
    """Equal for the same words in any markup. A few words only count as the same under the same title."""
    passage = passages[index]
    text = passage.text
    if nbytes(text) < SHORTEST and passage.section >= 0:
        text += passages[passage.section].text
    return int.from_bytes(blake2b((_NOT_WORDS.sub("", text.lower()) or text).encode(), digest_size=6).digest())


class _Excerpts:
    """The passages chosen so far, and their exact size when written out."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.chosen: list[int] = []
        self.size = 0

    def add(self, index: int, max_bytes: int) -> list[int]:
        """Add a passage with all that it needs and return them, or nothing if they do not fit."""
        added, size = [], self.size
        while index >= 0 and index not in self.chosen:
            size += self._cost(index)
            insort(self.chosen, index)
            added.append(index)
            index = self.passages[index].needs
        if size <= max_bytes:
            self.size = size
            return added
        for index in added:
            self.chosen.remove(index)
        return []

    def texts(self, documents: int) -> list[str]:
        texts = [""] * documents
        for document, chosen in groupby(self.chosen, lambda index: self.passages[index].document):
            texts[document] = "".join(
                self._joint(before, index) + (self.passages[index].text if index != _EDGE else "")
                for before, index in pairwise([_EDGE, *chosen, _EDGE])
            )
        return texts

    def _cost(self, index: int) -> int:
        passage, place = self.passages[index], bisect(self.chosen, index)
        before, after = (
            self.chosen[at]
            if 0 <= at < len(self.chosen) and self.passages[self.chosen[at]].document == passage.document
            else _EDGE
            for at in (place - 1, place)
        )
        return nbytes(self._joint(before, index) + passage.text + self._joint(index, after)) - nbytes(
            self._joint(before, after)
        )

    def _joint(self, before: int, after: int) -> str:
        """All that stands between two passages that follow each other in an excerpt."""
        if before == _EDGE or after == _EDGE:
            return self._closing(before, True) + self._opening(after, "", True)
        first, second = self.passages[before], self.passages[after]
        if first.block is second.block:
            return second.gap if after == before + 1 else GAP.center(len(GAP) + 2, _spacing(first))
        between = second.gap if after == before + 1 else f"\n{GAP}\n"
        return self._closing(before, False) + between + self._opening(after, first.page, False)

    def _opening(self, index: int, page: str, at_edge: bool) -> str:
        if index == _EDGE:
            return ""
        passage = self.passages[index]
        is_cut = index > 0 and self.passages[index - 1].block is passage.block
        label = f"(#{passage.page})\n" if passage.page != page else ""
        return label + passage.opening + (GAP + _spacing(passage) if is_cut and (at_edge or passage.opening) else "")

    def _closing(self, index: int, at_edge: bool) -> str:
        if index == _EDGE:
            return ""
        passage = self.passages[index]
        is_cut = index + 1 < len(self.passages) and self.passages[index + 1].block is passage.block
        return (_spacing(passage) + GAP if is_cut and (at_edge or passage.closing) else "") + passage.closing


def _spacing(passage: Passage) -> str:
    return "\n" if passage.block.kind in ("code", "lines", "table") else " "
