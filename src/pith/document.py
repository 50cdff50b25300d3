"""The one shape that every source takes: a list of blocks."""

from functools import cached_property
from typing import Literal

import msgspec

Kind = Literal["heading", "paragraph", "item", "term", "code", "table", "lines"]
Mode = Literal["readable", "full", "raw"]
"""What to read of a page: its main content, everything visible, or the body as it was sent."""


class Block(msgspec.Struct, gc=False, omit_defaults=True):
    """A piece of a page that stands on lines of its own."""

    kind: Kind
    """`item` opens a list item. `term` is what a definition list defines, such as an API signature. `code` has
    its fence. `table` has a header line, a rule and a line per row. `lines` is unfenced text whose line breaks
    matter, such as a source file."""
    markdown: str
    """The block as it is written in the page, with any indentation, list marker or `>`."""
    text: str
    """The same words with no markup or link targets."""
    main: bool = True
    """False for menus, footers and other clutter."""
    level: int = 0
    """A heading's level, 1 to 6. For other blocks, how many list items or definitions they lie inside."""
    anchor: str = ""
    """The URL fragment that leads here, such as `timeouts` or `page=12`."""
    gap: str = "\n\n"
    """What separates this block from the one before."""


class Document(msgspec.Struct, dict=True, omit_defaults=True):
    """A page, file or thread, read into blocks."""

    url: str = ""
    title: str = ""
    blocks: list[Block] = []
    author: str = ""
    published: str = ""
    """`YYYY-MM-DD`, where the source gives a date."""
    description: str = ""
    anchors: dict[str, int] = {}
    """Fragments that are no block's own `anchor`, each with the index of the block that it leads to."""
    notes: list[str] = []
    """What pith has to say about this copy, such as the reader that it came through. Never the page's own words."""
    media_type: str = ""
    image: bytes = b""
    """The picture itself, when the source is one."""

    @cached_property
    def main_blocks(self) -> list[Block]:
        return [block for block in self.blocks if block.main]

    @cached_property
    def markdown(self) -> str:
        """The main content as Markdown."""
        return "".join([part for block in self.main_blocks for part in (block.gap, block.markdown)][1:])

    @cached_property
    def text(self) -> str:
        """The main content with no markup or link targets."""
        return "".join([part for block in self.main_blocks for part in (block.gap, block.text)][1:])

    def full(self) -> "Document":
        """The same document with everything visible counted as main content."""
        blocks = [block if block.main else msgspec.structs.replace(block, main=True) for block in self.blocks]
        return msgspec.structs.replace(self, blocks=blocks)
