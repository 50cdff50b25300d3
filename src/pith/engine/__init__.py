"""What every front end runs on: an `Engine` that lasts, and a `Call` for each thing that is asked of it."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from weakref import WeakValueDictionary

import msgspec

from pith import settings
from pith.engine.shelf import Copy, Shelf
from pith.errors import InvalidArgument, NotFound, PithError, Timeout, TooLarge
from pith.net import guard, urls
from pith.net.web import Web
from pith.reading import Job, Page, Reader
from pith.results import Query, Result, Results
from pith.settings import Settings
from pith.settings.places import store_directory
from pith.store import Store
from pith.text import MAX_BODY, one_line, shorten, size_label
from pith.threads import in_thread

if TYPE_CHECKING:
    from pith.net.transport import Transport

T = TypeVar("T")

MAX_CALLS = 128
RESULT_READING_TIME = 4.5
"""Reading the result pages, and ranking them, holds a search for five seconds at most."""


class Engine:
    """Open connections, helper processes and the store. Use it on one event loop."""

    def __init__(self, overrides: Mapping[str, Any] | None = None) -> None:
        self._transport: Transport | None = None
        self.reader = Reader()
        self.reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._overrides = overrides
        self._store = Store(Path(), 0)
        self._calls = 0

    @property
    def transport(self) -> "Transport":
        """Local files and stored copies need none, and curl is slow to import."""
        from pith.net.transport import Transport

        self._transport = self._transport or Transport()
        return self._transport

    @contextmanager
    def call(self, conversation: str = "") -> Iterator["Call"]:
        """Settings are read again here, so a change applies to the next call."""
        if self._calls >= MAX_CALLS:
            raise TooLarge(f"More than {MAX_CALLS} calls are running, which is the limit. Make fewer at once.")
        current, directory = settings.load(self._overrides), store_directory()
        guard.check_lists(current)
        if (self._store.directory, self._store.max_bytes) != (directory, current.store_size):
            self._store = Store(directory, current.store_size)
        self._calls += 1
        try:
            yield Call(self, current, Shelf(self._store, current, conversation))
        finally:
            self._calls -= 1

    async def close(self) -> None:
        await self.reader.close()
        if self._transport:
            await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


@dataclass(frozen=True)
class Call:
    engine: Engine
    settings: Settings
    shelf: Shelf

    @property
    def web(self) -> Web:
        return Web(self.engine.transport, self.settings)

    async def search(
        self, query: Query, provider: str = "", *, timeout: float | None = None, read: bool = False
    ) -> Results:
        """Search and keep the results. With `read`, each result that can be read in time has its `page`."""
        from pith import searching

        exchange = searching.Exchange(self.web, self.shelf.store)
        found = await searching.search(query, exchange, provider, timeout)
        if read and found.results:
            time_left = exchange.started + self.settings.timeout - asyncio.get_running_loop().time()
            await self._read_results(found, min(RESULT_READING_TIME, time_left))
        return self.shelf.keep_search(found)

    async def read(self, url: str, *, raw: bool = False, reuse: bool = False, second_hand: bool = True) -> Copy:
        """Read a page and keep a copy. With `reuse`, a recent copy will do; with `second_hand`, a provider's text."""
        url = urls.parse(urls.complete(url)).href

        async def fetch(deadline: float) -> Copy:
            # Several questions about one page wait for the first to download it.
            async with self.engine.reading.setdefault(urls.page_of(url), asyncio.Lock()) if reuse else asyncio.Lock():
                known = self.shelf.latest(url, raw=raw)
                if known and reuse and known.is_recent:
                    return known
                page = known.page if known else None
                found = cache(lambda: self.shelf.found(url) if second_hand else None)
                job = Job(url, self.web, deadline, raw, lambda: page, found)
                return self.shelf.keep_page(url, await self.engine.reader.read(job), raw=raw)

        return await self._in_time(fetch)

    async def read_file(self, path: Path | None, *, raw: bool = False) -> Copy:
        """Read a local file, or standard input. The tools never call this."""

        async def parse(_: float) -> Page:
            return await self.engine.reader.parse(body, path.absolute().as_uri() if path else "", raw=raw)

        body = await in_thread(lambda: _file_content(path))
        return Copy(await self._in_time(parse), os.urandom(4).hex())

    async def _in_time(self, work: Callable[[float], Awaitable[T]]) -> T:
        deadline = asyncio.get_running_loop().time() + self.settings.timeout
        try:
            async with asyncio.timeout_at(deadline):
                return await work(deadline)
        except TimeoutError:
            raise Timeout(
                f"Timeout: the page was not read within {self.settings.timeout:g} s. "
                "Try again or use another source; the user can raise PITH_TIMEOUT."
            ) from None

    async def _read_results(self, found: Results, seconds: float) -> None:
        """The provider's text is a quicker fallback here than a browser or a hosted reader."""
        hurried = msgspec.structs.replace(self.settings, timeout=seconds, readers="off", browser="off")
        call = replace(self, settings=hurried)

        async def read(result: Result) -> None:
            with suppress(PithError):
                page = (await call.read(result.url, reuse=True, second_hand=False)).page.document
                result.page = page if page.main_blocks and not page.image else None

        await asyncio.gather(*map(read, found.results))
        if unread := [f"[{number}]" for number, result in enumerate(found.results, 1) if not result.page]:
            found.notes.append(f"{' '.join(unread)} could not be read, so the provider's text is used.")


def is_file(source: str) -> bool:
    """Whether the command line and the library take what was typed for a local file."""
    return not urls.is_address(source) or os.path.lexists(source.partition("#")[0]) or os.path.lexists(source)


def _file_content(path: Path | None) -> bytes:
    try:
        with open(path or 0, "rb", closefd=bool(path)) as file:
            body = file.read(MAX_BODY + 1)
    except (OSError, ValueError) as error:
        name = shorten(one_line(str(path)), 200)
        if isinstance(error, FileNotFoundError):
            raise NotFound(f"Not found: there is no file {name}. For a web page, start with https://.") from None
        raise InvalidArgument(f"{name} cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(body) > MAX_BODY:
        raise TooLarge(f"The file is over the limit of {size_label(MAX_BODY)}.")
    return body
