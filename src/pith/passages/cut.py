"""Cutting a block's text into sentences, rows or runs of lines."""

import re
from collections.abc import Iterator

from pith.document import Kind
from pith.text import nbytes

# Sizes in bytes.
SHORTEST = 60  # A shorter sentence says too little alone, so it joins the next.
LONGEST = 500  # A longer one is cut at a weaker end than a full stop.
_RUN = 200  # Lines, clauses and words are taken in runs at least this long.

_SENTENCE = re.compile(
    r"[.!?。！？](?:(?<=[。！？])[”’」』）]?(?P<none>\s*)|"
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b(?:vs|al|cf|Dr|Mr|Ms|St|No)\.)(?<!\b[A-Z]\.)(?<!\bFig\.)"
    r"""["'”’)*_]{0,3}(?:\[\d{1,3}\]){0,9}(?P<space>\s++)(?![a-z,;.]))"""
)
_LINE = re.compile(r"(?P<space>\n+)")
_CLAUSE = re.compile(r"[;,；，、](?P<space> +|(?<=[；，、]))")
_WORD = re.compile(r"(?P<space> +)")

# Where to cut, best first, each with the least that a piece holds.
_Ends = tuple[tuple[re.Pattern[str], int], ...]
_PROSE: _Ends = ((_SENTENCE, SHORTEST), (_LINE, _RUN), (_CLAUSE, _RUN), (_WORD, _RUN))
_CODE: _Ends = ((_LINE, _RUN), (_SENTENCE, _RUN), *_PROSE[2:])
_ROWS: _Ends = ((_LINE, SHORTEST), *_CODE[1:])


def pieces(kind: Kind, text: str, gap: str) -> Iterator[tuple[str, str]]:
    """The parts of `text`, each with the gap before it, which for the first is `gap`."""
    if kind == "table":
        return _cut(text, gap, _ROWS)
    if kind in ("paragraph", "item") or (kind == "lines" and text.endswith(tuple(".。！？"))):
        return _cut(text, gap, _PROSE)
    return _if_too_long(text, gap, _CODE)


def _if_too_long(text: str, gap: str, ends: _Ends) -> Iterator[tuple[str, str]]:
    if nbytes(text) <= LONGEST:
        yield gap, text
    elif ends:
        yield from _cut(text, gap, ends)
    else:
        step = LONGEST // 4
        yield from (("" if at else gap, text[at : at + step]) for at in range(0, len(text), step))


def _cut(text: str, gap: str, ends: _Ends) -> Iterator[tuple[str, str]]:
    pattern, least = ends[0]
    least = least * len(text) // nbytes(text) + 1
    start, size = 0, len(text)
    while start < size:
        end = pattern.search(text, start + least, size - least // 2)
        stop, resume = end.span(end.lastgroup or 0) if end else (size, size)
        yield from _if_too_long(text[start:stop], gap, ends[1:])
        start, gap = resume, text[stop:resume]
