"""What a page says about itself: title, author, date and description."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import msgspec
from turbohtml import Element, unescape

from pith.document import Document
from pith.text import one_line, shorten

# Each field's sources, best first. `ld:` marks JSON-LD; the rest name `meta` elements, or others by their tag.
_TITLE = ("og:title", "ld:headline", "twitter:title", "citation_title", "dc.title", "<title>")
_AUTHOR = ("ld:author", "author", "article:author", "citation_author", "dc.creator", "parsely-author", "byl")
_DESCRIPTION = ("description", "og:description", "twitter:description", "ld:description")
_PUBLISHED = (
    *("article:published_time", "ld:datePublished", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "date", "pubdate", "publishdate", "publish-date"),
    *("parsely-pub-date", "sailthru.date", "ld:dateCreated", "ld:uploadDate", "<time>"),
)
_MAIN_TYPES = re.compile("Article|Posting|Report|Recipe|Question|HowTo|Review|Video")
_ISO_DATE = re.compile(r"(\d{4})[-/.年]?(\d\d?)[-/.月]?(\d\d?)")
_WRITTEN_DATE = re.compile(r"(?:(\d\d?) )?([A-Za-z]{3})[a-z]*\.? (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SITE_SEPARATOR = re.compile(r"\s*[|｜_»·•]|\s+[-–—:]")


def describe(root: Element, url: str) -> Document:
    """A document with the page's metadata and no blocks yet."""
    fields: dict[str, str] = {}
    for name, value in _fields(root):
        if value and name not in fields:
            fields[name] = value

    def values(names: tuple[str, ...]) -> Iterator[str]:
        return filter(None, (one_line(unescape(fields[name][:2000])) for name in names if name in fields))

    author = next((name for name in values(_AUTHOR) if not name.startswith(("http:", "https:"))), "")
    return Document(
        url=url,
        title=shorten(next(values(_TITLE), ""), 500),
        author=shorten(author.removeprefix("By "), 200),
        published=next(filter(None, map(_date, values(_PUBLISHED))), ""),
        description=shorten(next(values(_DESCRIPTION), ""), 1000),
        media_type="text/html",
    )


def headline(document: Document) -> str:
    """The title without the site's name, where a heading shows which part is which."""
    title = document.title
    for block in document.blocks:
        if block.kind == "heading" and block.level == 1 and block.text:
            if not title:
                return shorten(block.text, 500)
            is_start = title.startswith(block.text) and _SITE_SEPARATOR.match(title, len(block.text))
            if is_start and 2 * len(block.text) > len(title):
                return block.text
    return title


def _fields(root: Element) -> Iterator[tuple[str, str]]:
    things: list[dict[str, Any]] = []
    for element in root.iter_elements(("meta", "title", "time", "script")):
        tag, attr = element.tag, element.attr
        if tag == "meta":
            yield (attr("property") or attr("name") or attr("itemprop") or "").lower(), attr("content") or ""
        elif tag == "title" and element.namespace.value == "html":
            yield "<title>", element.text
        elif tag == "time" and "publish" in f"{attr('itemprop')} {attr('class')}".lower():
            yield "<time>", attr("datetime") or element.text
        elif attr("type") == "application/ld+json":
            things += _things(element.text)
    names = {thing["@id"]: thing.get("name") for thing in things if isinstance(thing.get("@id"), str)}
    kinds = [(thing, _names(thing.get("@type"), {})) for thing in things]
    ranked = [thing for thing, kind in kinds if _MAIN_TYPES.search(kind)] + [t for t, kind in kinds if "Page" in kind]
    for thing in ranked:
        for key in ("headline", "author", "description", "datePublished", "dateCreated", "uploadDate"):
            yield f"ld:{key}", _names(thing.get(key), names)


def _things(source: str) -> list[dict[str, Any]]:
    """The objects at the top of a JSON-LD script, in its graph, or that these are mainly about."""
    try:
        things = _objects(msgspec.json.decode(source))
    except (ValueError, RecursionError):
        return []
    for key in ("@graph", "mainEntity"):
        things += [inner for thing in things for inner in _objects(thing.get(key))]
    return things


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _names(value: object, by_id: dict[str, object]) -> str:
    """A JSON-LD value as text. It may be a string, an object with a name, a reference to one, or a list of these."""
    items = value[:10] if isinstance(value, list) else [value]
    names = [item.get("name") or by_id.get(str(item.get("@id"))) if isinstance(item, dict) else item for item in items]
    return ", ".join(dict.fromkeys(name[:2000] for name in names if isinstance(name, str)))


def _date(text: str) -> str:
    try:
        if numeric := _ISO_DATE.match(text):
            day = date(*map(int, numeric.groups()))
        elif written := _WRITTEN_DATE.search(text):
            day = date(int(written[4]), _MONTHS.index(written[2].lower()) + 1, int(written[1] or written[3] or 0))
        else:
            return ""
    except ValueError:
        return ""
    return day.isoformat() if 1600 < day.year < 2200 and day != date(1970, 1, 1) else ""
