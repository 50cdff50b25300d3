"""What a handler is given: guarded requests, a parser, and a memory of rate limits."""

import asyncio
import time
from collections.abc import Awaitable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Protocol

import msgspec

from pith.document import Document
from pith.errors import NotFound, RateLimited, Unreadable
from pith.net.messages import Request, Response
from pith.net.web import Web

_LONGEST_REST = 3600


class Parse(Protocol):
    def __call__(self, body: bytes, url: str, content_type: str = "", *, raw: bool = False) -> Awaitable[Document]: ...


@dataclass(frozen=True)
class Api:
    web: Web
    parse: Parse
    deadline: float
    rests: dict[str, float]
    """Until when each service is to be left alone. It outlives the call."""
    notes: list[str] = field(default_factory=list)
    """Shown whether or not the handler succeeds."""

    async def get(self, url: str) -> Response:
        return checked(await self.web.follow(Request(url)))

    def rest(self, service: str, seconds: float) -> None:
        self.rests[service] = time.time() + min(seconds, _LONGEST_REST)

    def is_resting(self, service: str) -> bool:
        return time.time() < self.rests.get(service, 0)

    def spare_time(self) -> asyncio.Timeout:
        """For a part that the document can do without, so that the rest is not lost with it."""
        return asyncio.timeout(0.9 * (self.deadline - asyncio.get_running_loop().time()))


def checked(response: Response) -> Response:
    if not response.ok:
        raise {404: NotFound, 410: NotFound, 429: RateLimited}.get(response.status, Unreadable)("")
    return response


def redacted(response: Response, secret: str) -> Response:
    if len(secret) < 8:
        return response
    return msgspec.structs.replace(response, body=response.body.replace(secret.encode(errors="replace"), b"****"))


async def together(*calls: Coroutine[Any, Any, Any]) -> list[Any]:
    """Like `asyncio.gather`, but the first failure cancels the others."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
