"""Requests that follow redirects, with the guard on every hop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from pith.errors import InvalidArgument, TooLarge, Unreadable
from pith.net import guard, urls
from pith.net.messages import Cookies, Request, Response
from pith.settings import Settings

if TYPE_CHECKING:
    from pith.net.transport import Transport

MAX_REDIRECTS = 20


def location(response: Response) -> str:
    """Where an HTTP redirect leads, or ""."""
    return response.headers.get("location", "") if response.status in (301, 302, 303, 307, 308) else ""


@dataclass(frozen=True)
class Web:
    """The network under one call's settings. The caller sets the deadline, and cancelling closes the connection."""

    transport: "Transport"
    settings: Settings

    async def send(self, request: Request, *, trusted: bool = False) -> Response:
        """One exchange, with no redirect followed."""
        return await self._hop(request, [], trusted=trusted)

    async def follow(self, request: Request, next_url: Callable[[Response], str] = location) -> Response:
        """Go on for as long as `next_url` names somewhere. Cookies last until this returns."""
        cookies: Cookies = []
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._hop(request, cookies)
            if not (target := next_url(response)):
                return response
            request = _redirected(request, target)
        raise TooLarge(f"The site redirects more than {MAX_REDIRECTS} times, which is the limit. Use another URL.")

    async def _hop(self, request: Request, cookies: Cookies, *, trusted: bool = False) -> Response:
        url = urls.parse(request.url)
        route = await guard.route(url, self.settings, trusted=trusted)
        return await self.transport.send(url, request, route, self.settings, cookies)


def _redirected(request: Request, target: str) -> Request:
    try:
        url = urls.parse(target, request.url)
    except InvalidArgument:
        raise Unreadable("The site redirects to something that is not a URL. Use another source.") from None
    same_origin = url.origin == urls.parse(request.url).origin
    credentials = request.credentials if same_origin else {}
    return msgspec.structs.replace(request, url=url.href, method="GET", body=b"", credentials=credentials)
