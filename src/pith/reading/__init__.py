"""A URL in, a `Document` out."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from pith import formats
from pith.document import Document
from pith.errors import NotFound, Unreadable
from pith.net.messages import Request
from pith.net.web import Web


class Page(msgspec.Struct):
    document: Document
    body: bytes = b""
    """The body as sent, kept in raw mode only."""
    validators: dict[str, str] = {}
    """Request headers that ask the server whether this copy still holds."""


@dataclass(frozen=True)
class Job:
    """One page to read."""

    url: str
    web: Web
    deadline: float
    """When the call ends, on the event loop's clock."""
    raw: bool = False
    known: Callable[[], Page | None] = lambda: None
    """The copy read last time."""
    found: Callable[[], Document | None] = lambda: None
    """What a search provider gave for this URL; `None` if no search returned it."""


class Reader:
    """Reads pages, and owns the helper processes that some of them need."""

    async def read(self, job: Job) -> Page:
        response = await job.web.follow(Request(job.url, as_browser=True))
        if not response.ok:
            raise (NotFound if response.status == 404 else Unreadable)(f"HTTP {response.status}")
        return await self.parse(response.body, response.url, response.headers.get("content-type", ""), raw=job.raw)

    async def parse(self, body: bytes, url: str, media_type: str = "", *, raw: bool = False) -> Page:
        kind = formats.identify(body, url, media_type)
        return Page(formats.parse(body, url, formats.as_sent(kind) if raw else kind), body if raw else b"")

    async def close(self) -> None:
        pass
