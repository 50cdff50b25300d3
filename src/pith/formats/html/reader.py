"""One walk over the tree, which cuts it into blocks. What a given element means is up to its handler."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import NamedTuple

from turbohtml import Element, Text

from pith.document import Block, Kind
from pith.errors import TooLarge
from pith.formats.html.inline import fold
from pith.formats.html.links import Links
from pith.formats.html.margin import Margin
from pith.formats.html.page import Box, Page, Place
from pith.formats.html.run import Run
from pith.formats.html.tables import Rows

MAX_DEPTH = 400
"""A level costs at most two of Python's 1,000 stack frames, so a handler must call `descend` itself."""

INLINE = frozenset(
    """a abbr acronym b bdi bdo big br cite code data del dfn em embed-katex font i img input ins kbd label mark math
    math-renderer mjx-container nobr picture q ruby s samp small source span strike strong sub sup tex-math time tt u
    var wbr""".split()
)

Handler = Callable[["Reader", Element], None]
Chooser = Callable[[Element], Handler | None]
"""Looks at an element that has a telling class or role. Gives its handler, or None to go by its tag."""


class Rules(NamedTuple):
    by_tag: Mapping[str, Handler]
    by_role: Mapping[str, Handler]
    by_class: Callable[[str], Chooser | None]


class Reader:
    def __init__(self, rules: Rules, links: Links) -> None:
        self.by_tag, self.by_role, self.by_class = rules
        self.links = links
        self.blocks: list[Block] = []
        self.places: list[Place] = []
        self.boxes: list[Box] = []
        self.ids: list[tuple[str, int]] = []
        """Each id, with the index of the block that it leads to."""
        self.run = Run()
        self.margin = Margin()
        self.place = Place()
        self.box = 0
        self.depth = 0
        self.kind: Kind = "paragraph"
        self.rank = 0
        """Of the open heading."""
        self.anchor = ""
        """Of the open heading or term."""
        self.rows: Rows | None = None
        """Of the open table."""
        self.footnotes: dict[str, str] = {}
        """The label of each footnote that has been referred to, by its id."""
        self.cited: set[tuple[str, str]] = set()

    def read(self, root: Element) -> Page:
        blocks = self.blocks
        self.boxes.append(Box(root, "html", "", "", "", 0, 0))
        self.descend(root)
        self.flush()
        self.boxes[0].end = len(blocks)
        own = {block.anchor for block in blocks}
        anchors = {name: at for name, at in reversed(self.ids) if at < len(blocks) and name not in own}
        return Page(blocks, self.places, self.boxes, anchors)

    def descend(self, parent: Element) -> None:
        """Read the children of an element. This is the hot loop, so it makes few calls."""
        if self.depth == MAX_DEPTH:
            raise TooLarge(f"The page nests elements more than {MAX_DEPTH} deep. Read it in raw mode instead.")
        self.depth += 1
        run, blocks, boxes = self.run, self.blocks, self.boxes
        touches_element = False
        for node in parent:
            if type(node) is Text:
                data = node.data
                if run.is_started or not data.isspace():
                    run.pending.append(data)
                    run.is_started = True
                touches_element = False
            elif type(node) is Element:
                tag, classes, name = node.tag, node.attr("class"), node.attr("id")
                choose = classes and self.by_class(classes)
                handler = (choose and choose(node)) or self.by_tag.get(tag)
                if tag in INLINE or (run.is_started and (tag == "button" or "-" in tag) and run.has_words()):
                    if classes:
                        self._note_styled(node, classes, touches_element)
                    box = None
                else:
                    if run.is_started:
                        self.flush()
                    if role := node.attr("role"):
                        handler = handler or self.by_role.get(role)
                    box = Box(node, tag, classes or "", name or "", role or "", self.box, len(blocks))
                    self.box = len(boxes)
                    boxes.append(box)
                if name:
                    self.ids.append((name, len(blocks)))
                if handler:
                    handler(self, node)
                else:
                    self.descend(node)
                if box:
                    if run.is_started:
                        self.flush()
                    box.end = len(blocks)
                    if box.end == box.start:
                        boxes.pop()
                    self.box = box.parent
                touches_element = not box
        self.depth -= 1

    def _note_styled(self, element: Element, classes: str, touches_element: bool) -> None:
        if len(self.place.classes) < 60:
            self.place.classes += " " + classes
        # Styled elements that touch, such as a row of tags, are set apart by their style sheet.
        if touches_element and self.run.ends_in_word() and element.tag in ("span", "a", "label", "time"):
            after = next(element.strings, "")
            if len(after) > 1 and after[0].isalnum() and not _splits_word(element, self.run.pending, after):
                self.run.write(" ")

    def flush(self) -> None:
        """End the block of running text, if there is one."""
        text, markdown = self.run.take()
        if not markdown:
            self.place.classes = ""
        elif self.kind == "paragraph" or not text:
            self.emit("paragraph", text, markdown)
        elif self.kind == "heading":
            self.emit("heading", text.replace("\n", " "), "#" * self.rank + " " + markdown.replace("\n", " "))
        else:
            self.emit(self.kind, text, markdown)

    def emit(self, kind: Kind, text: str, markdown: str) -> None:
        block = Block(kind, markdown, text, True, self.rank if kind == "heading" else self.margin.level)
        if kind == "heading" or kind == "term":
            latest, at = self.ids[-1] if self.ids else ("", -1)
            block.anchor = fold(self.anchor or (latest if at == len(self.blocks) else ""))
            self.anchor = ""
        self.margin.apply(block)
        self.place.box = self.box
        self.blocks.append(block)
        self.places.append(self.place)
        self.place = Place()

    def insert(self, additions: dict[int, Block], first_box: int, first_id: int) -> None:
        """Put new blocks before those at the given indexes. Boxes and ids from the given ones on move to match."""
        indexes = sorted(additions)
        first = indexes[0]
        moved = list(enumerate(zip(self.blocks[first:], self.places[first:], strict=True), first))
        del self.blocks[first:], self.places[first:]
        for at, (block, place) in moved:
            self.blocks += [additions[at], block] if at in additions else [block]
            self.places += [Place(place.box), place] if at in additions else [place]
        for box in self.boxes[first_box:]:
            box.start += bisect_left(indexes, box.start)
            box.end += bisect_left(indexes, box.end)
        self.ids[first_id:] = [(name, at + bisect_left(indexes, at)) for name, at in self.ids[first_id:]]


def _splits_word(element: Element, before: list[str], after: str) -> bool:
    """Word processors cut a paragraph into spans anywhere, even in the middle of a word."""
    is_mid_word = bool(before) and before[-1][-1].isalpha() and after[0].islower()
    return is_mid_word and element.tag == "span" and element.closest("p, a") is not None
