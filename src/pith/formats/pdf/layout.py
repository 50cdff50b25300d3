"""Lines become blocks. They keep their line breaks, so that the rows of a table stay rows."""

import re
from collections.abc import Iterator

from pith.document import Block
from pith.formats.draft import code_block
from pith.formats.pdf.lines import Line

_BULLETS = ("•", "◦", "▪", "●", "‣")
_LEADERS = re.compile(r"(?: ?\.){6,}+ ?")
_TYPEWRITER_WIDTH = 0.55  # Of the font's size: 0.525 in TeX's, 0.6 in Courier.


def blocks(lines: list[Line]) -> Iterator[Block]:
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _continues(lines[end - 1], lines[end], in_code=lines[start].is_code):
            yield _block(lines[start:end])
            start = end


def _continues(above: Line, line: Line, in_code: bool) -> bool:
    if above.heading or line.heading or above.main != line.main or line.text.startswith(_BULLETS):
        return False
    step = (above.bottom - line.top) / (max(above.size, line.size) or 1)
    if in_code or line.is_code:
        return (in_code and line.is_code and -0.5 < step < 2.8) or (not in_code and _is_inline(above, line, step))
    return -0.5 < step < 1.35 or line.text[0].islower()


def _is_inline(above: Line, line: Line, step: float) -> bool:
    """Whether a line of code type is only the rest of a sentence."""
    return step < 1.35 and abs(line.left - above.left) < 1 and not above.text.endswith((":", "."))


def _block(lines: list[Line]) -> Block:
    first = lines[0]
    if first.heading:
        text = " ".join(first.text.split())
        return Block("heading", f"{'#' * first.heading} {text}", text, level=first.heading)
    if first.is_code and first.main:
        return code_block(_indented(lines))
    text = _LEADERS.sub(" … ", "\n".join(line.text for line in lines))
    return Block("paragraph", text, text, main=first.main)


def _indented(lines: list[Line]) -> str:
    margin = min(line.left for line in lines)
    rows = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if above.bottom - line.top > 1.9 * line.size:
            rows.append("")
        indent = round((line.left - margin) / (_TYPEWRITER_WIDTH * (line.size or 10)))
        rows.append(" " * min(indent, 80) + line.text)
    return "\n".join(rows)
