"""A page's headings, each with the offset that leads to it."""

from pith.reply.places import TOP, Places
from pith.text import nbytes, one_line, shorten

_ENOUGH = 12
"""An outline of fewer lines says too little, so it gets a sample of the next level too."""


def outline(places: Places, after: int, max_bytes: int) -> str:
    """The headings from `after` on, as deep as fits."""
    headings = [
        (block.level, f"{start or TOP} {'#' * block.level} {shorten(one_line(block.text), 80)}")
        for start, block in zip(places.starts, places.blocks, strict=False)
        if block.kind == "heading" and start >= after
    ]
    title, best = f"Outline{' of the rest' if after else ''} (offset, heading", ""
    for depth in sorted({level for level, _ in headings}):
        chosen = [(level, line) for level, line in headings if level <= depth]
        text = "\n".join([f"{title}):", *(line for _, line in chosen)])
        if nbytes(text) > max_bytes:
            sample = _sampled(title, chosen, depth, nbytes(text) // max(max_bytes, 1) + 1, max_bytes)
            return sample if sample and best.count("\n") < _ENOUGH else best
        best = text
    return best


def _sampled(title: str, headings: list[tuple[int, str]], depth: int, step: int, max_bytes: int) -> str:
    """All the headings above `depth`, and those at it evenly spaced."""
    while step < len(headings):
        lines = [line for at, (level, line) in enumerate(headings) if level < depth or at % step == 0]
        if nbytes(text := "\n".join([f"{title}; {len(lines)} of {len(headings)}):", *lines])) <= max_bytes:
            return text
        step += step // 4 + 1
    return ""
