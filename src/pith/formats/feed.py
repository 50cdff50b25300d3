"""An RSS or Atom feed: each entry under its title, with its date and link."""

import html
import re
from contextlib import suppress
from email.utils import parsedate_to_datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from turbohtml import parse_fragment

from pith.document import Document
from pith.formats import xml
from pith.formats.draft import Draft, day
from pith.text import clean

_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF)\W")
_AMPERSAND = re.compile(r"(?P<verbatim><!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:#?\w{1,32};)?", re.DOTALL)


def parse(source: str, url: str = "") -> Document:
    """A feed that is broken or has no entries is shown as the XML that it is."""
    with suppress(ElementTree.ParseError, RecursionError):
        root = tree(source)
        if entries := root.findall(".//item") or root.findall("entry"):
            return _document(next(root.iterfind("channel"), root), entries, url)
    return xml.parse(source, url)


def tree(source: str) -> Element:
    """The prolog goes, since its entities can be a bomb. The bare `&` and HTML entities of real feeds are mended."""
    source = source[found.start() :] if (found := _ROOT.search(source)) else ""
    source = _AMPERSAND.sub(lambda found: found["verbatim"] or html.escape(html.unescape(found[0])), source)
    root = ElementTree.fromstring(clean(source))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _document(channel: Element, entries: list[Element], url: str) -> Document:
    draft = Draft(Document(url, description=_text(channel, "description", "subtitle"), media_type="application/xml"))
    draft.title(_text(channel, "title") or "Feed")
    draft.line(draft.document.description)
    for entry in entries:
        draft.heading(_text(entry, "title") or "Untitled", 2)
        draft.line(_link(entry), *_enclosures(entry), _day(entry), _text(entry, "author/name", "creator", "author"))
        body = _first(entry, "encoded", "content", "description", "summary", "group/description")
        if len(body):
            draft.html(
                "".join([body.text or "", *(ElementTree.tostring(part, "unicode", method="html") for part in body)])
            )
        elif "html" in body.get("type", "html" if entry.tag == "item" else "text"):
            draft.html(body.text)
        else:
            draft.markdown(body.text)
    return draft.finish()


def _first(parent: Element, *paths: str) -> Element:
    """The first of these children that has any text."""
    children = (child for path in paths for child in parent.iterfind(path))
    return next((child for child in children if any(map(str.strip, child.itertext()))), Element(""))


def _text(parent: Element, *paths: str) -> str:
    child = _first(parent, *paths)
    text = "".join(child.itertext()).strip()
    return parse_fragment(text).text if child.get("type") == "html" else text


def _link(entry: Element) -> str:
    targets = (link.get("href") for link in entry.iterfind("link") if link.get("rel", "alternate") == "alternate")
    permalink = _text(entry, "guid") if _text(entry, "guid").startswith("http") else ""
    return _text(entry, "link") or next(filter(None, targets), permalink)


def _enclosures(entry: Element) -> list[str]:
    files = (*entry.iterfind("enclosure"), *entry.iterfind("link[@rel='enclosure']"))
    return [file.get("url") or file.get("href", "") for file in files]


def _day(entry: Element) -> str:
    written = _text(entry, "published", "pubDate", "updated", "date")[:100]
    with suppress(ValueError, OverflowError):
        return day(written) or parsedate_to_datetime(written).date().isoformat()
    return ""
