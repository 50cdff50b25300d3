"""Documents become passages: the smallest pieces worth showing, each tied to what it needs to be understood."""

import re
from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from pith.document import Block, Document
from pith.passages.cut import LONGEST, pieces
from pith.text import nbytes

NONE = -1
"""Stands where the index of a passage is expected and there is none."""

_LONGEST_ANCHOR = 80
_MOST_SYNONYMS = 3  # Terms in a row share the definition that follows. More than this are only a list.
_LINK = re.compile(
    r"(?P<code>`[^`\n]{1,300}+`|\\.)|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,100}+\]){0,500}+)\]"
    r"\((?P<target>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+)\)"
)
_SURE_TARGET = re.compile(r"<?(?:[a-z]+://|mailto:|data:|[/#][^\s/]|\.\.?/|//\w)")
_RELATIVE_TARGET = re.compile(r'[\w%-]+[./][\w%./#?=&-]*(?: "[^"]*")?')
_INDEXED = re.compile(r"[\w\])]", re.ASCII)
_LOOKS_BACK = re.compile(
    r"\(?(?:This|These|That|Those|Such|It|They|Otherwise|Instead|If (?:so|not)|In (?:this|that) case)\b"
)
_ONE_LINK = re.compile(r"[\s>]*+(?:[-*+] |\d+[.)] )?\[[^\]]++\]\(http[^\s#]{1,120}\)")


class Passage(msgspec.Struct, gc=False):
    text: str
    gap: str
    """What separates it from the passage before."""
    document: int
    block: Block
    section: int
    """The heading or term that it lies under."""
    needs: int
    """The passage that must be shown with it: a title, a table's header, an introduction or what it refers to."""
    page: str
    """In a PDF, the fragment of its page."""
    opening: str
    closing: str
    """What goes around any part of its block: a fence, or a title's anchor."""
    leads: bool = False
    """Whether it only announces the next passage, as a title, a table's header or an introduction does."""

    @property
    def is_title(self) -> bool:
        return self.block.kind in ("heading", "term")


def split(documents: Sequence[Document], keep_links: bool = False) -> list[Passage]:
    passages: list[Passage] = []
    for number, document in enumerate(documents):
        splitter = _Splitter(passages, number, document, keep_links)
        for block in document.blocks:
            splitter.add(block)
    return passages


class _Splitter:
    """Walks one document and appends its passages."""

    def __init__(self, passages: list[Passage], number: int, document: Document, keep_links: bool) -> None:
        self.passages = passages
        self.number = number
        self.keep_links = keep_links
        self.headings = Counter(block.text for block in document.blocks if block.kind == "heading")
        self.titles: list[int] = []
        self.items: list[int] = []
        self.introduction = NONE
        self.synonyms = 0
        self.page = ""

    def add(self, block: Block) -> None:
        self.page = block.anchor if block.anchor.startswith("page=") else self.page
        if block.kind == "item" and not block.main and block.text in self.headings:
            return  # A table of contents only repeats the headings.
        opening, body, closing = _frame(block, self.keep_links)
        if not body.strip():
            return
        first, section = len(self.passages), self._section(block)
        needs = self._needs(block, section)
        closing = closing if self.synonyms <= 1 else ""  # One anchor leads to them all.
        self._append(Passage(body, block.gap, self.number, block, section, needs, self.page, opening, closing))
        if self.passages[first].is_title:
            self.titles.append(first)
        if block.kind == "item":
            self.items.append(first)
        else:
            self.introduction = len(self.passages) - 1 if block.kind == "paragraph" and self._is_introduced() else NONE

    def _append(self, whole: Passage) -> None:
        """Append a block piece by piece."""
        passages, kind = self.passages, whole.block.kind
        if kind == "table" and (header := _header(whole.text)):
            passages.append(replace(whole, text=header, leads=True))
            whole = replace(whole, text=whole.text[len(header) + 1 :], gap="\n", needs=len(passages) - 1)
        is_prose = kind in ("paragraph", "item")
        entry = NONE  # The start of this item or row, which names what the rest of it is about.
        subject = NONE  # The sentence before, unless it too only refers back.
        for gap, text in pieces(kind, whole.text, whole.gap):
            if kind == "table" and gap.startswith("\n"):
                entry = NONE
            looks_back = is_prose and _LOOKS_BACK.match(text)
            needs = max(whole.needs, entry, subject if looks_back else NONE)
            leads = whole.is_title or (is_prose and text.endswith((":", "：", ":**")))
            subject = NONE if looks_back else len(passages)
            if entry == NONE and kind in ("item", "table"):
                entry = len(passages)
            passages.append(replace(whole, text=text, gap=gap, needs=needs, leads=leads))

    def _section(self, block: Block) -> int:
        while self.titles and _ends(self.passages[self.titles[-1]].block, block):
            self.titles.pop()
        return self.titles[-1] if self.titles else NONE

    def _needs(self, block: Block, section: int) -> int:
        previous = len(self.passages) - 1
        self.synonyms = self.synonyms + 1 if block.kind == "term" else 0
        while self.items and (block.kind == "heading" or self.passages[self.items[-1]].block.level >= block.level):
            self.items.pop()
        if block.kind == "heading":
            # One that the page has many of, such as "Parameters", means nothing without the heading above it.
            return section if self.headings[block.text] > 1 else NONE
        if 1 < self.synonyms <= _MOST_SYNONYMS:
            return previous
        if block.kind == "item":
            return max(section, self.introduction, *self.items[-1:])
        if block.kind in ("code", "table", "lines") and self._is_introduced():
            return previous
        return section

    def _is_introduced(self) -> bool:
        return bool(self.passages) and self.passages[-1].leads and self.passages[-1].document == self.number


def _ends(title: Block, block: Block) -> bool:
    """Whether `block` lies outside the section that `title` opens."""
    if block.main and not title.main:
        return True
    if title.kind == "term":
        return block.kind == "heading" or block.level <= title.level
    return block.kind == "heading" and block.level <= title.level and block.main == title.main


def _header(table: str) -> str:
    """A table's header and rule, if rows follow them and they are short enough to repeat."""
    *lines, rows = table.split("\n", 2)
    header = "\n".join(lines)
    return header if len(lines) == 2 and rows and nbytes(header) <= 2 * LONGEST else ""


def _frame(block: Block, keep_links: bool) -> tuple[str, str, str]:
    """A block's opening, body and closing."""
    body = block.markdown
    if block.kind == "lines":
        return "", body, ""
    if block.kind == "code":
        return _fenced(body)
    # An entry that is nothing but a link has nothing to tell without its target.
    if "](" in body and not keep_links and not (block.main and _ONE_LINK.fullmatch(body)):
        body = _LINK.sub(_without_target, body)
    if block.kind == "heading" and block.text and not body.startswith("#"):
        body = f"{'#' * block.level} {block.text}"
    is_cited = block.kind in ("heading", "term") and _is_worth_citing(block.anchor) and f"#{block.anchor}" not in body
    return "", body, f" (#{block.anchor})" if is_cited else ""


def _fenced(code: str) -> tuple[str, str, str]:
    start, end = code.find("\n") + 1, code.rfind("\n")
    if start and not code[end:].strip("\n\t >`~"):
        return code[:start], code[start:end], code[end:]
    fence = "~" if "~~~" in code[:start] else "`"  # The source never closed it.
    return code[:start], code[start:], "\n" + fence * code.count(fence, 0, start) if start else ""


def _is_worth_citing(anchor: str) -> bool:
    return 0 < nbytes(anchor) <= _LONGEST_ANCHOR and not anchor.startswith("page=")


def _without_target(link: re.Match[str]) -> str:
    """Unfenced code, such as `handlers[kind](event)`, has the shape of a link and is left alone."""
    if link["code"]:
        return link["code"]
    follows_name = link.start() and _INDEXED.match(link.string, link.start() - 1)
    is_link = _SURE_TARGET.match(link["target"]) or (not follows_name and _RELATIVE_TARGET.fullmatch(link["target"]))
    return _LINK.sub(_without_target, link["label"]) if is_link else link[0]
