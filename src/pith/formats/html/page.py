"""What reading a page yields: its blocks, and where in the layout each one lies."""

import msgspec
from turbohtml import Element

from pith.document import Block


class Box(msgspec.Struct, gc=False):
    """An element that holds the blocks from `start` up to `end`."""

    element: Element
    tag: str
    classes: str
    id: str
    role: str
    parent: int
    start: int
    end: int = 0


class Place(msgspec.Struct, gc=False):
    """Where a block lies, and what its markup says about it."""

    box: int = 0
    links: int = 0
    linked: int = 0
    """Characters inside links."""
    href: str = ""
    """The first link, as the page wrote it."""
    classes: str = ""
    """Those of its first inline elements."""
    images: int = 0


class Page(msgspec.Struct):
    blocks: list[Block]
    places: list[Place]
    """One for each block."""
    boxes: list[Box]
    """Parents come before their children. The first is the root."""
    anchors: dict[str, int]
