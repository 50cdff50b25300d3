"""One walk over the tree, which writes its blocks and notes where in the layout each one lies."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

import msgspec
from turbohtml import Element, Node, Text

from pith.document import Block, Kind
from pith.formats.html import code, formulas, inline, tables, visible
from pith.formats.html.links import Links

MAX_NESTING = 20
"""Lists and quotations that lie deeper are not indented further."""

_INLINE = frozenset(
    """a abbr acronym b bdi bdo big br cite code data del dfn em font i img input ins kbd label mark math nobr picture q
    ruby s samp small source span strike strong sub sup tex-math time tt u var wbr""".split()  # noqa: SIM905
)
_STYLES: dict[str, tuple[str, inline.Wrap]] = {
    **dict.fromkeys(["b", "strong"], ("bold", "**{}**".format)),
    **dict.fromkeys(["i", "em"], ("italic", "*{}*".format)),
    **dict.fromkeys(["s", "del", "strike"], ("struck", "~~{}~~".format)),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], ("code", inline.code_span)),
    "q": ("quoted", "“{}”".format),
    "sup": ("raised", inline.raised),
    "sub": ("lowered", inline.lowered),
}
_PERMALINK_TEXTS = frozenset(
    ["", "¶", "#", "§", "🔗", "↩", "↩︎", "↑", "^", "⚓", "⚓︎", "◆", "\uf0c1", "link", "Permalink"]
)
_FOOTNOTE_LABEL = re.compile(r"\[?(\w{1,3})\]?").fullmatch
_INTEGER = re.compile(r"\d{1,8}", re.ASCII).fullmatch

Steps = Iterator[None]
"""A handler yields once, at the point where the element's children are read. If it does not, they are skipped."""
Handler = Callable[["Reader", Element], Steps]


class Box(msgspec.Struct, gc=False):
    """An element that holds the blocks from `start` up to `end`."""

    element: Element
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


class Reader:
    def __init__(self, links: Links) -> None:
        self.links = links
        self.blocks: list[Block] = []
        self.places: list[Place] = []
        self.boxes: list[Box] = []
        self.ids: list[tuple[str, int]] = []
        self.run = inline.Run()
        self.place = Place()
        self.box = 0
        self.kind: Kind = "paragraph"
        self.rank = 0  # Of the open heading.
        self.anchor = ""  # Of the open heading or term.
        self.level = 0
        self.indent = ""  # Goes before each line.
        self.marker = ""  # Goes before the next line instead, to open a list item.
        self.last_indent = ""
        self.numbers: list[int | None] = [None]  # The next number of each open list.
        self.rows: list[tables.Rows] = []  # Of each open table.
        self.footnotes: dict[str, str] = {}
        self.cited: set[tuple[str, str]] = set()

    def read(self, root: Element) -> Page:
        self.boxes.append(Box(root, 0, 0))
        self._walk(root)
        self.flush()
        blocks = self.blocks
        self.boxes[0].end = len(blocks)
        own = {block.anchor for block in blocks}
        anchors = {name: at for name, at in reversed(self.ids) if at < len(blocks) and name not in own}
        return Page(blocks, self.places, self.boxes, anchors)

    def _walk(self, root: Element) -> None:
        """The hot loop. It keeps its own stack, so no depth of nesting can exhaust Python's."""
        run, blocks, boxes = self.run, self.blocks, self.boxes
        pending = run.pending
        stack: list[tuple[Iterator[Node], Steps | None, bool]] = []
        nodes = iter(root.children)
        follows_element = False
        while True:
            for node in nodes:
                if type(node) is Text:
                    data = node.data
                    if pending or run.markdown or not data.isspace():
                        pending.append(data)
                    follows_element = False
                    continue
                if type(node) is not Element:
                    continue
                tag, classes = node.tag, node.attr("class")
                handler = (classes and _by_class(classes)) or _BY_TAG.get(tag)
                is_box = tag not in _INLINE and not ("-" in tag and run.has_words())
                if is_box:
                    if pending or run.markdown or run.lines:
                        self.flush()
                    boxes.append(Box(node, self.box, len(blocks)))
                    self.box = len(boxes) - 1
                elif classes:
                    if len(self.place.classes) < 60:
                        self.place.classes += " " + classes
                    if follows_element and tag in ("span", "a", "label", "time"):
                        self._part_words(node)
                if name := node.attr("id"):
                    self.ids.append((name, len(blocks)))
                steps = handler(self, node) if handler else None
                stack.append((nodes, steps, is_box))
                nodes = iter(() if steps and next(steps, True) else node.children)
                follows_element = False
                break
            else:
                if not stack:
                    return
                nodes, steps, is_box = stack.pop()
                if is_box and (pending or run.markdown or run.lines):
                    self.flush()
                if steps:
                    next(steps, None)
                if is_box:
                    box = boxes[self.box]
                    box.end = len(blocks)
                    if box.end == box.start:
                        del boxes[self.box :]
                    self.box = box.parent
                follows_element = not is_box

    def _part_words(self, element: Element) -> None:
        """Styled elements that touch, such as a row of tags, are set apart by their style sheet."""
        run = self.run
        before = (run.pending or run.text or [""])[-1]
        if len(before) > 1 and before[-1].isalnum() and before[-1].isascii() and "code" not in run.styles:
            after = next(element.strings, "")
            if len(after) > 1 and after[0].isalnum():
                run.pending.append(" ")

    def flush(self) -> None:
        """End the block of running text, if there is one."""
        text, markdown = self.run.take()
        if not markdown:
            self.place.classes = ""
        elif self.kind == "heading" and text:
            self.emit("heading", text.replace("\n", " "), "#" * self.rank + " " + markdown.replace("\n", " "))
        else:
            self.emit("term" if self.kind == "term" else "paragraph", text, markdown)

    def emit(self, kind: Kind, text: str, markdown: str) -> None:
        block = Block(kind, markdown, text, True, self.rank if kind == "heading" else self.level)
        if kind == "heading" or kind == "term":
            latest, at = self.ids[-1] if self.ids else ("", -1)
            block.anchor = inline.fold(self.anchor or (latest if at == len(self.blocks) else ""))
            self.anchor = ""
        if self.indent:
            self._indent(block)
        self.last_indent = self.indent
        self.place.box = self.box
        self.blocks.append(block)
        self.places.append(self.place)
        self.place = Place()

    def _indent(self, block: Block) -> None:
        indent, markdown = self.indent, block.markdown
        if "\n" in markdown:
            first, *rest = markdown.split("\n")
            markdown = "\n".join([first, *[indent + line if line else indent.rstrip() for line in rest]])
        block.markdown = (self.marker or indent) + markdown
        if self.marker and block.kind == "paragraph":
            block.kind = "item"
            block.level = max(block.level - 1, 0)
        if block.kind == "item" and self.last_indent and self.blocks and self.blocks[-1].kind == "item":
            block.gap = "\n"
        elif ">" in indent and ">" in self.last_indent:
            block.gap = f"\n{min(indent, self.last_indent, key=len).rstrip()}\n"
        self.marker = ""

    # Running text

    def styled(self, element: Element) -> Steps:
        return self._in_style(*_STYLES[element.tag])

    def _in_style(self, style: str, wrap: inline.Wrap) -> Steps:
        is_new = not (style == "bold" and self.kind == "heading") and self.run.open(style, wrap)
        yield
        if is_new:
            self.run.close(style)

    def link(self, element: Element) -> Steps:
        href, run = element.attr("href"), self.run
        if href is None:
            if name := element.attr("name"):
                self.ids.append((name, len(self.blocks)))
            yield
            return
        href = href.strip()
        if "#" in href and self._is_marker(element, href):
            return
        target, is_in_prose = self.links.target(href), bool(run.pending or run.text) and run.has_words()

        def wrap(label: str) -> str:
            """A link that spans blocks is written on the first. One that prose repeats is written once."""
            nonlocal target
            place = self.place
            place.links += 1
            place.linked += len(label)
            place.href = place.href or href
            if not target or label.startswith("[image: ") or (is_in_prose and (label, target) in self.cited):
                return label
            if is_in_prose:
                self.cited.add((label, target))
            label, target = inline.link(label, target), ""
            return label

        is_new = run.open("link", wrap)
        yield
        if is_new:
            run.close("link")

    def _is_marker(self, element: Element, href: str) -> bool:
        """Deal with a link if it is a permalink, a footnote's reference or the way back from one."""
        address, _, name = href.partition("#")
        if address and self.links.target(href) or len(element) > 3 or "link" in self.run.styles:
            return False
        text = inline.fold(element.text)
        if text in _PERMALINK_TEXTS and (text != "link" or self.kind == "heading") and not element.find("img"):
            if self.kind != "paragraph" and name and "%" not in name:
                self.anchor = name
            return True
        label = _FOOTNOTE_LABEL(text)
        if label and (
            "raised" in self.run.styles or element.find("sup") or "footnote-ref" in (element.attr("class") or "")
        ):
            self.footnotes[name] = label[1]
            self.run.add(text, f"[^{label[1]}]")
            return True
        return False

    def line_break(self, element: Element) -> Steps:
        if "link" in self.run.styles or self.kind == "heading":
            self.run.pending.append(" ")
        elif not self.run.end_line() and self.run.lines:
            self.flush()
        return iter(())

    def image(self, element: Element) -> Steps:
        self.place.images += 1
        alt = inline.fold(element.attr("alt") or "")
        if len(alt) < 3 and not alt.isascii():  # An emoji.
            self.run.pending.append(alt)
        elif alt and not alt.startswith("data:") and self.kind != "heading":
            self.run.add(" ", f" [image: {inline.escape(alt).replace('[', '(').replace(']', ')')}] ")
        return iter(())

    def checkbox(self, element: Element) -> Steps:
        if self.marker and element.attr("type") == "checkbox" and element.attr("disabled") is not None:
            self.run.add("", "[ ] " if element.attr("checked") is None else "[x] ")
        return iter(())

    def formula(self, element: Element) -> Steps:
        if found := formulas.read(element):
            self.run.add(*found)
        else:
            yield

    def skip(self, element: Element) -> Steps:
        return iter(())

    def hidden(self, element: Element) -> Steps:
        if element.tag == "body" or visible.can_open(element):
            yield from _BY_TAG.get(element.tag, Reader.plain)(self, element)

    def plain(self, element: Element) -> Steps:
        yield

    def gutter(self, element: Element) -> Steps:
        if not (element.closest("table, .highlight") and code.is_gutter(element)):
            yield from _BY_TAG.get(element.tag, Reader.plain)(self, element)

    # Blocks

    def heading(self, element: Element) -> Steps:
        outer = self.kind, self.rank
        self.kind, self.rank, self.anchor = "heading", int(element.tag[1]), element.attr("id") or ""
        yield
        self.kind, self.rank = outer

    def term(self, element: Element) -> Steps:
        outer = self.kind
        self.kind, self.anchor = "term", element.attr("id") or ""
        is_signature = element.has_class("sig") or element.has_class("sig-object")
        yield from self._in_style(*_STYLES["code" if is_signature else "b"])
        self.kind = outer

    def definition(self, element: Element) -> Steps:
        self.level += 1
        yield
        self.level -= 1

    def label(self, element: Element) -> Steps:
        return self._in_style(*_STYLES["b"])

    def items(self, element: Element) -> Steps:
        start = element.attr("start") or ""
        self.numbers.append(None if element.tag != "ol" else int(start) if _INTEGER(start) else 1)
        yield
        self.numbers.pop()
        if not self.level:
            self.last_indent = ""

    def item(self, element: Element) -> Steps:
        marker, number = "- ", self.numbers[-1]
        if number is not None:
            value = element.attr("value") or ""
            number = int(value) if _INTEGER(value) else number
            marker, self.numbers[-1] = f"{number}. ", number + 1
        if self.footnotes and (label := self.footnotes.get(element.attr("id") or "")):
            return self._nested(f"[^{label}]: ", "    ", 1)
        return self._nested(marker, " " * len(marker), 1)

    def quote(self, element: Element) -> Steps:
        inside = [node for node in element if not (isinstance(node, Text) and node.data.isspace())]
        if len(inside) == 1 and isinstance(inside[0], Element) and inside[0].tag in ("pre", "table", "ul", "ol", "dl"):
            return self.plain(element)  # Older pages quote these only to indent them.
        return self._nested("", "> ", 0) if element.tag not in _INLINE else self.plain(element)

    def _nested(self, marker: str, indent: str, levels: int) -> Steps:
        outer_marker, outer_indent, count = self.marker, self.indent, len(self.blocks)
        if len(outer_indent) < 2 * MAX_NESTING:
            self.marker = (outer_marker or outer_indent) + (marker or indent) if marker or outer_marker else ""
            self.indent += indent
        self.level += levels
        yield
        self.level -= levels
        self.marker, self.indent = outer_marker if len(self.blocks) == count else "", outer_indent
        if not marker:
            self.last_indent = outer_indent

    def preformatted(self, element: Element) -> Steps:
        self.flush()
        if text := code.source(element):
            self.ids += [(inner.attr("id") or "", len(self.blocks)) for inner in element.select("[id]")]
            fence = inline.fence(text, 3)
            self.emit("code", text, f"{fence}{code.language(element)}\n{text}\n{fence}")
        return iter(())

    def listing(self, element: Element) -> Steps:
        """An element that highlighters use in place of `pre`, or around it."""
        is_code = element.tag not in _INLINE and element.select_one("div.line, .cm-line, .blob-code, .CodeMirror-line, br")
        if is_code and not element.select_one("pre:not(.CodeMirror-line)"):
            return self.preformatted(element)
        return _BY_TAG.get(element.tag, Reader.plain)(self, element)

    def code_span(self, element: Element) -> Steps:
        if len(element) > 2 and not self.run.styles and element.find("br") and not self.run.has_words():
            return self.preformatted(element)
        return self.styled(element)

    def table(self, element: Element) -> Steps:
        """Read the cells as ordinary blocks, then fold them into one if they turn out to be data."""
        outer = self.marker, self.indent
        self.marker = self.indent = ""
        start, box_count, id_count = len(self.blocks), len(self.boxes), len(self.ids)
        self.rows.append([])
        yield
        rows = self.rows.pop()
        self.marker, self.indent = outer
        cells = [cell for row in rows for cell in row if cell.blocks]
        slots = tables.grid(rows) if len(cells) > 1 else None
        if slots and len(slots[0]) > 1:
            count = tables.header_rows(slots)
            first = cells[0].start
            is_whole = sum(len(cell.blocks) for cell in cells) == len(self.blocks) - first
            if len(slots) > 1 and is_whole and tables.fits(element, rows, count > 0):
                places = self.places[first:]
                self.place = Place(0, *(sum(getattr(place, name) for place in places) for name in ("links", "linked")))
                del self.blocks[first:], self.places[first:], self.boxes[box_count:]
                for place in self.places[start:]:
                    place.box = self.box
                self.ids[id_count:] = [(name, min(at, first)) for name, at in self.ids[id_count:]]
                self.emit("table", *tables.write(slots, rows, count))
            elif count:
                tables.label_cells(slots, count)

    def row(self, element: Element) -> Steps:
        if self.rows:
            self.rows[-1].append([])
        yield

    def cell(self, element: Element) -> Steps:
        start = len(self.blocks)
        yield
        if self.rows and self.rows[-1]:
            self.rows[-1][-1].append(tables.Cell(element, start, self.blocks[start:]))


def _table(entries: dict[str, Handler]) -> dict[str, Handler]:
    return {name: handler for names, handler in entries.items() for name in names.split()}


_BY_TAG = _table(
    {
        " ".join(_STYLES): Reader.styled,
        "code": Reader.code_span,
        "a": Reader.link,
        "br": Reader.line_break,
        "img": Reader.image,
        "input": Reader.checkbox,
        "math tex-math mjx-container": Reader.formula,
        "h1 h2 h3 h4 h5 h6": Reader.heading,
        "dt": Reader.term,
        "dd": Reader.definition,
        "summary": Reader.label,
        "ul ol menu": Reader.items,
        "li": Reader.item,
        "blockquote": Reader.quote,
        "pre xmp listing plaintext": Reader.preformatted,
        "table": Reader.table,
        "tr": Reader.row,
        "td th": Reader.cell,
    }
)
_BY_CLASS = _table(
    {
        "katex katex-display math arithmatex mwe-math-element latex": Reader.formula,
        "admonition theme-admonition markdown-alert callout admonitionblock": Reader.quote,
        "admonition-title markdown-alert-title callout-title": Reader.label,
        "MathJax_Preview viewcode-link mw-editsection mw-cite-backlink": Reader.skip,
        "fragment syntaxhighlighter js-file-line-container CodeMirror-code cm-content w3-code": Reader.listing,
        " ".join(code.GUTTERS): Reader.gutter,
    }
)


@lru_cache(4096)
def _by_class(classes: str) -> Handler | None:
    if visible.hides(classes):
        return Reader.hidden
    return next(filter(None, map(_BY_CLASS.get, classes.split())), None)
