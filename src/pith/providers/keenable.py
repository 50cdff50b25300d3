"""Keenable's search, and its reader."""

from typing import Any

from pith.errors import Blocked, NotFound, QuotaSpent, RateLimited, Unreadable
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, Unsupported, failure, field_of
from pith.results import Query, Result, Results

# `site` is due to be replaced by `include_domains`, and a server refuses the one that it does not know.
SITE = "site"

# Codes that are about the page that was asked for, not about the key or the account.
_PAGE_FAILURES = {
    "page_not_found": (NotFound, "page not found; if it is not in the index, try live=true"),
    "private_url_not_allowed": (Blocked, "it does not read that address"),
    "target_blocked": (Blocked, "blocked by the site"),
    "target_paywalled": (Blocked, "blocked by the site's paywall"),
    "target_rate_limited": (Blocked, "blocked by the site's rate limit"),
    "content_not_extracted": (Unreadable, "the page has no readable text"),
}


class Keenable(Provider):
    name = "keenable"
    title = "Keenable"
    url = "https://api.keenable.ai"
    needs_key = False
    filters_by_date = True

    def request(self, query: Query, access: Access) -> Request:
        as_site = len(query.include) == 1 and SITE not in access.lacks
        fields = {
            "query": query.text,
            "mode": "pro",
            "max_results": query.count,
            "snippet_max_length": 10_000,
            "published_after": query.since,
            "site": query.include[0] if as_site else None,
            "include_domains": None if as_site else query.include,
            "exclude_domains": query.exclude,
            **query.options,
        }
        return _signed(Request.post(_endpoint("search", access), fields), access)

    def check(self, response: Response, access: Access) -> None:
        if response.ok or response.status == 400:  # What a 400 means depends on the request.
            return
        code = str(field_of(response, "code"))
        if code in _PAGE_FAILURES or code.startswith("target_"):
            kind, cause = _PAGE_FAILURES.get(code, (Unreadable, "the site gave it no page"))
            raise kind(f"{cause} (HTTP {response.status})")
        error = failure(response, access)
        if isinstance(error, RateLimited):
            error.retry_after = field_of(response, "retry_after_seconds") or error.retry_after
            if code == "public_rate_limit_hourly":
                error = QuotaSpent("hourly keyless rate limit (HTTP 429)", error.retry_after)
        raise error

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        if not response.ok:
            raise Unsupported(SITE) if len(query.include) == 1 and not access.lacks else failure(response, access)
        return Results(
            [
                Result(
                    url=item.get("url"),
                    title=item.get("title"),
                    snippet=item.get("description"),
                    text=item.get("snippet"),
                    published=item.get("published_at"),
                    indexed=item.get("acquired_at"),
                )
                for item in response.json()["results"]
            ]
        )

    def fetch_request(self, parameters: dict[str, Any], access: Access) -> Request:
        return _signed(Request.get(_endpoint("fetch", access), parameters), access)

    def parse_fetched(self, response: Response, parameters: dict[str, Any], access: Access) -> Results:
        if not response.ok:
            raise failure(response, access)
        page = response.json()
        url, content = page.get("url") or parameters["url"], page["content"].strip("\n")
        description = page.get("description") or ""
        result = Result(url, page.get("title"), description, f"{description}\n\n{content}", page.get("published_at"))
        result.author, result.indexed = page.get("author"), page.get("acquired_at")
        if parameters.get("prompt"):
            result.text = ""
            return Results([result], answer=content)
        notes = [] if parameters.get("live") else ["Keenable's indexed copy may be old: live=true reads the site."]
        if page.get("truncated"):
            notes.append("Keenable cut the page at max_chars.")
        return Results([result], notes=notes)


def _endpoint(name: str, access: Access) -> str:
    return f"{access.url}/v1/{name}{'' if access.key else '/public'}"


def _signed(request: Request, access: Access) -> Request:
    request.headers["X-Keenable-Title"] = "pith"
    if access.key:
        request.credentials["X-API-Key"] = access.key
    return request
