"""Services that fetch a page and answer with its Markdown. Each only builds a request and reads a reply."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from pith.document import Document
from pith.errors import Unreadable
from pith.formats import markdown
from pith.formats.draft import day
from pith.net.messages import Request, Response
from pith.settings.places import variable
from pith.sites.api import redacted
from pith.text import one_line, shorten


class HostedReader(NamedTuple):
    name: str
    request: Callable[[str], Request]
    parse: Callable[[Response, str], Document]


class _JinaPage(msgspec.Struct, rename="camel"):
    title: str | None = None
    content: str | None = None
    published_time: str | None = None
    warning: str | None = None


def _jina_request(url: str) -> Request:
    key = variable("JINA_API_KEY")
    request = Request.post("https://r.jina.ai/", {"url": url}) if "#" in url else _get("https://r.jina.ai", url)
    request.headers["Accept"] = "application/json"
    request.credentials = {"Authorization": f"Bearer {key}"} if key else {}
    return request


def _jina_page(response: Response, url: str) -> Document:
    """A page that failed still comes as a success, with a warning."""
    try:
        page = msgspec.convert(redacted(response, variable("JINA_API_KEY")).json()["data"], _JinaPage)
    except (LookupError, TypeError, ValueError):
        raise Unreadable("malformed reply") from None
    warning = page.warning or ""
    if "returned error" in warning or "CAPTCHA" in warning:
        raise Unreadable("the site refused it too")
    title = shorten(one_line(page.title or ""), 500)
    document = Document(url, title, markdown.to_blocks(page.content or ""), published=day(page.published_time))
    if "not yet fully loaded" in warning:
        document.notes.append("The reader says that the page had not finished loading.")
    if "cached snapshot" in warning:
        document.notes.append("The reader says that this is a copy from its cache.")
    return document


def _defuddle_page(response: Response, url: str) -> Document:
    if "html" in response.headers.get("content-type", "") or response.body.startswith(b'{"error"'):
        raise Unreadable("malformed reply")
    document = markdown.parse(response.body.decode(errors="replace"), url)
    if response.body.startswith(b"---\n") and document.blocks[0].kind == "lines":
        del document.blocks[0]  # The front matter is the reader's, not the page's.
    return document


def _get(service: str, url: str) -> Request:
    """Both services decode the target once."""
    return Request(f"{service}/{quote(url, safe=':/')}")


READERS = (
    HostedReader("Jina Reader", _jina_request, _jina_page),
    HostedReader("defuddle", lambda url: _get("https://defuddle.md", url), _defuddle_page),
)
