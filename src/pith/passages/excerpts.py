"""Writing chosen passages out in page order, with their gaps marked, and knowing the size of that in advance."""

from bisect import bisect, insort
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from pith.passages.split import NONE, Passage
from pith.text import nbytes

GAP = "[...]"


class Excerpts:
    """The passages chosen so far. In the methods that join them, `NONE` is the edge of a document's excerpt."""

    def __init__(self, passages: Sequence[Passage], max_bytes: int) -> None:
        self._passages = passages
        self._chosen: list[int] = []
        self._room = max_bytes

    def __contains__(self, index: int) -> bool:
        place = bisect(self._chosen, index)
        return place > 0 and self._chosen[place - 1] == index

    def add(self, indexes: Iterable[int], bare: bool = False) -> list[int] | None:
        """Add passages and, unless `bare`, all that they need. Returns the new ones, or None if they do not fit."""
        added, room = [], self._room
        for index in indexes:
            while index != NONE and index not in self:
                room -= self._cost(index)
                insort(self._chosen, index)
                added.append(index)
                index = NONE if bare else self._passages[index].needs
        if room >= 0:
            self._room = room
            return added
        for index in added:
            self._chosen.remove(index)
        return None

    def texts(self, documents: int) -> list[str]:
        texts = [""] * documents
        for document, chosen in groupby(self._chosen, lambda index: self._passages[index].document):
            texts[document] = "".join(
                self._joint(before, index) + (self._passages[index].text if index != NONE else "")
                for before, index in pairwise([NONE, *chosen, NONE])
            )
        return texts

    def _cost(self, index: int) -> int:
        passage, place = self._passages[index], bisect(self._chosen, index)
        before, after = self._neighbour(place - 1, passage), self._neighbour(place, passage)
        written = self._joint(before, index) + passage.text + self._joint(index, after)
        return nbytes(written) - nbytes(self._joint(before, after))

    def _neighbour(self, place: int, passage: Passage) -> int:
        if 0 <= place < len(self._chosen) and self._passages[self._chosen[place]].document == passage.document:
            return self._chosen[place]
        return NONE

    def _joint(self, before: int, after: int) -> str:
        """All that stands between two passages that follow each other in an excerpt."""
        if NONE in (before, after):
            return self._closing(before, at_edge=True) + self._opening(after, "", at_edge=True)
        first, second = self._passages[before], self._passages[after]
        if first.block is second.block:
            return second.gap if after == before + 1 else f"{_spacing(first)}{GAP}{_spacing(first)}"
        between = second.gap if after == before + 1 else f"\n{GAP}\n"
        return self._closing(before, at_edge=False) + between + self._opening(after, first.page, at_edge=False)

    def _opening(self, index: int, page: str, at_edge: bool) -> str:
        if index == NONE:
            return ""
        passage = self._passages[index]
        is_cut = index > 0 and self._passages[index - 1].block is passage.block
        label = f"(#{passage.page})\n" if passage.page != page else ""
        return label + passage.opening + (GAP + _spacing(passage) if is_cut and (at_edge or passage.opening) else "")

    def _closing(self, index: int, at_edge: bool) -> str:
        if index == NONE:
            return ""
        passage = self._passages[index]
        is_cut = index + 1 < len(self._passages) and self._passages[index + 1].block is passage.block
        return (_spacing(passage) + GAP if is_cut and (at_edge or passage.closing) else "") + passage.closing


def _spacing(passage: Passage) -> str:
    return "\n" if passage.block.kind in ("code", "lines", "table") else " "
