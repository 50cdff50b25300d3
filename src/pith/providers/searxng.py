"""The user's own SearXNG, named by `SEARXNG_URL`."""

import re

from pith.errors import BadSettings, Unreadable
from pith.net.messages import Request, Response
from pith.providers.base import Access, Provider, with_sites
from pith.results import Query, Result, Results

# SearXNG reads words such as `!important`, `:has` and `<3` as commands, unless they are quoted.
_COMMAND = re.compile(r"(?<!\S)[!:<]\S+")


class SearXNG(Provider):
    name = "searxng"
    title = "SearXNG"
    takes_key = needs_key = False
    filters_by_date = filters_by_path = True

    def request(self, query: Query, access: Access) -> Request:
        parameters = {"q": _COMMAND.sub(r'"\g<0>"', with_sites(query)), "format": "json", "time_range": query.recency}
        return Request.get(f"{access.url.removesuffix('/search')}/search", parameters)

    def check(self, response: Response, access: Access) -> None:
        if response.status == 403:
            raise BadSettings("JSON is switched off (HTTP 403). Add json to search.formats in its settings.yml")
        if response.status in (301, 302, 307, 308, 401, 404):
            raise BadSettings(f"no search at that address (HTTP {response.status}). Check SEARXNG_URL")
        super().check(response, access)

    def parse(self, response: Response, query: Query, access: Access) -> Results:
        reply = response.json()
        if not reply["results"] and reply.get("unresponsive_engines"):
            raise Unreadable("its engines did not answer")
        answers = [answer.get("answer") if isinstance(answer, dict) else answer for answer in reply.get("answers", [])]
        results = [
            Result(item.get("url"), item.get("title"), item.get("content"), published=item.get("publishedDate"))
            for item in reply["results"]
        ]
        return Results(results, "\n".join(filter(None, answers)))
