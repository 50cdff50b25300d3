"""Choosing passages until the budget is spent or only noise is left."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from hashlib import blake2b

from pith.passages.cut import SHORTEST
from pith.passages.excerpts import Excerpts
from pith.passages.split import NONE, Passage
from pith.text import nbytes

_NOISE = 6.0  # How far below the best a score may be. Scores are log-odds, so this is 400 times less likely.
_MOST_LEADS = 4
_MARKUP = re.compile(r"^[\s>#*+-]+|[\s*_`\\]+")


@dataclass(frozen=True)
class Selection:
    texts: list[str]
    """An excerpt for each document, empty where nothing was chosen."""
    shown: set[int]
    """Fingerprints of the passages in `texts`, the same in every process."""


@dataclass(frozen=True)
class Queue:
    """Passages in the order in which they deserve room."""

    passages: Sequence[Passage]
    order: Sequence[int]
    scores: Sequence[float] = ()
    """For each passage. With none, the order is that of reading, and no passage may jump it by being small."""

    def pack(self, documents: int, max_bytes: int, skip: Set[int]) -> Selection:
        excerpts = Excerpts(self.passages, max_bytes)
        shown: set[int] = set()
        floor = float("-inf")
        patience = 8 if self.scores else 0  # After so many misfits, the room that is left would go to scraps.
        for index in self.order:
            if patience < 0 or (self.scores and self.scores[index] < floor):
                break
            run = self._with_what_it_announces(index)
            mark = self._fingerprint(run[-1])
            if mark in skip or (mark in shown and run[-1] not in excerpts):
                continue
            added = excerpts.add(run)
            if added is None and not shown:
                added = excerpts.add([index], bare=True)
            if added is None:
                patience -= 1
                continue
            if self.scores and not shown:
                floor = self.scores[index] - _NOISE
            shown.update(map(self._fingerprint, added))
        return Selection(excerpts.texts(documents), shown)

    def _with_what_it_announces(self, index: int) -> range:
        passages, last = self.passages, index
        end = min(index + _MOST_LEADS, len(passages) - 1)
        while last < end and passages[last].leads and passages[last + 1].document == passages[index].document:
            last += 1
        return range(index, last + 1)

    def _fingerprint(self, index: int) -> int:
        """Equal for the same words in any markup. Scraps, code, rows and definitions must share their title too."""
        passage = self.passages[index]
        text = _MARKUP.sub("", passage.text)
        if passage.section != NONE:
            title = self.passages[passage.section]
            if nbytes(text) < SHORTEST or passage.block.kind in ("code", "table") or title.block.kind == "term":
                text += _MARKUP.sub("", title.text)
        return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())
