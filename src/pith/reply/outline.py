"""A page's headings, each with the offset that leads to it."""

from pith.reply.places import Places
from pith.text import nbytes, one_line, shorten


def outline(places: Places, after: int, max_bytes: int) -> str:
    """The headings from `after` on, as deep as fits. If the top two levels do not, they are sampled evenly."""
    headings = [
        (block.level, f"{start} {'#' * block.level} {shorten(one_line(block.text), 80)}")
        for start, block in zip(places.starts, places.blocks, strict=False)
        if block.kind == "heading" and start >= after
    ]
    title = f"Outline{' of the rest' if after else ''} (offset, heading):"
    for depth in sorted({level for level, _ in headings}, reverse=True):
        lines = [line for level, line in headings if level <= depth]
        size = nbytes("\n".join([title, *lines]))
        if size <= max_bytes:
            return "\n".join([title, *lines])
        if sum(level < depth for level, _ in headings) < 4:
            return _sampled(f"{title[:-2]}; some of {len(lines)}):", lines, size // max(max_bytes, 1) + 1, max_bytes)
    return ""


def _sampled(title: str, lines: list[str], step: int, max_bytes: int) -> str:
    while step < len(lines):
        if nbytes(text := "\n".join([title, *lines[::step]])) <= max_bytes:
            return text
        step += step // 8 + 1
    return ""
