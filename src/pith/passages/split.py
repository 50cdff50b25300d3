"""Documents become passages: the smallest pieces worth showing, each tied to what it needs to be understood."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from pith.document import Block, Document
from pith.text import nbytes

# Sizes in bytes.
SHORTEST = 60  # A shorter sentence says too little alone, so it joins the next.
LONGEST = 600  # A longer one is cut at a weaker end than a full stop.
_LINES = 200  # Code and logs are taken in runs of lines at least this long.
_LONGEST_ANCHOR = 80

_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])[”’」』）]?(?P<none>\s*)|"
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b(?:vs|al|cf|Dr|Mr|Ms|St|No)\.)(?<!\b[A-Z]\.)(?<!\bFig\.)"
    r"""["'”’)*_]{0,3}(?P<space>\s++)(?![a-z,;.]))"""
)
_LINE_END = re.compile(r"(?P<space>\n+)")
_WEAKER_ENDS = (_LINE_END, re.compile(r"[;,；，、](?P<space> +|(?<=[；，、]))"), re.compile(r"(?P<space> +)"))
_LINK = re.compile(
    r"(?P<code>`[^`\n]{1,300}+`)|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,100}+\]){0,500}+)\]"
    r"\((?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)"
)
_ITEM_OF_ONE_LINK = re.compile(r"[\s>]*+(?:[-*+] |\d+[.)] )?\[[^\]]++\]\(http[^\s#]{1,120}\)")


class Passage(msgspec.Struct, gc=False):
    text: str
    gap: str
    """What separates it from the passage before."""
    document: int
    block: Block
    section: int
    """The index of the heading or term that it lies under, or -1."""
    needs: int
    """The index of the passage that must be shown with it (a heading, term or introduction), or -1."""
    page: str
    """In a PDF, the fragment of its page."""
    opening: str
    """What comes before any part of its block: a fence, or a table's header."""
    closing: str

    @property
    def is_title(self) -> bool:
        return self.block.kind in ("heading", "term")

    @property
    def introduces(self) -> bool:
        return self.text.endswith((":", "：", ":**")) and self.block.kind in ("paragraph", "item")


def split(documents: Sequence[Document], keep_links: bool = False) -> list[Passage]:
    passages: list[Passage] = []
    for number, document in enumerate(documents):
        _add_document(passages, number, document, keep_links)
    return passages


def _add_document(passages: list[Passage], number: int, document: Document, keep_links: bool) -> None:
    headings = Counter(block.text for block in document.blocks if block.kind == "heading")
    titles: list[int] = []
    start, page = len(passages), ""
    for block in document.blocks:
        page = block.anchor if block.anchor.startswith("page=") else page
        opening, body, closing = _frame(block, keep_links)
        if not body.strip():
            continue
        first = len(passages)
        while titles and _ends(passages[titles[-1]].block, block):
            titles.pop()
        section = needs = titles[-1] if titles else -1
        # Only a heading that the page has many of, such as "Parameters", means nothing without the one above it.
        if block.kind == "heading" and headings[block.text] == 1:
            needs = -1
        elif block.kind in ("code", "table") and first > start and passages[-1].introduces:
            needs = first - 1
        for gap, text in _pieces(block, body):
            passages.append(Passage(text, gap, number, block, section, needs, page, opening, closing))
        if passages[first].is_title:
            titles.append(first)


def _ends(title: Block, block: Block) -> bool:
    """Whether `block` lies outside the section that `title` opens."""
    if block.main and not title.main:
        return True
    if title.kind == "term":
        return block.kind == "heading" or block.level <= title.level
    return block.kind == "heading" and block.level <= title.level and block.main == title.main


def _frame(block: Block, keep_links: bool) -> tuple[str, str, str]:
    """A block's opening, body and closing."""
    body = block.markdown
    if block.kind == "lines":
        return "", body, ""
    if block.kind == "code":
        start, end = body.find("\n") + 1, body.rfind("\n")
        if start < end and not body[end:].strip("\n\t >`~"):
            return body[:start], body[start:end], body[end:]
        fence = "~" if "~~~" in body[:start] else "`"
        return body[:start], body[start:], "\n" + fence * body.count(fence, 0, start) if start else ""
    # An entry that is nothing but a link has nothing to tell without its target.
    if "](" in body and not keep_links and not (block.main and _ITEM_OF_ONE_LINK.fullmatch(body)):
        body = _LINK.sub(_without_target, body)
    if block.kind == "table" and body.count("\n") >= 2:
        header, rule, rows = body.split("\n", 2)
        return (f"{header}\n{rule}\n", rows, "") if len(header) <= LONGEST else ("", body, "")
    if block.kind == "heading" and not body.startswith("#"):
        body = f"{'#' * block.level} {block.text}"
    if block.kind in ("heading", "term") and _is_worth_citing(block.anchor) and f"#{block.anchor}" not in body:
        body += f" (#{block.anchor})"
    return "", body, ""


def _is_worth_citing(anchor: str) -> bool:
    return 0 < nbytes(anchor) <= _LONGEST_ANCHOR and not anchor.startswith("page=")


def _without_target(link: re.Match[str]) -> str:
    return link["code"] or _LINK.sub(_without_target, link["label"])


def _pieces(block: Block, body: str) -> Iterator[tuple[str, str]]:
    """The parts of a block's body, each with the gap before it."""
    if block.kind in ("code", "lines", "heading", "term"):
        return _cut(body, block.gap, _LINE_END, _LINES)
    return _cut(body, block.gap, _LINE_END if block.kind == "table" else _SENTENCE_END, SHORTEST)


def _cut(text: str, gap: str, ends: re.Pattern[str], least: int, weaker: int = 0) -> Iterator[tuple[str, str]]:
    """Cut at `ends` into pieces of `least` bytes or more, and at ever weaker ends where a piece is too long."""
    least = least * len(text) // nbytes(text) + 1
    start, size = 0, len(text)
    while start < size:
        end = ends.search(text, start + least, size - least // 2)
        stop, resume = end.span(end.lastgroup or 0) if end else (size, size)
        piece = text[start:stop]
        if nbytes(piece) <= LONGEST:
            yield gap, piece
        elif weaker < len(_WEAKER_ENDS):
            yield from _cut(piece, gap, _WEAKER_ENDS[weaker], _LINES, weaker + 1)
        else:
            yield from ((gap if at == 0 else "", piece[at : at + least]) for at in range(0, len(piece), least))
        start, gap = resume, text[stop:resume]
