"""Brave: LLM Context, which has page text, or web search where the plan or the caller says so."""

import re
import unicodedata
from typing import Any
from urllib.parse import quote

from pith.errors import QuotaSpent, RateLimited
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, Unsupported, failure, field_of, with_sites
from pith.results import Query, Result, Results

LLM_CONTEXT = "llm-context"
MAX_CHARACTERS, MAX_WORDS = 400, 50
COUNTRIES = (
    "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"
).split()

_STATUS_OF_CODE = {"SUBSCRIPTION_TOKEN_INVALID": 401, "QUOTA_LIMITED": 402, "USAGE_LIMIT_EXCEEDED": 402}


class Brave(Provider):
    name = "brave"
    title = "Brave"
    url = "https://api.search.brave.com"
    filters_by_date = filters_by_path = True

    def request(self, query: Query, access: Access) -> Request:
        option = query.options.get
        parameters: dict[str, Any] = {
            "q": _fitted(query),
            "freshness": query.recency and f"p{query.recency[0]}",
            "country": option("country") if option("country") in COUNTRIES else None,
        }
        if _is_web(query, access):
            path = "web/search"
            parameters |= {"count": min(option("count") or query.count, 20), "safesearch": option("safesearch")}
            parameters |= {"text_decorations": False, "extra_snippets": True}
        else:
            path = "llm/context"
            parameters |= {
                "count": option("count"),
                "maximum_number_of_urls": query.count,
                "maximum_number_of_tokens": option("max_tokens"),
                "context_threshold_mode": option("threshold"),
                "enable_local": option("local"),
            }
        place = {"X-Loc-Country": option("country"), "X-Loc-City": option("city")}
        headers = {name: _ascii(value) for name, value in place.items() if value}
        request = Request.get(f"{access.url}/res/v1/{path}", parameters, headers)
        request.credentials["X-Subscription-Token"] = access.key
        return request

    def check(self, response: Response, access: Access) -> None:
        if response.ok:
            return
        code = field_of(response, "error", "code")
        if code == "OPTION_NOT_IN_PLAN" and LLM_CONTEXT not in access.lacks:
            raise Unsupported(LLM_CONTEXT)
        error = failure(response, access, {response.status: _STATUS_OF_CODE.get(code, response.status)})
        if isinstance(error, RateLimited) and error.retry_after is None:
            resets = [reset for limit, left, reset in _windows(response) if limit and not left]
            error.retry_after = max(resets, default=None)
            if isinstance(error, QuotaSpent) and (error.retry_after or 0) < 60:
                error.retry_after = None
        raise error

    def pace(self, response: Response) -> float | None:
        per_second = next(iter(_numbers(response, "limit")), 0)
        return 1 / per_second if per_second else None

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        reply, most = response.json(), 1 if query.options.get("compact") else None
        is_web = _is_web(query, access)
        unused = ("max_tokens", "threshold", "local") if is_web else ("safesearch",)
        notes = [f"{name} was not applied in this mode." for name in unused if query.options.get(name)]
        if is_web and query.options.get("mode") == "llm":
            notes.append("This Brave plan has no LLM Context, so these are web results.")
        if not _fits(query.text):
            notes.append(f"Brave saw only the first {MAX_WORDS} words or {MAX_CHARACTERS} characters of the query.")
        return Results(_web_results(reply, most) if is_web else _context_results(reply, most), notes=notes)


def _is_web(query: Query, access: Access) -> bool:
    return query.options.get("mode") == "web" or LLM_CONTEXT in access.lacks


def _web_results(reply: Any, most: int | None) -> list[Result]:
    results = []
    for item in (reply.get("web") or {}).get("results") or []:
        snippets = [item.get("description") or "", *(item.get("extra_snippets") or [])][:most]
        results.append(Result(item.get("url"), item.get("title"), "\n\n".join(snippets), "", item.get("page_age")))
    return results


def _context_results(reply: Any, most: int | None) -> list[Result]:
    grounding, results = reply["grounding"], []
    for item in filter(None, [grounding.get("poi"), *(grounding.get("generic") or []), *(grounding.get("map") or [])]):
        ages = ((reply.get("sources") or {}).get(item.get("url")) or {}).get("age") or []
        day = next((age for age in ages if re.match(r"\d{4}-", age)), "")
        text = "\n\n".join((item.get("snippets") or [])[:most])
        results.append(Result(item.get("url"), item.get("title") or item.get("name"), "", text, day))
    return results


def _fits(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and len(text.split()) <= MAX_WORDS


def _fitted(query: Query) -> str:
    text = with_sites(query)
    return text if _fits(text) else " ".join(query.text[:MAX_CHARACTERS].split()[:MAX_WORDS])


def _ascii(place: str) -> str:
    """A header is ASCII: accents go, and other scripts are percent-encoded."""
    bare = "".join(letter for letter in unicodedata.normalize("NFD", place) if not unicodedata.combining(letter))
    return quote(unicodedata.normalize("NFC", bare), safe=" ,'")


def _windows(response: Response) -> list[tuple[int, int, int]]:
    """For each window, such as the second and the month: its limit, what is left, and the seconds until it resets."""
    limits, remaining, resets = (_numbers(response, name) for name in ("limit", "remaining", "reset"))
    return list(zip(limits, remaining, resets, strict=False))


def _numbers(response: Response, name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,12}", response.headers.get(f"x-ratelimit-{name}", ""))]
