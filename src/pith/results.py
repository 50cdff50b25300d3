"""A search, and what it found."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any, Literal

import msgspec
from ada_url import URL

from pith.document import Document
from pith.errors import InvalidArgument
from pith.text import clean, one_line, shorten, unquoted

Recency = Literal["day", "week", "month", "year"]

MAX_DOMAINS = 100

_SNIPPET_BREAK = re.compile(r"\[\.\.\.\]|\n\n")
_WORD = re.compile(r"[^\W_]+")


class Query(msgspec.Struct, frozen=True):
    text: str
    count: int = 5
    recency: Recency | None = None
    include: tuple[str, ...] = ()
    """Domains that results must come from, subdomains included."""
    exclude: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    """Arguments that only one provider understands."""
    today: date = msgspec.field(default_factory=date.today)

    @classmethod
    def of(cls, text: str, count: int, recency: Recency | None, domains: Iterable[str]) -> "Query":
        """`domains` are as people write them: `python.org`, `-x.com`, `https://github.com/psf`."""
        written = [unquoted(word) for entry in domains for word in entry.replace(",", " ").split()]
        if len(written) > MAX_DOMAINS:
            raise InvalidArgument(f"A search takes at most {MAX_DOMAINS} domains.")
        include = dict.fromkeys(_domain(entry) for entry in written if entry and not entry.startswith("-"))
        exclude = dict.fromkeys(_domain(entry[1:]) for entry in written if entry.startswith("-"))
        return cls(clean(text).strip(), count, recency, tuple(include), tuple(exclude))

    @property
    def since(self) -> str:
        """The first day that `recency` admits, as `YYYY-MM-DD`, or ""."""
        days = {"day": 1, "week": 7, "month": 31, "year": 365}
        return (self.today - timedelta(days[self.recency])).isoformat() if self.recency else ""


class Result(msgspec.Struct):
    url: str
    title: str = ""
    snippet: str = ""
    """The provider's short description or extract."""
    text: str = ""
    """As much of the page as the provider sent, in Markdown."""
    published: str = ""
    """`YYYY-MM-DD`, or "". So is `indexed`."""
    indexed: str = ""
    score: float | None = None
    author: str = ""
    page: Document | None = None
    """The page itself, if the search was asked to read its results and could."""

    def document(self) -> Document:
        """The fullest text there is for this result, after whatever only its shorter texts say."""
        from pith.formats.markdown import to_blocks

        pieces = [piece.strip() for piece in _SNIPPET_BREAK.split(self.snippet) if piece.strip() not in self.text]
        blocks = to_blocks("\n\n".join([*_unsaid(pieces, self.text), self.text]) if self.text else self.snippet)
        for block in blocks:
            block.anchor = ""  # It would be only a guess at the page's own.
        if not self.page:
            return Document(self.url, self.title, blocks, published=self.published)
        unsaid = set(_unsaid([block.text for block in blocks], "\n".join(block.text for block in self.page.blocks)))
        extra = [block for block in blocks if block.text in unsaid and block.kind != "heading"]
        return msgspec.structs.replace(self.page, blocks=extra + self.page.blocks, anchors={}) if extra else self.page


class Results(msgspec.Struct):
    results: list[Result] = []
    answer: str = ""
    """An answer that the provider generated. It is not any page's own words."""
    images: list[str] = []
    notes: list[str] = []
    """What pith has to say, such as a filter that was not applied or a key that was rejected."""
    raw: dict[str, Any] = {}
    """The provider's whole response, kept for `tavily_search` alone."""
    query: str = ""
    provider: str = ""
    id: str = ""
    """Names the stored copy, and starts with `sr_`."""

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)


def _unsaid(pieces: list[str], text: str) -> list[str]:
    """The pieces that have a word which `text` lacks."""
    known = set(_WORD.findall(text)) if pieces else set()
    return [piece for piece in pieces if not known.issuperset(_WORD.findall(piece))]


def _domain(entry: str) -> str:
    try:
        url = URL("https://" + entry.lower().removeprefix("site:").rpartition("://")[2].lstrip("*."))
    except ValueError:
        raise InvalidArgument(f'"{shorten(one_line(entry), 60)}" is not a domain such as python.org.') from None
    return url.hostname.rstrip(".").removeprefix("www.") + url.pathname.rstrip("/*")
