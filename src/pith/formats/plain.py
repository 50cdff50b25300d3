"""Plain text and source code pass through unchanged, divided at blank lines."""

import re

from pith.document import Block, Document
from pith.text import clean

_BLANK_LINES = re.compile(r"(?<=[^\n])(\n{2,})(?=[^\n])")


def parse(source: str, url: str = "") -> Document:
    parts = ["\n\n", *_BLANK_LINES.split(clean(source))]
    blocks = [Block("lines", text, text, gap=gap) for gap, text in zip(parts[::2], parts[1::2], strict=True) if text]
    return Document(url=url, blocks=blocks, media_type="text/plain")
