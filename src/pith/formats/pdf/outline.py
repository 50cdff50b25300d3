"""Which lines are headings, and which are the running heads that repeat on every page."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pith.formats.pdf.lines import Line

_NOT_A_LETTER = re.compile(r"[\W_]+")
_NUMBERING = re.compile(r"(?:chapter|part|appendix|section|第)?(?:[a-z]|[ivxl]+)?\d*[章节]?")
_PAGE_NUMBER = re.compile(r"^\W{0,2}(\d{1,5})\b|\b(\d{1,5})(?: ?(?:/|of) ?\d+)?\W{0,2}$")
_LONGEST_HEADING = 150


class Bookmark(NamedTuple):
    title: str
    level: int
    top: float
    """How high on its page it points."""


def body_size(pages: list[list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def mark_running_heads(pages: list[list[Line]], size: float) -> None:
    """A running head stands apart at a page's edge, with a number that keeps step with the pages."""
    candidates = [
        (line, (round(line.top), int(number[1] or number[2]) - index))
        for index, lines in enumerate(pages)
        for line in _edges(lines)
        if line.size <= 1.1 * size and len(line.text) < _LONGEST_HEADING
        for number in _PAGE_NUMBER.finditer(line.text)
    ]
    counts = Counter(place for _, place in candidates)
    for line, place in candidates:
        if counts[place] >= 4:
            line.main = False


def _edges(lines: list[Line]) -> Iterator[Line]:
    if len(lines) > 3:
        ordered = sorted(lines, key=lambda line: line.top)
        for edge, neighbour in (ordered[:2], ordered[:-3:-1]):
            if abs(edge.top - neighbour.top) > 1.8 * edge.size:
                yield edge


def mark_bookmarks(lines: list[Line], bookmarks: list[Bookmark]) -> None:
    """Make a heading of the lines that each bookmark repeats, or add one where it points."""
    keys = [_key(line.text) for line in lines]
    for bookmark in bookmarks:
        title = _key(bookmark.title)
        spans = [(at, end) for at in range(len(lines)) if (end := _end_of_title(title, keys, at)) and lines[at].main]
        if spans:
            start, end = max(spans, key=lambda span: (lines[span[0]].size, -abs(lines[span[0]].top - bookmark.top)))
            heading = lines[start]
            heading.text, heading.heading = " ".join(line.text for line in lines[start:end]), bookmark.level
        else:
            start = end = next((at for at, line in enumerate(lines) if line.top <= bookmark.top), len(lines))
            heading = Line(bookmark.title, 0, bookmark.top + 1, bookmark.top + 1, 0, False, bookmark.level)
        lines[start:end], keys[start:end] = [heading], [""]


def _end_of_title(title: str, keys: list[str], start: int) -> int:
    """Where a title that starts on this line ends, or 0. The page may number it where the bookmark does not."""
    written = ""
    for end in range(start + 1, min(start + 3, len(keys)) + 1):
        written += keys[end - 1]
        if not keys[end - 1] or len(written) > len(title) + 16:
            break
        if title and written.endswith(title) and _NUMBERING.fullmatch(written, 0, len(written) - len(title)):
            return end
    return 0


def _key(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def mark_large_type(pages: list[list[Line]], size: float) -> None:
    """Without bookmarks, headings are the short lines set larger than the text."""
    large = [
        line
        for lines in pages
        for line in lines
        if line.size >= 1.08 * size > 0 and len(line.text) < _LONGEST_HEADING and _is_title_like(line)
    ]
    levels = {size: level for level, size in enumerate(sorted({line.size for line in large}, reverse=True), 1)}
    for line in large:
        line.heading = min(levels[line.size], 4)


def _is_title_like(line: Line) -> bool:
    has_words = sum(map(str.isalpha, line.text)) > max(2, len(line.text) / 2)
    return has_words and line.main and not line.is_code and not line.text[0].islower() and line.text[-1] not in ".,;"
