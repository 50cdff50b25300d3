"""Tables: every value under its own heading."""

import re
from itertools import groupby

import msgspec
from turbohtml import Element

from pith.document import Block
from pith.formats.html.inline import fold

MAX_GROWTH = 30
"""Merged cells are repeated. A table that this would make so many times larger is written as prose instead."""
_LAYOUT_BLOCKS, _LAYOUT_CELL = 12, 600
"""Without headings, a cell with more blocks, or more characters in several blocks, is a column of the page."""
_ICON_NAME = 25  # Characters.
_ICON_CLASS = re.compile(r"\b(?:fa|bi|icon|lucide|octicon)-(?:(check|tick)|times|xmark|x|cross)\b").search
_NUMBER = re.compile(r"\s*(\d{1,5})").match


class Cell(msgspec.Struct, gc=False):
    element: Element
    start: int
    """The index in the page of the first of `blocks`."""
    blocks: list[Block]


Rows = list[list[Cell]]
Grid = list[list[Cell | None]]


def grid(rows: Rows) -> Grid | None:
    """Each cell in every slot that it spans, less the columns in which no content starts."""
    room = MAX_GROWTH * sum(_size(cell) for row in rows for cell in row)
    slots: list[dict[int, Cell]] = [{} for _ in rows]
    used = set()
    for y, row in enumerate(rows):
        x = 0
        for cell in row:
            while x in slots[y]:
                x += 1
            if cell.blocks:
                used.add(x)
            across, down = _span(cell, "colspan") or 1, _span(cell, "rowspan") or len(rows)
            if across == down == 1:
                slots[y][x] = cell
            else:
                covered = slots[y : y + down]
                room -= across * len(covered) + _size(cell) * min(across, len(used) + 8) * len(covered) // 2
                if room < 0:
                    return None
                for line in covered:
                    line.update(dict.fromkeys(range(x, x + across), cell))
            x += across
    if len(used) * len(rows) > room:
        return None
    columns = sorted(used)
    return [[line.get(x) for x in columns] for line in slots if any(cell.blocks for cell in line.values())]


def _size(cell: Cell) -> int:
    return 8 + sum([len(block.markdown) for block in cell.blocks])


def _span(cell: Cell, name: str) -> int:
    value = cell.element.attr(name)
    return int(number[1]) if value and (number := _NUMBER(value)) else 1


def header_rows(slots: Grid) -> int:
    """How many rows at the top are headings."""
    count = 0
    while count < min(len(slots) - 1, 5) and all(
        _is_heading(cell, count) for cell in slots[count] if cell and cell.blocks
    ):
        count += 1
    return count


def _is_heading(cell: Cell, y: int) -> bool:
    row = cell.element.parent
    group = row.parent if row else None
    if isinstance(group, Element) and group.tag == "thead":
        return True
    if y and isinstance(group, Element) and group.tag == "tbody" and next(group.previous_siblings, None) is not None:
        return False
    markdown = cell.blocks[0].markdown
    return (
        cell.element.tag == "th"
        or cell.element.attr("role") == "columnheader"
        or (y == 0 and markdown.startswith("**") and markdown.endswith("**"))
    )


def fits(table: Element, slots: Grid, cells: list[Cell], has_header: bool) -> bool:
    """Whether this is data that a Markdown table can hold, rather than the layout of a page."""
    kinds = {block.kind for cell in cells for block in cell.blocks}
    worded = [column for column in zip(*slots, strict=True) if any(map(_has_text, column))]
    if "table" in kinds or "code" in kinds or len(worded) < 2:  # The last is an icon beside a note.
        return False
    is_layout = table.attr("role") in ("presentation", "none") or "heading" in kinds
    return has_header or not (is_layout or any(map(_is_column, cells)))


def _has_text(cell: Cell | None) -> bool:
    return cell is not None and any(block.text for block in cell.blocks)


def _is_column(cell: Cell) -> bool:
    count = len(cell.blocks)
    return count > _LAYOUT_BLOCKS or (count > 1 and sum(len(block.text) for block in cell.blocks) > _LAYOUT_CELL)


def headings(slots: Grid, count: int) -> list[str]:
    """One heading for each column, from `count` rows of them."""
    columns = ([_markdown(row[x]) for row in slots[:count]] for x in range(len(slots[0])))
    return [" / ".join(name for name, _ in groupby(column) if name) for column in columns]


def write(slots: Grid, rows: Rows, count: int) -> tuple[str, str]:
    """The text and the Markdown of a table with `count` rows of headings."""
    count = count or int(_looks_like_headings(slots))
    lines = [headings(slots, count), ["---"] * len(slots[0])]
    for row in slots[count:]:
        is_banner = row[0] is row[-1]  # A cell across the whole table belongs to no one column.
        lines.append([_markdown(row[0])] + [""] * (len(row) - 1) if is_banner else [_markdown(cell) for cell in row])
    words = (" ".join([block.text for cell in row for block in cell.blocks if block.text]) for row in rows)
    text = "\n".join([line.replace("\n", " ") for line in words if line])
    return text, "\n".join([f"| {' | '.join(line)} |" for line in lines])


def _looks_like_headings(slots: Grid) -> bool:
    """Whether the first row holds headings that are not marked as such. Two columns are more often names and values."""
    names = [cell.blocks[0].text if cell and cell.blocks else "" for cell in slots[0]]
    return len(set(names)) == len(names) > 2 and all(0 < len(name) < 40 and not name[0].isdigit() for name in names[1:])


def _markdown(cell: Cell | None) -> str:
    if cell is None:
        return ""
    parts = [block.markdown.lstrip("# ") if block.kind == "heading" else block.markdown for block in cell.blocks]
    markdown = "<br>".join(parts).replace("\n", "<br>").replace("|", "\\|")
    opens_block = markdown[:2] in ("\\-", "\\+", "\\#", "\\>", "\\=")  # In a cell it cannot, so it needs no escape.
    return markdown[1:] if opens_block else markdown


def label_cells(slots: Grid, count: int) -> dict[int, Block]:
    """In a table that must be written as prose, put its column's heading before each value.

    Code and lists need it on a line of its own. Those lines are returned, by the index of the block that they precede.
    """
    names, lines = headings(slots, count), {}
    seen = {id(cell) for row in slots[:count] for cell in row}
    for row in slots[count:]:
        for name, heading, cell in zip(names, slots[count - 1], row, strict=True):
            if cell and cell.blocks and id(cell) not in seen and 0 < len(name) < 100:
                seen.add(id(cell))
                first = cell.blocks[0]
                if first.kind == "paragraph":
                    first.markdown = f"{name}: {first.markdown}"
                elif first.kind != "heading" and heading and heading.blocks:
                    lines[cell.start] = Block("paragraph", f"{name}:", f"{heading.blocks[0].text}:")
    return lines


def icon(cell: Element) -> str:
    """What a cell without text says by an icon: its name for screen readers, or else a tick or a cross."""
    for element in cell.select("span, i"):
        name = fold(element.attr("aria-label") or element.attr("title") or element.text)
        if 0 < len(name) < _ICON_NAME:
            return name
        if sign := _ICON_CLASS(element.attr("class") or ""):
            return "✓" if sign[1] else "✗"
    return ""
