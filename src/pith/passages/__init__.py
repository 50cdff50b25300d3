"""Documents and a question in, the passages that answer it out."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from pith.document import Document
from pith.passages.pack import Selection, pack
from pith.passages.split import Passage, split

__all__ = ["Ranking", "Selection", "rank", "warm"]


@dataclass(frozen=True)
class Ranking:
    matched: bool
    occurrences: int | None
    _passages: list[Passage]
    _order: list[int]
    _documents: int

    def pack(self, max_bytes: int, skip: Set[int] = frozenset()) -> Selection:
        return pack(self._passages, self._order, self._documents, max_bytes, skip)


def rank(documents: Sequence[Document], question: str) -> Ranking:
    import Stemmer

    stem = Stemmer.Stemmer("english").stemWords
    passages = split(documents)
    bags = [set(stem(re.findall(r"[a-z0-9]+|\w", passage.text.lower()))) for passage in passages]
    asked = set(stem(re.findall(r"[a-z0-9]+|\w", question.lower())))
    rarity = {word: math.log(1 + len(bags) / (1 + sum(word in bag for bag in bags))) for word in asked}
    scores = [sum(rarity[word] for word in asked & bag) for bag in bags]
    order = sorted(range(len(passages)), key=lambda at: (-scores[at], not passages[at].block.main))
    phrase = re.fullmatch(r'"([^"]+)"', question.strip())
    count = sum(passage.text.lower().count(phrase[1].lower()) for passage in passages) if phrase else None
    return Ranking(any(scores) or not asked, count, passages, order, len(documents))


def warm() -> None:
    """Load whatever the first `rank` would load."""
    rank([], "warm")
