"""Setting long menus aside. They are a third of a typical page's blocks, and need no classifier."""

from itertools import accumulate, compress

from pith.formats.html.page import Box, Page

_TAGS, _ROLES = ("nav", "header", "footer"), ("navigation", "banner", "contentinfo", "menu", "menubar")
_MIN_BLOCKS = 8
_MAX_LENGTH = 50  # Characters a block, on average.
_MIN_REST = 500  # Characters. With less than this beside them, the menus may be what the page is for.


def set_aside(page: Page) -> Page:
    """Mark the blocks of long menus as clutter, and give the page that is left, which shares the other blocks."""
    stays, end = [True] * len(page.blocks), 0
    for box in page.boxes:
        if box.end - box.start >= _MIN_BLOCKS and box.start >= end and _is_menu(page, box):
            end = box.end
            stays[box.start : end] = [False] * (end - box.start)
    blocks = list(compress(page.blocks, stays))
    if not end or sum([len(block.text) for block in blocks]) < _MIN_REST:
        return page
    for block, is_content in zip(page.blocks, stays, strict=True):
        block.main = is_content
    before = [0, *accumulate(stays)]
    boxes: list[Box] = []
    numbers = {}
    for number, box in enumerate(page.boxes):
        box.start, box.end = before[box.start], before[box.end]
        if box.start < box.end:
            numbers[number] = len(boxes)
            box.parent = numbers[box.parent]
            boxes.append(box)
    places = list(compress(page.places, stays))
    for place in places:
        place.box = numbers[place.box]
    return Page(blocks, places, boxes, page.anchors)


def _is_menu(page: Page, box: Box) -> bool:
    """Mostly short links. A `header` may hold the headline, and a tag that is never closed the whole page."""
    is_named = box.tag == "ul" and ("menu" in box.classes or "nav" in box.classes)
    if not (is_named or box.tag in _TAGS or box.role in _ROLES):
        return False
    blocks = page.blocks[box.start : box.end]
    if any(block.kind == "code" or (block.kind == "heading" and block.level == 1) for block in blocks):
        return False
    length = sum([len(block.text) for block in blocks])
    linked = sum([place.linked for place in page.places[box.start : box.end]])
    return length < _MAX_LENGTH * len(blocks) and 2 * linked > length
