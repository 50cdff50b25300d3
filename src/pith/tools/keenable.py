"""`keenable_search` and `keenable_fetch`, as pi-keenable defines them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from pith.errors import Refused
from pith.net import urls
from pith.results import Query
from pith.settings import Settings
from pith.text import KB
from pith.tools.base import Context, Reply, Tool
from pith.tools.budget import Seat
from pith.tools.results import Listing

When = Annotated[str, Meta(max_length=40)]


class KeenableSearch(Tool):
    """Search the web with Keenable. Describe the page that you want. Each date argument is a date, an ISO timestamp
    or a span such as 7d, 6mo or 1y."""

    name = "keenable_search"
    label = "Keenable"
    provider = "keenable"
    snippet = "Search the web with Keenable"
    guidelines = ("keenable_search: describe the page you want, and restrict with `site`, not a site: operator.",)
    example = {"query": "guide to timeouts in asyncio", "published_after": "1y"}

    query: Annotated[str, Meta(max_length=2000)]
    mode: Literal["pro", "realtime"] = "pro"
    site: Annotated[str, Meta(description="One domain")] = ""
    max_results: Annotated[int, Meta(ge=1, le=50, description="Default 10")] = 10
    snippet_max_length: Annotated[int, Meta(ge=180, le=10_000)] = 10_000
    query_time: Annotated[When, Meta(description="Search the index as it stood then")] = ""
    published_after: When = ""
    published_before: When = ""
    acquired_after: When = ""
    acquired_before: When = ""

    async def run(self, context: Context) -> Reply:
        options = {name: value for name, value in msgspec.structs.asdict(self).items() if name not in ("query", "site")}
        query = msgspec.structs.replace(Query.of(self.query, self.max_results, None, [self.site]), options=options)
        return await Listing(context, await context.call.search(query, self.provider)).first()


class KeenableFetch(Tool):
    """Read a public page through Keenable, as Markdown."""

    name = "keenable_fetch"
    label = "Keenable fetch"
    provider = "keenable"
    snippet = "Read a public page through Keenable"
    guidelines = ("keenable_fetch: open a promising result before you cite it.",)
    example = {"url": "https://example.com/docs"}
    is_search = False

    url: str
    max_chars: Annotated[int, Meta(ge=1, description="Default 50000")] = 50_000
    live: Annotated[bool, Meta(description="Read the site, not the indexed copy")] = False
    prompt: Annotated[str, Meta(max_length=2000, description="Get a generated answer instead of the page")] = ""

    def claim(self, seat: Seat, settings: Settings) -> None:
        seat.wish = min(self.max_chars * 4 + 2 * KB, settings.turn_budget)

    async def run(self, context: Context) -> Reply:
        from pith import searching
        from pith.reading.privacy import are_public

        call, url = context.call, urls.parse(urls.complete(self.url))
        if not await are_public([url.href], call.settings):
            other = context.voice.call("fetch_content", url="...")
            raise Refused(f"Refused address: Keenable sees only public URLs with no credentials. Try {other}.")
        parameters = {"url": url.href, "max_chars": self.max_chars, "live": self.live or None, "prompt": self.prompt}
        found = await searching.keenable_page(parameters, searching.Exchange(call.web, call.shelf.store))
        return Listing(context, call.shelf.keep_search(found)).page()
