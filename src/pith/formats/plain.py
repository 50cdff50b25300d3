"""Plain text and source code pass through line for line, divided at blank lines."""

import re

from pith.document import Block, Document
from pith.errors import TooLarge
from pith.text import clean

MAX_PARAGRAPHS = 1_000_000

_BLANK_LINES = re.compile(r"(?<=[^\n])(\n{2,}+)(?=[^\n])")
# Editors end no line at these, so neither may pith: `#L10` has to be their line 10.
_NOT_LINE_ENDS = re.compile("[\x0b\x0c\x85\u2028\u2029]")


def parse(source: str, url: str = "") -> Document:
    source = clean(_NOT_LINE_ENDS.sub(" ", source))
    if source.count("\n\n") > MAX_PARAGRAPHS:
        raise TooLarge(f"The text is over the limit of {MAX_PARAGRAPHS:,} paragraphs.")
    parts = ["\n\n", *_BLANK_LINES.split(source)]
    blocks = [Block("lines", text, text, gap=gap) for gap, text in zip(parts[::2], parts[1::2], strict=True) if text]
    return Document(url=url, blocks=blocks, media_type="text/plain")


def is_minified(source: str) -> bool:
    """Whether a program wrote this for another program, in a few long lines."""
    return len(source) > 1000 * (source.count("\n") + 1)
