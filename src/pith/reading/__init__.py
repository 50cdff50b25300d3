"""A URL in, a `Document` out: from the site's API, the page itself, a browser, or a third party, in that order."""

from pathlib import Path

from pith import sites
from pith.document import Document
from pith.errors import Blocked, NeedsJavaScript, PithError, RateLimited, Timeout, TooLarge, Unreachable
from pith.net import guard, urls
from pith.reading.children import Children
from pith.reading.job import Job, Page
from pith.reading.parser import Parser
from pith.reading.statuses import ServerError
from pith.reading.visit import Visit

__all__ = ["Job", "Page", "Reader"]

_SITE_SHARE = 0.6


class Reader:
    """Reads pages, and owns the helper processes that some of them need."""

    def __init__(self) -> None:
        self._workers = Children(Path(__file__).with_name("worker.py"), most=4, kill=True)
        self._browsers = Children(Path(__file__).with_name("browser") / "keeper.py", most=2, kill=False)
        self._parser = Parser(self._workers)
        self._rests: dict[str, float] = {}

    async def read(self, job: Job) -> Page:
        """The caller cancels this at `job.deadline`, which stops every process that it started."""
        notes: list[str] = []
        if document := await self._from_site(job, notes):
            page = Page(document)
        else:
            try:
                page = await self._from_page(job)
            except PithError as error:
                error.args = (" ".join([str(error), *notes]),)
                raise
        page.document.notes = list(dict.fromkeys([*notes, *page.document.notes]))
        return page

    async def parse(self, body: bytes, url: str, media_type: str = "", *, raw: bool = False) -> Page:
        return Page(await self._parser.parse(body, url, media_type, raw=raw), body if raw else b"")

    async def close(self) -> None:
        await self._workers.close()
        await self._browsers.close()

    async def _from_site(self, job: Job, notes: list[str]) -> Document | None:
        url = urls.parse(job.url)
        if job.raw or not (site := sites.find(url)) or guard.is_denied(url, job.web.settings):
            return None
        from pith.sites.api import Api

        try:
            async with job.share(_SITE_SHARE) as deadline:
                return await site.read(url, Api(job.web, self._parser.parse, deadline, self._rests, notes))
        except TooLarge:
            raise
        except PithError as error:
            notes += site.excuse(error)
            return None

    async def _from_page(self, job: Job) -> Page:
        visit = Visit(job, self._parser, self._browsers)
        try:
            return await visit.read()
        except (Blocked, NeedsJavaScript, RateLimited, ServerError, Timeout, Unreachable) as error:
            if job.raw:
                raise
            from pith.reading import fallbacks

            return Page(await fallbacks.read(visit, error))
