"""Tavily, with a key or without."""

from pith.errors import QuotaSpent, RateLimited
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, failure, field_of
from pith.results import Query, Result, Results


class Tavily(Provider):
    name = "tavily"
    title = "Tavily"
    url = "https://api.tavily.com"
    needs_key = False
    filters_by_date = True

    def request(self, query: Query, access: Access) -> Request:
        fields = {
            "query": query.text[:1500],
            "max_results": query.count,
            "time_range": query.recency,
            "include_domains": query.include,
            "exclude_domains": query.exclude,
            "include_raw_content": "markdown",  # Whole pages cost no extra credit.
            **query.options,
        }
        request = Request.post(f"{access.url}/search", fields, {"X-Client-Source": "pith"})
        if access.key:
            request.credentials["Authorization"] = f"Bearer {access.key}"
        else:
            request.headers["X-Tavily-Access-Mode"] = "keyless"
        return request

    def check(self, response: Response, access: Access) -> None:
        # A keyless refusal is known by its shape, whatever its status.
        if not access.key and isinstance(field_of(response, "error", "code"), str):
            wait = field_of(response, "error", "retry_after_seconds")
            kind = RateLimited if wait is not None and wait < 60 else QuotaSpent
            raise kind(f"keyless {'rate limit' if kind is RateLimited else 'quota spent'}", wait)
        if not response.ok:
            raise failure(response, access, {432: 402, 433: 402})

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        reply = response.json()
        results = [
            Result(
                url=item.get("url"),
                title=item.get("title"),
                snippet=item.get("content"),
                text=item.get("raw_content"),
                published=item.get("published_date"),
                score=item.get("score"),
            )
            for item in (reply.get("results") or [] if "query" in reply else reply["results"])
        ]
        images = [image["url"] if isinstance(image, dict) else image for image in reply.get("images") or []]
        return Results(results, reply.get("answer"), images, raw=reply if "include_answer" in query.options else {})

    def patience(self, query: Query) -> float:
        return 6 if query.options.get("search_depth") == "advanced" else super().patience(query)
