"""AnySearch, with a key or anonymously. Its error text can hold the password of an account that it made unasked."""

from pith.errors import BadKey, QuotaSpent, RateLimited, Unreadable
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider
from pith.results import Query, Result, Results

MAX_RESULTS = 10


class AnySearch(Provider):
    name = "anysearch"
    title = "AnySearch"
    url = "https://api.anysearch.com"
    needs_key = False

    def request(self, query: Query, access: Access) -> Request:
        is_filtered = query.include or query.exclude or query.recency  # It has no filters: leave pith some to drop.
        fields = {"query": query.text, "max_results": MAX_RESULTS if is_filtered else min(query.count, MAX_RESULTS)}
        request = Request.post(f"{access.url}/v1/search", fields, {"X-Anysearch-Client": "pith"})
        if access.key:
            request.credentials["Authorization"] = f"Bearer {access.key}"
        return request

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        reply = response.json()
        if reply["code"] != 0:
            cause = str(reply.get("error_code") or reply.get("symbol")).lower()
            if "quota" in cause:
                raise QuotaSpent("quota spent")
            if "rate_limit" in cause:
                raise RateLimited("rate limit")
            raise BadKey("bad key") if "key" in cause else Unreadable("it reported a failure")
        items = reply["data"].get("results") or []
        return Results([Result(*map(item.get, ("url", "title", "snippet", "content"))) for item in items])
