"""One document out of many pieces, such as the posts of a thread or the cells of a notebook."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from pith.document import Block, Document
from pith.formats import markdown
from pith.text import clean, one_line, shorten

_COMMENT = re.compile(
    r"^[ \t>]*+(`{3,}+|~{3,}+)(?s:.*?)(?:\1|\Z)|`[^`\n]{1,500}+`|^(?: {4}|\t).*"
    r"|(?P<hidden><!--)(?s:.*?)(?:(?P<closed>-->)|\Z)",
    re.MULTILINE,
)
_FENCE = re.compile(r"`{3,}|~{3,}")


@dataclass
class Draft:
    """Adding a piece costs nothing: all the parsing is left to `finish`, which can then run off the event loop.

    The headings inside a piece are moved below the last heading that was added with `heading`.
    """

    document: Document
    _pieces: list[tuple[int, Callable[[], list[Block]]]] = field(default_factory=list)
    _level: int = 0
    _aliases: dict[str, Block] = field(default_factory=dict)

    def title(self, text: str) -> None:
        self.document.title = text
        self.heading(text, 1)

    def heading(self, text: str, level: int, anchor: str = "", alias: str = "") -> None:
        text = one_line(text)
        block = Block("heading", f"{'#' * level} {text}", text, level=level, anchor=one_line(anchor))
        self._pieces.append((0, lambda: [block]))
        self._level = level
        if alias:
            self._aliases[alias] = block

    def line(self, *facts: object) -> None:
        """One paragraph of those facts that are known."""
        if text := joined(*facts):
            self.blocks([Block("paragraph", text, text)])

    def items(self, lines: list[str]) -> None:
        self.markdown("\n".join(f"- {one_line(line)}" for line in lines))

    def markdown(self, source: str | None) -> None:
        self._pieces.append((self._level, partial(_markdown, source or "")))

    def html(self, source: str | None, base: str = "") -> None:
        self._pieces.append((self._level, partial(_html, source or "", base or self.document.url)))

    def code(self, source: str, language: str = "") -> None:
        if source.strip():
            self._pieces.append((0, lambda: [code_block(source, language)]))

    def blocks(self, blocks: list[Block]) -> None:
        self._pieces.append((self._level, lambda: blocks))

    def finish(self) -> Document:
        document = self.document
        for level, read in self._pieces:
            if blocks := read():
                blocks[0].gap = "\n\n"
                _place_under(level, blocks)
                document.blocks += blocks
        places = {id(block): index for index, block in enumerate(document.blocks)}
        document.anchors = {alias: places[id(block)] for alias, block in self._aliases.items()}
        document.title, document.author = (
            shorten(one_line(document.title), 500),
            shorten(one_line(document.author), 200),
        )
        document.description = shorten(one_line(document.description), 1000)
        document.published = day(document.published)
        document.media_type = document.media_type or "text/markdown"
        return document


def code_block(source: str, language: str = "") -> Block:
    text = clean(source).rstrip().lstrip("\n")
    fence = "`" * max((len(run) + 1 for run in re.findall("`{3,}", text)), default=3)
    name = re.sub(r"[^\w+#-]", "", language.lower())[:30]
    return Block("code", f"{fence}{name}\n{text}\n{fence}", text)


def joined(*facts: object) -> str:
    return " · ".join(one_line(str(fact)) for fact in facts if fact)


def day(timestamp: str | None) -> str:
    found = re.match(r"\d{4}-\d\d-\d\d", timestamp or "", re.ASCII)
    return found[0] if found else ""


def _place_under(level: int, blocks: list[Block]) -> None:
    headings = [block for block in blocks if block.kind == "heading"]
    if level and headings and (shift := level + 1 - min(heading.level for heading in headings)) > 0:
        for heading in headings:
            heading.level = min(heading.level + shift, 6)
            heading.markdown = f"{'#' * heading.level} {heading.text}"


def _markdown(source: str) -> list[Block]:
    """As it would be rendered: without its HTML comments, and with a fence that was left open closed."""
    if "<!--" in source:
        source = _COMMENT.sub(lambda found: "" if found["closed"] else found[0], source)
    blocks = markdown.to_blocks(source)
    if blocks and (last := blocks[-1]).kind == "code" and (fence := _FENCE.search(last.markdown)):
        _, is_multiline, ending = last.markdown.rpartition("\n")
        if not is_multiline or fence[0] not in ending:
            last.markdown = f"{last.markdown.rstrip()}\n{fence[0]}"
    return blocks


def _html(source: str, url: str) -> list[Block]:
    from pith.formats import html

    return html.fragment(source, url)
