"""The passages of some sources that answer a question."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import Literal

from pith.document import Document
from pith.passages import Ranking, rank
from pith.reply import pages
from pith.reply.frame import FRAME_SIZE, LONGEST_AMOUNT, Footer, Source, Written, amount, defused, framed
from pith.reply.outline import outline
from pith.reply.places import Places
from pith.text import KB, nbytes, shorten

Otherwise = Literal["outline", "beginning", "title"]

_BEGINNING = 320
_LEAST_CLIPPED = 120


class Excerpt:
    """Ranks once, which is the slow part, and can then be written at any size."""

    def __init__(self, sources: Sequence[Source], question: str, otherwise: Otherwise = "outline") -> None:
        """`otherwise` is what each source shows when no passage matches."""
        self.sources = sources
        self._otherwise = otherwise
        documents = [source.document for source in sources]
        self.ranking = rank(documents, question)
        self._beginnings = rank(documents, "") if otherwise == "beginning" and not self.ranking.matched else None

    def write(
        self,
        footer: Footer,
        max_bytes: int,
        *,
        skip: Set[int] = frozenset(),
        preface: str = "",
        ending: str = "",
        is_cut: bool = False,
    ) -> Written:
        """`skip` has passages that were shown elsewhere. `preface` and `ending` are web text to go around the rest."""
        footer = self._with_verdict(footer)
        count = len(self.sources)
        more: dict[str, object] = {"offset": 0} if self._otherwise == "outline" else {"query": "..."}
        reserved = nbytes(footer.write(max_bytes // 3, LONGEST_AMOUNT, more=more))
        headers = self._headers(max_bytes - FRAME_SIZE - reserved)
        if len(headers) < count:
            more = {"offset": 0}
            reserved = nbytes(footer.write(max_bytes // 3, f"{count} of {count} results listed", more=more))
            headers = self._headers(max_bytes - FRAME_SIZE - reserved)
            last_lines = footer.write(reserved, f"{len(headers)} of {count} results listed", more=more)
            return Written(framed("\n\n".join(headers), last_lines) if headers else last_lines, True, len(headers))

        room = max_bytes - FRAME_SIZE - reserved - sum(nbytes(header) + 3 for header in headers)
        around = [defused(_clipped(preface, room // 3)), defused(_clipped(ending, room // 6))]
        room -= sum(nbytes(text) + 2 for text in around if text)
        texts, passages = self._texts(room, skip)
        entries = [
            f"{header}\n{defused(text)}" if text else header for header, text in zip(headers, texts, strict=True)
        ]
        is_cut = (
            is_cut
            or list(map(len, around)) != [len(preface), len(ending)]
            or not all(
                block.markdown.strip() in text
                for source, text in zip(self.sources, texts, strict=True)
                for block in source.document.main_blocks
            )
        )
        size = sum(nbytes(source.document.markdown) for source in self.sources)
        shown = amount(sum(map(nbytes, texts)) if passages else 0, size)
        last_lines = footer.write(reserved, shown, more=more) if is_cut else footer.write(reserved)
        body = "\n\n".join(filter(None, [around[0], *entries, around[1]]))
        return Written(framed(body, last_lines), is_cut, count, passages)

    def write_page(self, footer: Footer, max_bytes: int) -> Written:
        """A page that fits is shown whole, unless the answer lies outside its main content."""
        document = self.sources[0].document
        if nbytes(document.markdown) < max_bytes and (not self.ranking.matched or self._is_answered_in_main()):
            whole = pages.from_offset(self.sources, self._with_verdict(footer), max_bytes)
            if not whole.is_cut:
                return whole
        return self.write(footer, max_bytes)

    def _is_answered_in_main(self) -> bool:
        best = self.ranking.pack(KB).texts[0]
        clutter = (block.text for block in self.sources[0].document.blocks if not block.main and len(block.text) > 20)
        return not any(text[:60] in best for text in clutter)

    def _with_verdict(self, footer: Footer) -> Footer:
        return replace(footer, notes=[*filter(None, [self._verdict()]), *footer.notes])

    def _verdict(self) -> str:
        if self._beginnings:
            return "No passage matches the query closely, so these are only the results' beginnings."
        if not self.ranking.matched:
            return "No match: no passage answers the question. Try other words or another page."
        if (count := self.ranking.occurrences) is not None:
            return f"The phrase has {count:,} occurrence{'s' * (count != 1)}."
        return ""

    def _headers(self, room: int) -> list[str]:
        """Those of all the sources, shortened if need be, or else of as many as fit."""
        for most in (max(room // 2, 160), 160, 0):
            headers = [source.header(max(most, min(len(source.document.url) + 56, room))) for source in self.sources]
            if sum(nbytes(header) + 3 for header in headers) <= room:
                break
        return [header for header in headers if (room := room - nbytes(header) - 3) >= 0]

    def _texts(self, room: int, skip: Set[int]) -> tuple[list[str], set[int]]:
        ranking: Ranking = self._beginnings or self.ranking
        if not ranking.matched:
            share = min(room, 3 * KB) // max(len(self.sources), 1) if self._otherwise == "outline" else 0
            return [outline(Places(source.document), 0, share) for source in self.sources], set()
        selection = ranking.pack(min(room, _BEGINNING * len(self.sources)) if self._beginnings else room, skip)
        return selection.texts, selection.shown


def _clipped(text: str, max_bytes: int) -> str:
    return shorten(text, max_bytes) if max_bytes > _LEAST_CLIPPED or nbytes(text) <= max_bytes else ""


def excerpt(documents: Iterable[Document], question: str, *, max_bytes: int = 8 * KB) -> str:
    """The passages that answer `question` as a model sees them, with source lines, in at most `max_bytes`."""
    sources = [Source(document, number) for number, document in enumerate(documents, 1)]
    return shorten(Excerpt(sources, question).write(Footer(), max_bytes).text, max_bytes)
