"""XML passes through unchanged, unless it is minified: then a line ends wherever one element follows another."""

import re

from pith.document import Document
from pith.formats import plain

_BETWEEN_ELEMENTS = re.compile(r"(</[\w:.-]{1,100}>|[/?]>)(?=<[^/])")


def parse(source: str, url: str = "") -> Document:
    document = plain.parse(_BETWEEN_ELEMENTS.sub("\\1\n", source) if plain.is_minified(source) else source, url)
    document.media_type = "application/xml"
    return document
