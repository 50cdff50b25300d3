"""Positions in a document's Markdown: where blocks start, where a fragment leads, and where to stop."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, islice
from urllib.parse import unquote

from pith.document import Block, Document
from pith.text import head, one_line, shorten

TOP = 1
"""The offset that stands for the beginning. Zero cannot, because models send it when they mean no offset at all."""

_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_DIFF_LINES = re.compile(r"(?<=[0-9a-f]{64})[LR]\d.*")
_BREAKS = ("\n", "。", ". ", " ")


class Places:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.blocks = document.main_blocks
        self.text = document.markdown

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each block."""
        steps = (
            len(block.markdown) + len(after.gap) for block, after in zip(self.blocks, self.blocks[1:], strict=False)
        )
        return list(accumulate(steps, initial=0))

    def stop(self, start: int, max_bytes: int, end: int) -> int:
        """The best place to stop within `max_bytes`: between blocks, else lines, sentences or words."""
        furthest = start + len(head(self.text[start : min(start + max_bytes, end)], max_bytes))
        if furthest >= end:
            return end
        nearest = (start + furthest) // 2
        at = bisect_right(self.starts, furthest) - 1
        while at and self.blocks[at - 1].kind in ("heading", "term") and self.starts[at - 1] > nearest:
            at -= 1
        if self.starts[at] > nearest:
            return self.starts[at]
        breaks = (found + len(mark) for mark in _BREAKS if (found := self.text.rfind(mark, nearest, furthest)) > 0)
        return next(breaks, furthest)

    def context(self, offset: int) -> str:
        """What a reader who starts at `offset` cannot see for themselves."""
        if not offset:
            return ""
        at = bisect_right(self.starts, offset) - 1
        block = self.blocks[at]
        if block.kind == "lines":
            return f"from line {self.text.count(chr(10), 0, offset) + 1}"
        heading = next((before for before in reversed(self.blocks[: at + 1]) if before.kind == "heading"), block)
        parts = [f'under "{shorten(one_line(heading.text), 80)}"'] if heading is not block else []
        if offset > self.starts[at] and block.kind == "code":
            parts.append("inside a code block")
        if offset > self.starts[at] and block.kind == "table":
            parts.append(f"inside the table {shorten(block.markdown[:300].partition(chr(10))[0].strip(), 240)}")
        return (parts and f"continued {', '.join(parts)}") or ""

    def of_block(self, block: Block) -> int:
        return next(start for start, other in zip(self.starts, self.blocks, strict=True) if other is block)

    def of_lines(self, fragment: str) -> tuple[int, int] | None:
        """The offsets of `L10-L20`, if the document is a text file that has those lines. One line is a start."""
        if not (lines := _LINES.fullmatch(fragment)) or not self.blocks or self.blocks[0].kind != "lines":
            return None
        first, last = sorted(max(int(number), 1) for number in (lines[1], lines[2] or 10**9))
        line_starts = [0, *(newline.end() for newline in islice(re.finditer("\n", self.text), last))]
        if first > len(line_starts) or line_starts[first - 1] >= len(self.text):
            return None
        return line_starts[first - 1], line_starts[last] if last < len(line_starts) else len(self.text)


def target(document: Document, fragment: str) -> int | None:
    """The index of the block that a fragment leads to, by its anchor or else by a heading's words."""
    anchors = {block.anchor: at for at, block in reversed(list(enumerate(document.blocks))) if block.anchor}
    anchors = document.anchors | anchors
    name = unquote(fragment).partition(":~:")[0]
    for spelling in (fragment, name, f"user-content-{name}", name.partition("&")[0], _DIFF_LINES.sub("", name)):
        if spelling in anchors and anchors[spelling] < len(document.blocks):
            return anchors[spelling]
    headings = ((block.text, at) for at, block in enumerate(document.blocks) if block.kind == "heading")
    wanted = _letters(name)
    return next((at for words, at in (*anchors.items(), *headings) if wanted and _letters(words) == wanted), None)


def _letters(words: str) -> str:
    return "".join(filter(str.isalnum, words.lower()))
