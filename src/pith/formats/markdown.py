"""Markdown passes through unchanged; it is only divided into blocks."""

import re
from collections import Counter
from collections.abc import Iterator

from pith.document import Block, Document, Kind
from pith.errors import TooLarge
from pith.text import clean, one_line

MAX_LINES = 1_000_000

# Front matter with any other key, such as a skill's or a template's, is part of what the file says.
_ONLY_METADATA = frozenset(
    "title description author date published source url site domain language word_count image".split()
)
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n)(?>(?:[\w-]+:.*|[ \t#-].*|)\n){0,200}?)---(?:\n+|\Z)")
_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})[ \t]*$")
_ITEM = re.compile(r"([ \t]*)(?:[-*+]|\d{1,9}[.)])[ \t]+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+$")
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_IMAGE = re.compile(rf"!\[([^\[\]\n]{{0,500}}+)\]{_TARGET}")
# Every branch starts with a plain character, which lets the search skip quickly over prose.
_INLINE = re.compile(
    rf"`(?<!``)(`{{0,2}})(?!`)(?P<code>.{{1,500}}?)`\1|\[(?P<link>[^\[\]]{{0,500}}+)\]{_TARGET}"
    r"|\*(?<![\w*]\*)(\*{0,2})(?=[^\s*])(?P<starred>[^*\n]{1,500}?)\*\4(?!\w)"
    r"|__(?<![\w*]__)(?=[^\s*])(?P<underlined>[^*\n]{1,500}?)__(?!\w)|\\(?P<escaped>[!-/:-@\[-`{-~])"
)
_MARKS = frozenset("`~>#-*+=0123456789")
"""Only a line that starts with one of these can be a fence, heading, item or underline."""
_DATA_URI = re.compile(r"(data:[\w.+-]+/[\w.+-]+(?:;[\w=-]+){0,3};base64,)[A-Za-z0-9+/=]{64,}")
_EXPLICIT_ANCHOR = re.compile(r"\{ ?#([\w.:-]+) ?\}$|<a (?:name|id)=\"([^\"]+)\"></a>")


def parse(source: str, url: str = "") -> Document:
    source = clean(source)
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(source):
        pairs = (line.partition(":") for line in front[1].splitlines())
        fields = {key: one_line(value).strip("\"'") for key, _, value in pairs}
        source = source[front.end() :]
    blocks = to_blocks(source)
    if front:
        written = front[0].rstrip()
        blocks.insert(0, Block("lines", written, written, main=not fields.keys() <= _ONLY_METADATA))
    first_heading = next((block.text for block in blocks[:5] if block.kind == "heading" and block.level == 1), "")
    date = re.match(r"\d{4}-\d\d-\d\d", fields.get("published") or fields.get("date", ""))
    return Document(
        url=url,
        title=fields.get("title") or first_heading,
        blocks=blocks,
        author=fields.get("author", ""),
        published=date[0] if date else "",
        description=fields.get("description", ""),
        media_type="text/markdown",
    )


def to_blocks(source: str) -> list[Block]:
    """Blocks whose gaps and Markdown add up to `source`, less blank lines at its ends and `data:` payloads."""
    if source.count("\n") > MAX_LINES:
        raise TooLarge(f"The Markdown is over the limit of {MAX_LINES:,} lines. Read it with mode raw.")
    lines = clean(source).split("\n")
    blocks: list[Block] = []
    slugs: Counter[str] = Counter()
    previous_end = 0
    for kind, start, end in _spans(lines):
        block = _block(kind, lines[start:end], slugs)
        block.gap = "\n".join(["", *lines[previous_end:start], ""]) if blocks else "\n\n"
        blocks.append(block)
        previous_end = end
    return blocks


def plain(markdown: str) -> str:
    """Inline Markdown without its markup or link targets."""
    if "![" in markdown:
        markdown = _IMAGE.sub(r"\1", markdown)
    return _INLINE.sub(_inner_text, markdown)


def _inner_text(match: re.Match[str]) -> str:
    return match["code"] or match["escaped"] or plain(match["link"] or match["starred"] or match["underlined"] or "")


def _spans(lines: list[str]) -> Iterator[tuple[Kind, int, int]]:
    start = 0
    while start < len(lines):
        if lines[start].strip():
            kind, end = _span_at(lines, start)
            yield kind, start, end
            start = end
        else:
            start += 1


def _span_at(lines: list[str], start: int) -> tuple[Kind, int]:
    line, following = lines[start], range(start + 1, len(lines))
    if line.lstrip()[0] not in _MARKS and (not following or not lines[start + 1]) and line[0] not in " \t":
        return "paragraph", start + 1
    if fence := _FENCE.match(line):
        closing = (at + 1 for at in following if _closes(lines[at], fence[1]))
        return "code", next(closing, len(lines))
    if _HEADING.match(line):
        return "heading", start + 1
    is_item = _ITEM.match(line)
    if following and not is_item and _UNDERLINE.match(lines[start + 1]):
        return "heading", start + 2
    end = next((at for at in following if _interrupts(lines, at)), len(lines))
    if _starts_table(lines, start):
        return "table", max(end, start + 2)
    if is_item:
        return "item", end
    return "lines" if line.startswith(("    ", "\t")) else "paragraph", end


def _closes(line: str, fence: str) -> bool:
    bare = line.strip(" \t>")
    return bare.startswith(fence) and not bare.strip(fence[0])


def _starts_table(lines: list[str], at: int) -> bool:
    return "|" in lines[at] and at + 1 < len(lines) and bool(_TABLE_RULE.match(lines[at + 1]))


def _interrupts(lines: list[str], at: int) -> bool:
    line = lines[at]
    if (first := line.lstrip()[:1]) and first not in _MARKS and "|" not in line:
        return False
    if not first or _FENCE.match(line) or _HEADING.match(line):
        return True
    return not _TABLE_RULE.match(line) and bool(_ITEM.match(line) or _starts_table(lines, at))


def _block(kind: Kind, lines: list[str], slugs: Counter[str]) -> Block:
    markdown = "\n".join(lines)
    if kind == "code":
        closed = len(lines) > 1 and _FENCE.match(lines[-1])
        return Block(kind, markdown, "\n".join(lines[1 : -1 if closed else None]))
    if "data:" in markdown:
        markdown = _DATA_URI.sub(r"\1…", markdown)
    if kind == "heading":
        return _heading(markdown, slugs)
    if kind == "table":
        rows = (" ".join(plain(row).replace("|", " ").split()) for row in (lines[0], *lines[2:]))
        return Block(kind, markdown, "\n".join(rows))
    if kind == "item" and (item := _ITEM.match(markdown)):
        return Block(kind, markdown, plain(markdown[item.end() :]), level=len(item[1]) // 2)
    return Block(kind, markdown, markdown if kind == "lines" else plain(markdown))


def _heading(markdown: str, slugs: Counter[str]) -> Block:
    """A heading with the anchor that it declares, or else the one that GitHub would give it."""
    first, _, underline = markdown.partition("\n")
    if marked := _HEADING.match(first):
        level, title = len(marked[1]), marked[2].rstrip()
        title = bare.rstrip() if (bare := title.rstrip("#")).endswith(" ") else title
    else:
        level, title = 1 if "=" in underline else 2, first
    explicit = _EXPLICIT_ANCHOR.search(title)
    text = plain(_EXPLICIT_ANCHOR.sub("", title)).strip()
    slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
    anchor = f"{slug}-{slugs[slug]}" if slugs[slug] else slug
    slugs[slug] += 1
    return Block("heading", markdown, text, level=level, anchor=explicit[1] or explicit[2] if explicit else anchor)
