"""Deciding which blocks are the page's content."""

from pith.document import Document
from pith.formats.html.page import Page


def mark(page: Page, document: Document) -> None:
    boxes = page.boxes
    main = next((box for box in boxes if box.element.tag == "main" or box.element.attr("role") == "main"), boxes[0])
    for block in page.blocks[: main.start] + page.blocks[main.end :]:
        block.main = False
    for box in boxes:
        if box.element.tag in ("nav", "footer") or box.element.attr("role") == "navigation":
            for block in page.blocks[box.start : box.end]:
                block.main = False
