"""A file from a code host, which shows documents rendered and everything else line for line."""

import re
from urllib.parse import unquote

from ada_url import URL

from pith.document import Document
from pith.sites.api import Api
from pith.text import one_line

_RENDERED = re.compile(
    r"\.(?:md|markdown|mdx|ipynb|pdf|docx?|pptx?|xlsx?|od[tsp]|epub|png|jpe?g|gif|webp)$", re.IGNORECASE
)


async def read(body: bytes, url: URL, api: Api) -> Document:
    """Links to the lines of a document ask for its source, with `?plain=1`."""
    is_plain = "plain=1" in url.search
    address = url.origin + url.pathname + ("?plain=1" if is_plain else "")
    document = await api.parse(body, address, "text/plain", raw=is_plain or not _RENDERED.search(url.pathname))
    document.title = document.title or one_line(unquote(url.pathname.rpartition("/")[2]))
    return document
