"""An RSS or Atom feed: each entry under its title, with its date and link."""

import io
import re
from typing import Any

import feedparser
from turbohtml import parse_fragment

from pith.document import Document
from pith.formats import xml
from pith.formats.draft import Draft

_FIRST_ELEMENT = re.compile(r"<(?:rss|feed|rdf:RDF)\W")
_BARE_AMPERSAND = re.compile(r"(?P<verbatim><!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)


def read(source: str) -> Any:
    """What precedes the root is dropped: the text is decoded already, and declared entities can be a bomb."""
    start = found.start() if (found := _FIRST_ELEMENT.search(source)) else 0
    source = _BARE_AMPERSAND.sub(lambda found: found["verbatim"] or "&amp;", source[start:])
    stream = io.BytesIO(source.encode(errors="replace"))  # Given bytes, feedparser would open them as a path.
    return feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)


def parse(source: str, url: str = "") -> Document:
    try:
        parsed = read(source)
    except Exception:  # feedparser lets many kinds of error out of a malformed feed.
        return xml.parse(source, url)
    if not parsed.entries:
        return xml.parse(source, url)
    draft = Draft(Document(url, description=_text(parsed.feed, "subtitle"), media_type="application/xml"))
    draft.title(_text(parsed.feed, "title") or "Feed")
    draft.line(draft.document.description)
    for entry in parsed.entries:
        draft.heading(_text(entry, "title") or "Untitled", 2)
        draft.line(entry.get("link"), _day(entry), entry.get("author"))
        body = next(iter(entry.get("content", [])), None) or entry.get("summary_detail", {})
        if "html" in body.get("type", ""):
            draft.html(body.get("value"))
        else:
            draft.markdown(body.get("value"))
    return draft.finish()


def _text(element: Any, name: str) -> str:
    detail = element.get(f"{name}_detail", {})
    text: str = detail.get("value", "")
    return parse_fragment(text).text if "html" in detail.get("type", "") else text


def _day(entry: Any) -> str:
    time = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    return "{:04}-{:02}-{:02}".format(*time) if time else ""
