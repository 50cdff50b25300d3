"""A search, and what it found."""

from datetime import date, timedelta
from typing import Any, Literal

import msgspec

from pith.document import Document

Recency = Literal["day", "week", "month", "year"]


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
    page: Document | None = None
    """The page itself, if the search was asked to read its results and could."""

    def document(self) -> Document:
        """The fullest text there is for this result."""
        from pith.formats.markdown import to_blocks

        if self.page:
            return self.page
        words = self.snippet.split()[:40]
        is_covered = sum(word in self.text for word in words) >= 0.8 * len(words)
        source = self.text if is_covered else f"{self.snippet}\n\n{self.text}"
        return Document(self.url, self.title, to_blocks(source), published=self.published)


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
