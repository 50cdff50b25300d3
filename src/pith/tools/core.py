"""The three tools that are always there."""

from typing import Annotated

from msgspec import Meta

from pith.document import Mode
from pith.results import Query, Recency
from pith.settings import Settings
from pith.text import KB
from pith.tools import pages
from pith.tools.base import Context, Reply, Tool
from pith.tools.budget import Seat
from pith.tools.results import Listing

Question = Annotated[str, Meta(max_length=2000)]


class WebSearch(Tool, rename="camel"):
    """Search the web. Returns each result's title, URL and date, with the passages that answer the query."""

    name = "web_search"
    label = "Search"
    snippet = "Search the web"
    example = {"query": "asyncio timeout", "numResults": 5}

    query: Question
    num_results: Annotated[int, Meta(ge=1, le=20, description="Default 5")] = 5
    recency_filter: Recency | None = None
    domain_filter: Annotated[list[str], Meta(description='Domains to keep; "-x.com" excludes')] = []
    include_content: Annotated[bool, Meta(description="Also read the result pages (slower)")] = False

    async def run(self, context: Context) -> Reply:
        query = Query.of(self.query, self.num_results, self.recency_filter, self.domain_filter)
        return await Listing(context, await context.call.search(query, read=self.include_content)).first()


class FetchContent(Tool, rename="camel"):
    """Read a URL (page, PDF, GitHub, image) as Markdown. Give a query to get only the passages that answer it;
    without one, a long page gives its beginning and an outline. A #fragment starts at that section."""

    name = "fetch_content"
    label = "Fetch"
    snippet = "Read a URL, or ask it a question"
    example = {"url": "https://example.com/docs", "query": "how do I set a timeout?"}
    is_search = False

    url: str
    query: Annotated[Question, Meta(description='A question, keywords or "exact phrase"')] = ""
    offset: Annotated[int, Meta(description="From an earlier reply")] = 0
    mode: Annotated[Mode, Meta(description="full: all visible text; raw: the body as sent")] = "readable"
    max_bytes: Annotated[int, Meta(ge=KB, le=50 * KB)] | None = None

    def claim(self, seat: Seat, settings: Settings) -> None:
        is_question = self.query and not self.offset
        seat.wish = self.max_bytes or (settings.search_budget if is_question else settings.page_budget)

    async def run(self, context: Context) -> Reply:
        wanted = pages.Wanted(self.url, self.query, self.offset, self.mode)
        return await pages.show(context, await pages.open_url(context.call, wanted))


class GetSearchContent(Tool, rename="camel"):
    """Get what a search reply left out, or ask its stored results another query. Makes no new search."""

    name = "get_search_content"
    label = "More results"
    example = {"searchId": "sr_8f2k1a", "query": "retry settings"}

    search_id: str
    query: Question = ""
    offset: int = 0

    async def run(self, context: Context) -> Reply:
        found = context.call.shelf.search(self.search_id)
        return await Listing(context, found).follow_up(self.query, self.offset)
