"""Mock Chinese. The labelled pages are English, and the model must not depend on spaces, capitals or known words."""

import re
from zlib import crc32

from pith.document import Document
from pith.formats.html.page import Page

_WORD = re.compile(r" ?([A-Za-z][A-Za-z'’]*) ?")
_PUNCTUATION = str.maketrans(",.:;?!", "，。：；？！")


def translate(page: Page, document: Document) -> None:
    """Replace each word outside code by the same one to three Han characters wherever it stands."""
    document.title, document.description = _mock(document.title), _mock(document.description)
    for block, place in zip(page.blocks, page.places, strict=True):
        if block.text and block.kind != "code":
            text = _mock(block.text)
            place.linked = round(place.linked * len(text) / len(block.text))
            block.text = text


def _mock(text: str) -> str:
    return _WORD.sub(lambda word: _signs(word[1].lower()), text).translate(_PUNCTUATION)


def _signs(word: str) -> str:
    count = 1 if len(word) < 4 else 2 if len(word) < 10 else 3
    return "".join(chr(0x4E00 + crc32(word.encode(), at) % 20_000) for at in range(count))
