"""DuckDuckGo's page for browsers without JavaScript. It is no official API, so it is used only when listed."""

from urllib.parse import parse_qs, urlsplit

from pith.errors import QuotaSpent
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, with_sites
from pith.results import Query, Result, Results

# Its bot check blocks the whole address, and lasts longer when it is retried.
_REST_AFTER_BOT_CHECK = 30 * 60


class DuckDuckGo(Provider):
    name = "duckduckgo"
    title = "DuckDuckGo"
    url = "https://html.duckduckgo.com"
    takes_key = needs_key = False
    filters_by_date = filters_by_path = True
    interval = 10

    def request(self, query: Query, access: Access) -> Request:
        parameters = {"q": with_sites(query)[:499], "df": query.recency and query.recency[0]}
        return Request.get(f"{access.url}/html/", parameters, {"Accept": "text/html"})

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        import turbohtml

        page = turbohtml.parse(response.body.decode(errors="replace"))
        if response.status == 202 or page.select_one("#challenge-form, .anomaly-modal__box"):
            raise QuotaSpent("blocked by its bot check", _REST_AFTER_BOT_CHECK)
        if not page.select_one(".result, .no-results__message"):
            raise ValueError("neither results nor their absence")
        results = []
        for item in page.select(".result:not(.result--ad)"):
            link, snippet = item.select_one("a.result__a"), item.select_one(".result__snippet")
            if link and "duckduckgo.com/y.js" not in (url := _target(link.attr("href") or "")):
                results.append(Result(url, link.text, snippet.text if snippet else ""))
        return Results(results)


def _target(link: str) -> str:
    parts = urlsplit(link)
    is_detour = parts.path == "/l/" and parts.netloc in ("", "duckduckgo.com")
    return parse_qs(parts.query).get("uddg", [""])[0] if is_detour else link
