"""Exa: its own API with a key, its MCP endpoint without."""

import json
import re
from typing import Any

from pith.errors import Blocked, QuotaSpent, Unreadable
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, Unsupported
from pith.results import Query, Result, Results

MCP_URL = "https://mcp.exa.ai/mcp"
# The advanced tool has filters and answers in JSON, so that a page's text cannot pose as another result.
ADVANCED, BASIC = "web_search_advanced_exa", "web_search_exa"

_BASIC_RESULT = re.compile(
    r"(?:\A(?:Note: .*\n+)*|\n\n---\n\n)Title: (.*)\nURL: (.*)(?:\nPublished: (.*))?(?:\nAuthor: .*)?"
    r"(?:\n(?:Highlights:|Text:))?"
)


class Exa(Provider):
    name = "exa"
    title = "Exa"
    url = "https://api.exa.ai"
    needs_key = False
    filters_by_date = filters_by_path = True

    def request(self, query: Query, access: Access) -> Request:
        search: dict[str, Any] = {"query": query.text, "numResults": query.count}
        if ADVANCED not in access.lacks:
            if query.include or query.exclude:  # Exa takes one list or the other.
                search["includeDomains" if query.include else "excludeDomains"] = query.include or query.exclude
            if query.since:
                search["startPublishedDate"] = query.since
        if access.key:
            request = Request.post(f"{access.url}/search", {**search, "type": "auto", "contents": {"text": True}})
            request.credentials["x-api-key"] = access.key
            return request
        tool = BASIC if ADVANCED in access.lacks else ADVANCED
        call = {"name": tool, "arguments": {**search, "objective": query.text}}
        headers = {"Accept": "application/json, text/event-stream", "x-exa-source": "pith"}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        return Request.post(f"{MCP_URL}?tools={tool}", message, headers)

    def check(self, response: Response, access: Access) -> None:
        if response.status == 403:  # This is about the content, whatever the key.
            raise Blocked("it refused this search (HTTP 403)")
        super().check(response, access)

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        if access.key:
            return _results(response.json())
        text = _tool_text(response, access)
        if text.startswith("No search results found"):
            return Results()
        if text.lstrip().startswith("{"):
            return _results(json.loads(text))
        _, *fields = _BASIC_RESULT.split(text)
        if not fields:
            raise ValueError("no result in the text")
        rows = zip(*[iter(fields)] * 4, strict=True)
        results = [Result(url, title.removeprefix("N/A"), text=body, published=day) for title, url, day, body in rows]
        return Results(results, notes=["The recency filter was not applied."] if query.recency else [])


def _tool_text(response: Response, access: Access) -> str:
    events = [line[5:] for line in response.body.splitlines() if line.startswith(b"data:")]
    messages = [json.loads(event) for event in events or [response.body] if event.strip()]
    message = next((message for message in messages if "result" in message), None) or messages[-1]
    result: Any = message["result"] if "error" not in message else {"isError": True}
    text: str = (result.get("content") or [{}])[0].get("text", "")
    failed = result.get("isError")
    if result.get("_meta", {}).get("ai.exa/rateLimited") or (failed and "rate limit" in text.lower()):
        # The same words stand for two calls a second and fifty a day, so the rest is short.
        raise QuotaSpent("keyless rate limit or daily quota reached", 120)
    if failed:
        raise Unreadable("its search tool failed") if ADVANCED in access.lacks else Unsupported(ADVANCED)
    return text


def _results(reply: Any) -> Results:
    return Results(
        [
            Result(
                url=item.get("url"),
                title=item.get("title"),
                text=item.get("text") or "\n\n".join(item.get("highlights") or []),
                published=item.get("publishedDate"),
            )
            for item in reply["results"]
        ]
    )
