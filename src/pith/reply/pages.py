"""Sources shown from an offset. Following the offsets gives all their text exactly once."""

from collections.abc import Sequence

from pith.errors import InvalidArgument
from pith.reply.frame import FRAME_SIZE, LONGEST_AMOUNT, Footer, Source, Written, amount, defused, framed
from pith.reply.outline import outline
from pith.reply.places import TOP, Places
from pith.text import KB, nbytes

_LEAST_TEXT = 16
_MOST_OUTLINE = 3 * KB


def from_offset(
    sources: Sequence[Source],
    footer: Footer,
    max_bytes: int,
    start: int = 0,
    end: int | None = None,
    *,
    with_outline: bool = False,
) -> Written:
    """Offsets count the characters of the sources' Markdown, one after another, and one more between sources."""
    start = 0 if start == TOP else start
    everything = [Places(source.document) for source in sources]
    total = sum(len(places.text) + 1 for places in everything) - 1
    if start and start >= total:
        raise InvalidArgument(f"The offset is past the end, which is at {total}. Use one that a reply gave.")
    size, end = sum(nbytes(places.text) for places in everything), total if end is None else end

    def write(room: int, footer_size: int, outline_size: int = 0) -> Written:
        body, stop, shown, listed = _body(sources, everything, start, end, room - outline_size)
        if outline_size and (headings := outline(everything[0], stop, outline_size - 2)):
            body += "\n" * (2 - body[-2:].count("\n")) + defused(headings)
        is_whole = not start and stop >= total
        more = {"offset": stop} if stop < total else None
        facts = () if is_whole else (amount(shown, size), "" if more else "this is the end")
        last_lines = footer.write(footer_size, *facts, more=more)
        return Written(framed(body, last_lines) if listed else last_lines, bool(more), listed)

    if not start and end == total:
        short = nbytes(footer.write(max_bytes // 2))
        if size < max_bytes and not (whole := write(max_bytes - FRAME_SIZE - short, short)).is_cut:
            return whole
    reserved = nbytes(footer.write(max_bytes // 2, LONGEST_AMOUNT, more={"offset": total}))
    room = max_bytes - FRAME_SIZE - reserved
    wanted = outline(everything[0], start + room * 3 // 4, min(room // 5, _MOST_OUTLINE)) if with_outline else ""
    return write(room, reserved, nbytes(wanted) + 2 if wanted and end - start > room else 0)


def _body(
    sources: Sequence[Source], everything: list[Places], start: int, end: int, room: int
) -> tuple[str, int, int, int]:
    """The text, the offset at which it stops, the bytes of content in it and the number of sources."""
    parts: list[str] = []
    base, stop, shown = 0, start, 0
    for source, places in zip(sources, everything, strict=True):
        length = len(places.text)
        if (first := stop - base) <= length:
            header = source.header(max(room // 2, 96), places.context(first) if first < length else "")
            room -= nbytes(header) + 1
            if room < min(length - first, _LEAST_TEXT if not parts else KB // 4):
                break
            last = places.stop(first, room, min(end - base, length))
            text = places.text[first:last]
            parts.append(f"{header}\n{defused(text)}" if text else header)
            room, shown = room - nbytes(text) - 2, shown + nbytes(text)
            stop = base + last + (last == length)
            if last < length:
                break
        base += length + 1
    return "\n\n".join(parts), stop, shown, len(parts)
