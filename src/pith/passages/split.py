"""Documents become passages: the smallest pieces that are worth showing, each tied to what it needs to be understood."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from pith.document import Block, Document
from pith.text import nbytes

SHORTEST = 60  # Bytes. A shorter sentence says too little alone, so it joins the next.
LONGEST = 500  # Only text with no sentence or line end is ever cut elsewhere.
LINES = 240  # Code and logs are taken in runs of lines of about this size.
LONGEST_ANCHOR = 80

_SENTENCE_END = re.compile(
    r"""[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bal\.)(?<!\b[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\bFig\.)"""
    r"""["'”’)*_]{0,3}(?P<space>\s+)(?=[^\sa-z,;.])|[。！？][”’」』）]?(?P<none>\s*)"""
)
_LINE_END = re.compile(r"(?P<space>\n+)")
_WEAKER_ENDS = (_LINE_END, re.compile(r"[;；,，、](?P<space> +|(?<=[；，、]))"), re.compile(r"(?P<space> +)"))
_LINK = re.compile(
    r"(?P<code>`[^`\n]{1,300}+`)|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,100}+\]){0,500}+)\]"
    r"\((?P<target>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+)\)"
)


class Passage(msgspec.Struct, gc=False):
    text: str
    gap: str
    """What separates it from the passage before."""
    document: int
    block: Block
    section: int
    """The index of the heading that it lies under, or -1. A heading lies under the one above it."""
    needs: int
    """The index of the passage that must be shown with it (a heading, signature or introduction), or -1."""
    opening: str = ""
    """What precedes any part of its block: a fence, a table's header or a page number."""
    closing: str = ""
    label: str = ""
    """What follows a heading or signature: its fragment."""


def split(documents: Sequence[Document], keep_links: bool = False) -> list[Passage]:
    passages: list[Passage] = []
    for number, document in enumerate(documents):
        _add_document(passages, number, document, keep_links)
    return passages


def _add_document(passages: list[Passage], number: int, document: Document, keep_links: bool) -> None:
    titles = Counter(block.text for block in document.blocks if block.kind == "heading")
    headings: list[int] = []
    terms: list[int] = []
    for block in document.blocks:
        opening, pieces, closing = _divide(block, keep_links)
        if not pieces:
            continue
        is_heading = block.kind == "heading"
        while headings and _ends_section(block, passages[headings[-1]].block):
            headings.pop()
        while terms and (is_heading or passages[terms[-1]].block.level >= block.level):
            terms.pop()
        section = (terms or headings or [-1])[-1]
        # A heading such as "Parameters", which a page has many of, means nothing without the one above it.
        needs = -1 if is_heading and titles[block.text] == 1 else section
        if passages and passages[-1].document == number and _introduces(passages[-1], block):
            needs = len(passages) - 1
        first = len(passages)
        passages += (Passage(text, gap, number, block, section, needs, opening, closing) for gap, text in pieces)
        if is_heading or block.kind == "term":
            (headings if is_heading else terms).append(first)
            if 0 < len(block.anchor) <= LONGEST_ANCHOR:
                passages[first].label = f" (#{block.anchor})"


def _ends_section(block: Block, heading: Block) -> bool:
    return (block.kind == "heading" and block.level <= heading.level and block.main >= heading.main) or (
        block.main and not heading.main
    )


def _introduces(passage: Passage, block: Block) -> bool:
    return (
        block.kind in ("code", "table", "lines")
        and passage.block.kind in ("paragraph", "item")
        and (passage.text.rstrip("*_").endswith((":", "：")))
    )


def _divide(block: Block, keep_links: bool) -> tuple[str, list[tuple[str, str]], str]:
    """A block's opening, its pieces with the gap before each, and its closing."""
    opening, body, closing = "", block.markdown, ""
    if block.kind not in ("code", "lines") and not keep_links and "](" in body:
        body = _LINK.sub(_without_target, body)
    if block.kind == "code" and body.count("\n") >= 2:
        start, end = body.index("\n") + 1, body.rindex("\n")
        opening, body, closing = body[:start], body[start:end], body[end:]
    elif block.kind == "table" and body.count("\n") >= 2:
        header, rule, body = body.split("\n", 2)
        opening = f"{header}\n{rule}\n"
    if not body.strip():
        return "", [], ""
    if block.kind in ("code", "lines"):
        pieces = _pieces(body, block.gap, _LINE_END, LINES)
    else:
        pieces = _pieces(body, block.gap, _LINE_END if block.kind == "table" else _SENTENCE_END, SHORTEST)
    return opening, list(pieces), closing


def _without_target(link: re.Match[str]) -> str:
    return link["code"] or _LINK.sub(_without_target, link["label"])


def _pieces(text: str, gap: str, ends: re.Pattern[str], least: int, weaker: int = 0) -> Iterator[tuple[str, str]]:
    """Cut at `ends` into pieces of `least` bytes or more, and at ever weaker ends where a piece is too long."""
    start = 0
    least_chars = least * len(text) // (nbytes(text) or 1)
    stops = [end.span(end.lastgroup or 0) for end in ends.finditer(text)] if len(text) > least_chars else []
    for stop, resume in [*stops, (len(text), len(text))]:
        if stop < len(text) and (stop - start < least_chars or len(text) - resume < least_chars // 2):
            continue
        piece = text[start:stop]
        if nbytes(piece) <= LONGEST:
            yield gap, piece
        elif weaker < len(_WEAKER_ENDS):
            yield from _pieces(piece, gap, _WEAKER_ENDS[weaker], LINES, weaker + 1)
        else:
            step = LONGEST // 4
            yield from ((gap if at == 0 else "", piece[at : at + step]) for at in range(0, len(piece), step))
        start, gap = resume, text[stop:resume]
