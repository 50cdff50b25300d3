"""HTML to blocks: drop what is invisible, write the rest as Markdown, then mark the main content."""

import turbohtml

from pith.document import Block, Document
from pith.errors import TooLarge
from pith.formats.html import menus, metadata, visible
from pith.formats.html.links import Links
from pith.formats.html.page import Page
from pith.formats.html.reader import Reader
from pith.formats.html.rules import RULES

MAX_TAGS = 4_000_000


def parse(body: bytes | str, url: str = "", charset: str | None = None) -> Document:
    """Every visible block of a page, with `main` set on those that are its content."""
    from pith.formats.html import content, model

    document, page = read(body, url, charset)
    content.mark(page, document, model.load())
    return document


def fragment(html: str, url: str = "") -> list[Block]:
    """The blocks of a piece of HTML that is all content, such as an answer or a feed entry."""
    root = turbohtml.parse_fragment(html, positions=False)
    visible.tidy(root)
    return Reader(RULES, Links(url, url)).read(root).blocks


def read(body: bytes | str, url: str = "", charset: str | None = None) -> tuple[Document, Page]:
    """A document in which all but the long menus still counts as content, and the layout of that content."""
    if len(body) > MAX_TAGS and (body.count("<") if isinstance(body, str) else body.count(b"<")) > MAX_TAGS:
        raise TooLarge(f"The page has more than {MAX_TAGS:,} tags. Read it in raw mode instead.")
    root = _tree(body, charset).root
    assert root is not None  # The HTML parser supplies one for any input.
    document = metadata.describe(root, url)
    base = root.find("base", href=True)
    links = Links(url, base.attr("href") or "" if base else "")
    visible.tidy(root)
    page = Reader(RULES, links).read(root)
    document.blocks, document.anchors = page.blocks, page.anchors
    document.title = metadata.headline(document)
    return document, menus.set_aside(page)


def _tree(body: bytes | str, charset: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(
            body, encoding=charset, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False
        )
    except LookupError:  # Browsers ignore a charset that they do not know.
        return _tree(body, None)
