"""The passages of some sources that answer a question."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import Literal

from pith.document import Document
from pith.passages import rank
from pith.reply import pages
from pith.reply.frame import FRAME_SIZE, LONGEST_AMOUNT, Footer, Source, Written, amount, defused, framed
from pith.reply.outline import outline
from pith.reply.places import TOP, Places
from pith.text import KB, nbytes, shorten

Otherwise = Literal["outline", "beginning", "title"]

_BEGINNING = 320
_LEAST_CLIPPED = 120


class Excerpt:
    """Ranks once, which is the slow part, and can then be written at any size."""

    def __init__(
        self,
        sources: Sequence[Source],
        question: str,
        otherwise: Otherwise = "outline",
        preface: str = "",
        ending: str = "",
    ) -> None:
        """`otherwise` is what a source shows if nothing matches. `preface` and `ending` are web text to go around."""
        self.sources = sources
        self._otherwise = otherwise
        self._around = [defused(preface), defused(ending)]
        documents = [source.document for source in sources]
        self.ranking = rank(documents, question)
        self._beginnings = rank(documents, "") if otherwise == "beginning" and not self.ranking.matched else None

    def write(self, footer: Footer, max_bytes: int, *, skip: Set[int] = frozenset(), is_cut: bool = False) -> Written:
        """`skip` has passages that were shown elsewhere. `is_cut` says that there is more than the sources hold."""
        footer = self._with_verdict(footer)
        more: dict[str, object] = {"offset": TOP} if self._otherwise == "outline" else {"query": "..."}
        reserved = nbytes(footer.write(max_bytes // 2, LONGEST_AMOUNT, more=more))
        headers = self._headers(room := max_bytes - FRAME_SIZE - reserved)
        if len(headers) < len(self.sources):
            return self._best_titles(footer, max_bytes)

        room -= sum(nbytes(header) + 3 for header in headers)
        preface, ending = around = [_clipped(self._around[0], room // 3), _clipped(self._around[1], room // 6)]
        texts, passages = self._texts(room - sum(nbytes(text) + 2 for text in around if text), skip)
        entries = [f"{header}\n{defused(text)}".rstrip("\n") for header, text in zip(headers, texts, strict=True)]
        body = "\n\n".join(filter(None, [preface, *entries, ending]))
        if not is_cut and around == self._around and all(map(_is_whole, self.sources, texts)):
            return Written(framed(body, footer.write(reserved)), False, len(headers), passages)
        size = sum(nbytes(source.document.markdown) for source in self.sources)
        shown = amount(sum(map(nbytes, texts)), size) if passages else "see this turn's other searches" * bool(skip)
        return Written(framed(body, footer.write(reserved, shown, more=more)), True, len(headers), passages)

    def write_page(self, footer: Footer, max_bytes: int) -> Written:
        """A page that fits is shown whole, unless the answer lies outside its main content."""
        document = self.sources[0].document
        if nbytes(document.markdown) < max_bytes and (not self.ranking.matched or self.ranking.is_in_main):
            whole = pages.from_offset(self.sources, self._with_verdict(footer), max_bytes)
            if not whole.is_cut:
                return whole
        return self.write(footer, max_bytes)

    def _best_titles(self, footer: Footer, max_bytes: int) -> Written:
        count, more = len(self.sources), {"offset": 0}
        reserved = nbytes(footer.write(max_bytes // 3, f"{count} of {count} results listed", more=more))
        headers = self._headers(max_bytes - FRAME_SIZE - reserved)
        last_lines = footer.write(reserved, f"{len(headers)} of {count} results listed", more=more)
        return Written(framed("\n\n".join(headers), last_lines) if headers else last_lines, True, len(headers))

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
        ranking = self._beginnings or self.ranking
        if not ranking.matched:
            share = min(room, 3 * KB) // max(len(self.sources), 1) if self._otherwise == "outline" else 0
            return [outline(Places(source.document), 0, share) for source in self.sources], set()
        selection = ranking.pack(min(room, _BEGINNING * len(self.sources)) if self._beginnings else room, skip)
        return selection.texts, selection.shown


def _is_whole(source: Source, text: str) -> bool:
    return all(block.markdown.strip() in text for block in source.document.main_blocks)


def _clipped(text: str, max_bytes: int) -> str:
    return shorten(text, max_bytes) if max_bytes > _LEAST_CLIPPED or nbytes(text) <= max_bytes else ""


def excerpt(documents: Iterable[Document], question: str, *, max_bytes: int = 8 * KB) -> str:
    """The passages that answer `question` as a model sees them, with source lines, in at most `max_bytes`."""
    sources = [Source(document, number) for number, document in enumerate(documents, 1)]
    return shorten(Excerpt(sources, question).write(Footer(), max_bytes).text, max_bytes)
