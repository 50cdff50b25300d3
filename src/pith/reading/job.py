"""What a reader is asked, and what it answers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import msgspec

from pith.document import Document
from pith.errors import Timeout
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

    @asynccontextmanager
    async def share(self, fraction: float) -> AsyncIterator[float]:
        """Give a step part of the time that is left, so that the steps after it have some too. Yields its deadline."""
        seconds = fraction * (self.deadline - asyncio.get_running_loop().time())
        try:
            async with asyncio.timeout(seconds):
                yield asyncio.get_running_loop().time() + seconds
        except TimeoutError:
            raise Timeout(f"Timeout: the page did not arrive within {max(seconds, 0):.2g} s. Try again.") from None
