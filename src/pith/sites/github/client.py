"""Calls to GitHub's API. The token goes to this one origin, and is struck from whatever comes back."""

import re
import time
from typing import Any

from pith.errors import RateLimited
from pith.net.messages import Request, Response
from pith.settings.places import variable
from pith.sites.api import Api, checked, redacted

MAX_PAGES = 30
"""Of 100 entries each."""

_ORIGIN = "https://api.github.com"
_NEXT = re.compile(rf'<{re.escape(_ORIGIN)}(/[^>]+)>; *rel="next"')


class Client:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.token = variable("GH_TOKEN") or variable("GITHUB_TOKEN")

    async def json(self, path: str) -> Any:
        return (await self.get(path)).json()

    async def all(self, path: str, name: str) -> list[Any]:
        """Every page of a list. `name` says what it holds."""
        entries, path = [], f"{path}?per_page=100"
        for _ in range(MAX_PAGES):
            response = await self.get(path)
            entries += response.json()[:]
            if not (following := _NEXT.search(response.headers.get("link", ""))):
                return entries
            path = following[1]
        self.api.notes.append(f"Only the first {len(entries):,} {name} are here.")
        return entries

    async def raw(self, path: str) -> bytes:
        return (await self.get(path, "application/vnd.github.raw+json")).body

    async def get(self, path: str, accept: str = "application/vnd.github+json") -> Response:
        token = self.token
        service, advice = ("github with a token", "") if token else ("github", "The user can raise it with GH_TOKEN.")
        if self.api.is_resting(service):
            raise RateLimited(advice)
        headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        response = await self.api.web.follow(Request(_ORIGIN + path, headers=headers, credentials=credentials))
        if response.status == 401 and token:
            self.token = ""
            self.api.notes.append("GitHub rejected the token in GH_TOKEN or GITHUB_TOKEN, so it was left out.")
            return redacted(await self.get(path, accept), token)
        if wait := _wait(response):
            self.api.rest(service, wait)
            raise RateLimited(advice)
        return redacted(checked(response), token)


def _wait(response: Response) -> float:
    """Seconds until a rate limit ends, or 0 if this reply is not one."""
    headers = response.headers
    if response.status in (403, 429) and headers.get("x-ratelimit-remaining") == "0":
        return max(float(headers.get("x-ratelimit-reset", 0)) - time.time(), 1)
    if response.status == 429 or (response.status == 403 and "retry-after" in headers):
        return max(float(headers.get("retry-after", 60)), 1)
    return 0
