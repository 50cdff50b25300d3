"""Parsing that never holds up the event loop: ordinary pages in a thread, the rest in a process that can be killed."""

import asyncio

import msgspec

from pith import errors, formats
from pith.document import Document
from pith.formats import Kind
from pith.reading.children import Children
from pith.text import MB
from pith.threads import in_thread

# A thread cannot be stopped, so it gets only what it will finish in about a second.
_NATIVE = ("pdf", "office")
_THREAD_SIZE = 2 * MB
_THREAD_PIECES = 40_000
_PIECES = {"html": b"<", "embedded": b"<", "feed": b"<", "notebook": rb"\n"}

_LIGHT_JOB = 8 * MB
"""After more than this, a worker holds too much memory to be worth keeping."""

_FAILED = "The file crashed its parser: it is damaged, or needs too much memory. Use another source."


class Parser:
    def __init__(self, workers: Children) -> None:
        self._workers = workers
        self._threads = asyncio.Semaphore(2)  # More would only hold more trees in memory at once.

    async def parse(self, body: bytes, url: str, content_type: str = "", *, raw: bool = False) -> Document:
        kind = formats.identify(body, url, content_type)
        return await self.parse_as(body, url, formats.as_sent(kind) if raw else kind)

    async def parse_as(self, body: bytes, url: str, kind: Kind) -> Document:
        if _is_heavy(body, kind):
            return await self._in_worker(body, url, kind)
        async with self._threads:
            return await in_thread(lambda: formats.parse(body, url, kind))

    async def _in_worker(self, body: bytes, url: str, kind: Kind) -> Document:
        async with self._workers.run() as worker:
            assert worker.stdin and worker.stdout
            request = msgspec.msgpack.encode((body, url.encode(errors="replace").decode(), kind))
            worker.stdin.write(b"%d\n%s" % (len(request), request))
            try:
                reply = await worker.stdout.readexactly(int(await worker.stdout.readline()))
                outcome: Document | tuple[str, str] = msgspec.msgpack.decode(reply, type=Document | tuple[str, str])
            except (ValueError, EOFError):
                raise errors.Unreadable(_FAILED) from None
            if not isinstance(outcome, Document):
                raise getattr(errors, outcome[0])(outcome[1])
            if len(body) + len(reply) < _LIGHT_JOB:
                self._workers.keep(worker)
            return outcome


def _is_heavy(body: bytes, kind: Kind) -> bool:
    if kind.format in ("image", "binary"):
        return False
    pieces = _PIECES.get(kind.format, b"\n")
    return kind.format in _NATIVE or len(body) > _THREAD_SIZE or body.count(pieces) > _THREAD_PIECES
