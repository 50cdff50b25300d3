"""Handlers for the elements that make blocks: headings, lists, quotations, code and tables."""

import re

from turbohtml import Element, Text

from pith.formats.html import code, inline, tables
from pith.formats.html.margin import Margin
from pith.formats.html.page import Place
from pith.formats.html.reader import INLINE, Reader

_INTEGER = re.compile(r"\d{1,8}", re.ASCII).fullmatch


def heading(reader: Reader, element: Element) -> None:
    outer = reader.kind, reader.rank
    rank = element.attr("aria-level") or element.tag[1:]
    reader.kind, reader.rank = "heading", int(rank) if rank in ("1", "2", "3", "4", "5", "6") else 2
    reader.anchor = element.attr("id") or ""
    is_code = element.has_class("code-header") and reader.run.open("code", inline.code_span)
    reader.descend(element)
    if is_code:
        reader.run.close("code")
    reader.flush()
    reader.kind, reader.rank = outer


def term(reader: Reader, element: Element) -> None:
    outer = reader.kind
    reader.kind, reader.anchor = "term", element.attr("id") or ""
    style = "code" if element.has_class("sig") or element.has_class("sig-object") else "bold"
    is_new = reader.run.open(style, inline.STYLES[style])
    reader.descend(element)
    if is_new:
        reader.run.close(style)
    reader.flush()
    reader.kind = outer


def signature(reader: Reader, element: Element) -> None:
    """Doxygen and Javadoc lay a declaration out in cells and links."""
    reader.flush()
    if text := inline.fold(element.text):
        reader.emit("term", text, inline.code_span(text))


def definition(reader: Reader, element: Element) -> None:
    reader.margin.level += 1
    reader.descend(element)
    reader.flush()
    reader.margin.level -= 1


def items(reader: Reader, element: Element) -> None:
    margin = reader.margin
    outer, margin.number = margin.number, _number(element, "start", 1) if element.tag == "ol" else None
    if _follows_item(element):
        around = margin.enter("", "  " if outer is None else " " * len(f"{outer - 1}. "))
        margin.level += 1
        reader.descend(element)
        margin.leave(around)
        margin.number = outer
        return
    reader.descend(element)
    margin.number = outer
    margin.set_apart()


def _follows_item(sublist: Element) -> bool:
    """Editors often put a nested list after its item, rather than inside it."""
    before = next((node for node in sublist.previous_siblings if isinstance(node, Element)), None)
    return before is not None and before.tag == "li"


def item(reader: Reader, element: Element) -> None:
    margin, marker, indent = reader.margin, "- ", "  "
    if margin.number is not None:
        number = _number(element, "value", margin.number)
        marker, margin.number = f"{number}. ", number + 1
        indent = " " * len(marker)
    if reader.footnotes and (label := reader.footnotes.get(element.attr("id") or "")):
        marker, indent = f"[^{label}]: ", "    "
    outer = margin.enter(marker, indent)
    reader.descend(element)
    if reader.run.is_started:
        reader.flush()
    margin.leave(outer)


def footnote(reader: Reader, element: Element) -> None:
    """One that is no list item, and so spells out its own label."""
    label = reader.footnotes.get(element.attr("id") or "")
    if not label:
        reader.descend(element)
        return
    spelled = element.select_one(".label, .footnote-definition-label, a[href^='#'] > sup")
    if spelled and spelled.text.strip("[] ") == label:
        spelled.extract()
    outer = reader.margin.enter(f"[^{label}]: ", "    ")
    reader.descend(element)
    reader.flush()
    reader.margin.leave(outer)


def _number(element: Element, name: str, default: int) -> int:
    value = element.attr(name)
    return int(value) if value and _INTEGER(value) else default


def quote(reader: Reader, element: Element) -> None:
    if element.tag in INLINE or _only_indents(element):
        reader.descend(element)
        return
    reader.flush()
    outer = reader.margin.enter("", "> ")
    reader.descend(element)
    reader.flush()
    reader.margin.leave(outer)
    reader.margin.set_apart()


def _only_indents(quotation: Element) -> bool:
    """Older pages quote code, tables and lists just to move them to the right."""
    inside = [node for node in quotation if not (isinstance(node, Text) and node.data.isspace())]
    return len(inside) == 1 and isinstance(inside[0], Element) and inside[0].tag in ("pre", "table", "ul", "ol", "dl")


def preformatted(reader: Reader, element: Element) -> None:
    reader.flush()
    if text := code.source(element):
        reader.ids += [(inner.attr("id") or "", len(reader.blocks)) for inner in element.select("[id]")]
        fence = inline.fence(text, 3)
        reader.emit("code", text, f"{fence}{code.language(element)}\n{text}\n{fence}")


def code_span(reader: Reader, element: Element) -> None:
    """Code that stands alone and has several lines is a block, whatever its tag."""
    run = reader.run
    if not run.styles and not run.has_words() and code.has_lines(element):
        preformatted(reader, element)
        return
    is_new = run.open("code", inline.code_span)
    reader.descend(element)
    if is_new:
        run.close("code")


def table(reader: Reader, element: Element) -> None:
    """Read the cells as ordinary blocks, then fold them into one if they turn out to be data."""
    start, box_count, id_count = len(reader.blocks), len(reader.boxes), len(reader.ids)
    outer = reader.margin, reader.rows
    rows: tables.Rows = []
    reader.margin, reader.rows = Margin(), rows
    reader.descend(element)
    reader.flush()
    reader.margin, reader.rows = outer
    cells = [cell for row in rows for cell in row if cell.blocks]
    grid = tables.grid(rows) if len(cells) > 1 else None
    if not grid or len(grid[0]) < 2:
        return
    count, first = tables.header_rows(grid), cells[0].start
    is_whole = sum([len(cell.blocks) for cell in cells]) == len(reader.blocks) - first
    if len(grid) > 1 and is_whole and tables.fits(element, grid, cells, count > 0):
        places = reader.places[first:]
        reader.place = Place(links=sum([cell.links for cell in places]), linked=sum([cell.linked for cell in places]))
        del reader.blocks[first:], reader.places[first:], reader.boxes[box_count:]
        for caption in reader.places[start:]:
            caption.box = reader.box
        reader.ids[id_count:] = [(name, min(at, first)) for name, at in reader.ids[id_count:]]
        reader.emit("table", *tables.write(grid, rows, count))
    elif count and (labels := tables.label_cells(grid, count)):
        reader.insert(labels, box_count, id_count)


def row(reader: Reader, element: Element) -> None:
    if reader.rows is not None:
        reader.rows.append([])
    reader.descend(element)


def cell(reader: Reader, element: Element) -> None:
    start, rows, reader.rows = len(reader.blocks), reader.rows, None
    reader.descend(element)
    reader.flush()
    if len(reader.blocks) == start and rows and rows[-1]:
        reader.run.write(tables.icon(element))
        reader.flush()
    reader.rows = rows
    if rows:
        rows[-1].append(tables.Cell(element, start, reader.blocks[start:]))
