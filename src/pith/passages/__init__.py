"""Documents and a question in, the passages that answer it out."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from pith.document import Block, Document
from pith.passages.pack import Queue, Selection
from pith.passages.question import Question
from pith.passages.split import Passage, split
from pith.text import nbytes

__all__ = ["Ranking", "Selection", "rank", "warm"]


@dataclass(frozen=True)
class Ranking:
    matched: bool
    """False if the documents seem to have no answer."""
    occurrences: int | None
    """How often the phrase occurs, if the question is one quoted phrase."""
    _queue: Queue
    _documents: int

    @property
    def is_in_main(self) -> bool:
        """Whether the three best passages are all main content."""
        return all(self._queue.passages[index].block.main for index in self._queue.order[:3])

    def pack(self, max_bytes: int, skip: Set[int] = frozenset()) -> Selection:
        """The best passages that fit, leaving out those whose fingerprints are in `skip`."""
        return self._queue.pack(self._documents, max_bytes, skip)


def rank(documents: Sequence[Document], question: str) -> Ranking:
    """With an empty question, the passages come in reading order and the documents share the room equally."""
    asked = Question(question)
    passages = split(documents, keep_links=asked.wants_link)
    if asked.is_empty or not passages:
        return Ranking(asked.is_empty, 0 if asked.is_one_phrase else None, _from_the_top(passages), len(documents))

    from pith.passages import scores  # numpy and the vectors load only when there is something to rank.

    if asked.is_one_phrase:
        occurrences, queue = scores.by_phrase(passages, asked.literals[0])
        return Ranking(occurrences > 0, occurrences, queue, len(documents))
    matched, queue = scores.by_meaning(passages, asked)
    return Ranking(matched, None, queue, len(documents))


def warm() -> None:
    """Load whatever the first `rank` would load."""
    rank([Document(blocks=[Block("paragraph", "warm", "warm")])], "warm")


def _from_the_top(passages: list[Passage]) -> Queue:
    has_content = {passage.document for passage in passages if passage.block.main}
    offsets: dict[int, int] = {}
    sizes: dict[int, int] = {}
    for index, passage in enumerate(passages):
        if passage.block.main or passage.document not in has_content:
            offsets[index] = sizes.get(passage.document, 0)
            sizes[passage.document] = offsets[index] + nbytes(passage.text)
    return Queue(passages, sorted(offsets, key=offsets.__getitem__))
