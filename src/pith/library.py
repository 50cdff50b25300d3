"""pith for Python programs."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pith.document import Document, Mode
from pith.engine import Engine, is_file
from pith.errors import InvalidArgument
from pith.results import Query, Recency, Results

T = TypeVar("T")


class Client:
    """Searches and reads over connections that it keeps open. Keyword arguments override settings of the same name."""

    def __init__(self, **settings: Any) -> None:
        self._engine = Engine(settings)

    async def search(
        self,
        query: str,
        *,
        count: int = 5,
        recency: Recency | None = None,
        domains: Iterable[str] = (),
        provider: str = "",
        read: bool = False,
    ) -> Results:
        """`-name` in `domains` excludes one. With `read`, each result that could be read has its `page`."""
        _check("recency", recency, (None, *get_args(Recency)))
        asked = Query.of(query, min(max(count, 1), 20), recency, [domains] if isinstance(domains, str) else domains)
        with self._engine.call() as call:
            return await call.search(asked, provider.strip().lower(), read=read)

    async def read(self, source: str | PathLike[str], *, mode: Mode = "readable") -> Document:
        """Read a URL, or a local file. Check that a string from a model or the web is a URL before you pass it."""
        _check("mode", mode, get_args(Mode))
        with self._engine.call() as call:
            if isinstance(source, str) and not is_file(source):
                copy = await call.read(source, raw=mode == "raw")
            else:
                copy = await call.read_file(Path(source), raw=mode == "raw")
        document = copy.page.document
        return document.full() if mode == "full" else document

    async def close(self) -> None:
        await self._engine.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def search(
    query: str,
    *,
    count: int = 5,
    recency: Recency | None = None,
    domains: Iterable[str] = (),
    provider: str = "",
    read: bool = False,
) -> Results:
    """`Client.search`, blocking."""
    return _blocking(
        lambda web: web.search(query, count=count, recency=recency, domains=domains, provider=provider, read=read)
    )


def read(source: str | PathLike[str], *, mode: Mode = "readable") -> Document:
    """`Client.read`, blocking."""
    return _blocking(lambda web: web.read(source, mode=mode))


def _blocking(use: Callable[[Client], Awaitable[T]]) -> T:
    async def run() -> T:
        async with Client() as web:
            return await use(web)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook's own loop is running in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, run()).result()
    return asyncio.run(run())


def _check(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InvalidArgument(f"{name} must be one of {', '.join(map(repr, choices))}.")
