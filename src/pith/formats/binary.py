"""A file with no text in it is described, never shown."""

from pith.document import Block, Document
from pith.text import size_label


def parse(body: bytes, url: str, media_type: str) -> Document:
    document = describe(body, url, media_type)
    document.notes.append("This is a binary file, so only its type and size are shown.")
    return document


def describe(body: bytes, url: str, media_type: str, *details: str) -> Document:
    line = ", ".join((media_type, *details, size_label(len(body))))
    return Document(url, blocks=[Block("paragraph", line, line)], media_type=media_type)
