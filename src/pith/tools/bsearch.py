"""`bsearch`, as pi-bsearch defines it."""

from typing import Annotated, Literal

from msgspec import Meta

from pith.results import Query, Recency
from pith.settings import Settings, keys, packages
from pith.text import KB
from pith.tools.base import Context, Prompt, Reply, Tool
from pith.tools.budget import Seat
from pith.tools.results import Listing

_RECENCY: dict[str, Recency] = {"pd": "day", "pw": "week", "pm": "month", "py": "year"}
_BYTES_PER_TOKEN = 4


class BSearch(Tool):
    """Search the web with Brave. Returns titles, URLs and the passages that answer the query."""

    name = "bsearch"
    label = "Brave"
    provider = "brave"
    snippet = "Search the web with Brave"
    example = {"query": "asyncio timeout", "freshness": "pm"}

    query: Annotated[str, Meta(max_length=2000)]
    mode: Annotated[Literal["llm", "web"], Meta(description="llm: page text; web: links and snippets")] | None = None
    count: Annotated[int, Meta(ge=1, le=50, description="Results to consider")] | None = None
    freshness: Annotated[Literal["pd", "pw", "pm", "py"], Meta(description="Past day, week, month, year")] | None = None
    max_tokens: Annotated[int, Meta(ge=1024, le=32768, description="Raises the size of the reply")] | None = None
    max_urls: Annotated[int, Meta(ge=1, le=50)] | None = None
    threshold: Literal["strict", "balanced", "lenient", "disabled"] | None = None
    safesearch: Literal["off", "moderate", "strict"] | None = None
    country: Annotated[str, Meta(pattern="^[A-Za-z]{2}$", description="Two letters")] = ""
    city: Annotated[str, Meta(max_length=200)] = ""
    local: Annotated[bool, Meta(description="Look for places")] | None = None
    compact: Annotated[bool, Meta(description="One snippet a source")] = False
    timeout: Annotated[int, Meta(ge=1000, le=120_000, description="Milliseconds")] | None = None

    def claim(self, seat: Seat, settings: Settings) -> None:
        seat.is_search = not self.max_tokens
        seat.wish = max(settings.search_budget, min((self.max_tokens or 0) * _BYTES_PER_TOKEN, 50 * KB))

    async def run(self, context: Context) -> Reply:
        if context.prompt:
            await _ask_for_missing_key(context.prompt)
        default_mode, default_urls = packages.bsearch_defaults(lambda _: None)
        mode = self.mode or default_mode
        passed_on = ("count", "max_tokens", "threshold", "safesearch", "city", "local", "compact")
        options = {name: getattr(self, name) for name in passed_on} | {"mode": mode, "country": self.country.upper()}
        count = self.max_urls or (self.count or 20 if mode == "web" else default_urls)
        query = Query(self.query, count, _RECENCY.get(self.freshness or ""), options=options)
        found = await context.call.search(query, self.provider, timeout=self.timeout and self.timeout / 1000)
        return await Listing(context, found).first()


async def _ask_for_missing_key(prompt: Prompt) -> None:
    async with prompt.turn:
        if not keys.find("brave") and (typed := await prompt.ask("Brave Search API key (saved to settings.json)")):
            packages.BSEARCH_KEY.save(keys.checked(typed))
