"""`tavily_search`, as the two pi-tavily-search packages define it."""

from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta

from pith.results import Query
from pith.settings.packages import Depth
from pith.text import shorten
from pith.tools.base import Context, Reply, Tool
from pith.tools.results import Listing


class TavilySearch(Tool):
    """Search the web with Tavily. Returns titles, URLs, scores and the passages that answer the query."""

    name = "tavily_search"
    label = "Tavily"
    provider = "tavily"
    snippet = "Search the web with Tavily"
    example = {"query": "asyncio timeout", "max_results": 5}

    query: Annotated[str, Meta(max_length=400, description="At most 400 characters")]
    search_depth: Annotated[Depth, Meta(description="Leave out for the user's default")] | None = None
    max_results: Annotated[int, Meta(ge=1, le=10, description="Default 5")] = 5
    include_answer: Annotated[bool, Meta(description="A generated answer; default true")] = True
    include_raw_content: Annotated[bool, Meta(description="Also get the whole pages, saved to a file")] = False
    include_images: bool = False

    async def run(self, context: Context) -> Reply:
        options = {
            "include_answer": self.include_answer,
            "include_raw_content": self.include_raw_content and "markdown",
            "include_images": self.include_images,
            **({"search_depth": self.search_depth} if self.search_depth else {}),
        }
        found = await context.call.search(Query(self.query, self.max_results, options=options), self.provider)
        reply = await Listing(context, found).first(always_save=self.include_raw_content)
        return replace(reply, details=reply.details | {"raw": _without_pages(found.raw)})


def _without_pages(value: Any) -> Any:
    """Details go into the host's session file, where whole pages do not belong under any name."""
    match value:
        case dict():
            return {name: _without_pages(item) for name, item in value.items() if name != "raw_content"}
        case list():
            return [_without_pages(item) for item in value[:20]]
        case str():
            return shorten(value, 2400)
    return value
