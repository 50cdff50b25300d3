"""Reading the page itself, as a browser would get it."""

import asyncio
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

import msgspec

from pith import formats
from pith.document import Document
from pith.errors import Blocked, NeedsJavaScript, PithError, Timeout
from pith.net import urls, web
from pith.net.messages import Request, Response
from pith.reading import pointers, shells, statuses, walls
from pith.reading.children import Children
from pith.reading.job import Job, Page
from pith.reading.parser import Parser
from pith.text import MB

MAX_FRAMES = 12

_ACCEPT = "text/html, application/xhtml+xml;q=0.9, */*;q=0.8"
_ACCEPT_MARKDOWN = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_SHARE = 0.6
"""Of the time left, for a step that has a fallback."""
_SHORT_WAIT = 3


@dataclass
class Visit:
    job: Job
    parser: Parser
    browsers: Children
    trail: list[str] = field(default_factory=list)
    """Every address that the page was sought at."""
    scrap: Document | None = None
    """The little that a script-built page says without its scripts."""
    _frames: int = 0

    @property
    def may_use_readers(self) -> bool:
        readers = self.job.web.settings.readers
        return readers == "public" or (readers == "search-results" and self.job.found() is not None)

    async def read(self) -> Page:
        known = self.job.known()
        response, document = await self._get(self.job.url, known)
        if known and document is known.document:
            return known
        validators = {ask: response.headers[name] for name, ask in _VALIDATORS.items() if name in response.headers}
        if self.job.raw:
            return Page(document, response.body, validators)
        if framed := await self._with_frames(document, response):
            return Page(framed)
        if shells.is_shell(document, response.body):
            return Page(await self._fill_shell(document, response))
        if not document.blocks:
            document.notes.append("The page is empty.")
        return Page(document, validators=validators)

    async def _get(self, url: str, known: Page | None = None) -> tuple[Response, Document]:
        """Some sites turn away whatever is not a browser, and others whatever only looks like one."""
        accept = _ACCEPT if self.job.raw else _ACCEPT_MARKDOWN
        try:
            response, document = await self._ask(Request(url, headers={"Accept": accept}, as_browser=True), known)
            if document.media_type == "text/markdown" and not document.main_blocks:  # A shell, converted by its host.
                return await self._ask(Request(url, headers={"Accept": _ACCEPT}, as_browser=True), None)
            return response, document
        except Blocked:
            return await self._ask(Request(url, headers={"Accept": _ACCEPT}), known)

    async def _ask(self, request: Request, known: Page | None) -> tuple[Response, Document]:
        conditions = known.validators if known else {}
        response = await self._download(request, conditions)
        if known and response.status == 304:
            if urls.page_of(response.url) == known.document.url:
                return response, known.document
            response = await self._download(request, {})
        wait = response.retry_after if response.status in (429, 503) else None
        if wait is not None and wait <= min(_SHORT_WAIT, self.job.web.settings.timeout / 4):
            await asyncio.sleep(wait)
            response = await self._download(request, {})
        return response, await self._document(response)

    async def _download(self, request: Request, conditions: dict[str, str]) -> Response:
        refreshed = set()

        def onward(response: Response) -> str:
            target = web.location(response)
            if not target and not self.job.raw and response.url not in refreshed:
                refreshed.add(response.url)
                target = pointers.refresh(response)
            with suppress(PithError):
                self.trail.append(urls.parse(target, response.url).href)
            return target

        self.trail.append(request.url)
        request = Request(request.url, headers=request.headers | conditions, as_browser=request.as_browser)
        has_fallback = not self.job.raw and (self.may_use_readers or self.job.found())
        async with self.job.share(_SHARE) if has_fallback else nullcontext():
            return await self.job.web.follow(request, onward)

    async def _document(self, response: Response) -> Document:
        url, is_whole = urls.page_of(response.url), statuses.is_whole(response)
        kind = formats.identify(response.body, url, response.headers.get("content-type", ""))
        could_be_wall = kind.format == "html" and len(response.body) < MB
        document = Document(url)
        if could_be_wall or (is_whole and not self.job.raw):
            document = await self.parser.parse_as(response.body, url, kind)
        if walls.is_wall(document, response):
            raise walls.failure(response)
        if not is_whole:
            raise statuses.failure(response)
        return await self.parser.parse_as(response.body, url, formats.as_sent(kind)) if self.job.raw else document

    async def _with_frames(self, document: Document, response: Response) -> Document | None:
        """A page that has nothing but frames is what they hold."""
        if document.media_type != "text/html" or len(document.blocks) > 3 or not shells.is_empty(document):
            return None
        addresses = [] if shells.is_app(response.body) else pointers.frames(response)
        wanted = [url for url in addresses if url not in self.trail]
        taken = wanted[: MAX_FRAMES - self._frames]
        self._frames += len(taken)
        outcomes = await asyncio.gather(*map(self._frame, taken))
        frames = [frame for frame in outcomes if isinstance(frame, Document) and frame.blocks]
        if not frames:
            if error := next((error for error in outcomes if isinstance(error, PithError)), None):
                raise error
            return None
        for frame in frames:
            document.anchors |= {name: at + len(document.blocks) for name, at in frame.anchors.items()}
            document.blocks += frame.blocks
            document.notes += frame.notes
        if len(frames) < len(wanted):
            document.notes.append(f"Only {len(frames)} of the page's {len(wanted)} frames could be read.")
        return msgspec.structs.replace(document)

    async def _frame(self, url: str) -> Document | PithError:
        try:
            async with self.job.share(_SHARE):
                response, document = await self._get(url)
            if framed := await self._with_frames(document, response):
                return framed
        except PithError as error:
            return error
        return Document(url) if shells.is_shell(document, response.body) else document

    async def _fill_shell(self, shell: Document, response: Response) -> Document:
        charset = formats.identify(response.body, shell.url, response.headers.get("content-type", "")).charset
        embedded = await self.parser.parse_as(response.body, shell.url, formats.Kind("embedded", "text/html", charset))
        if embedded.blocks:
            note = "The page is built by JavaScript. This text comes from the data that it carries, and may be partial."
            return msgspec.structs.replace(shell, blocks=embedded.blocks, anchors={}, notes=[note])
        if twin := pointers.markdown_twin(response):
            document = await self._frame(twin)
            if isinstance(document, Document) and document.media_type != "text/html" and document.blocks:
                return document
        from pith.reading import browser

        self.scrap = shell if shells.says_something(shell, response.body) else None
        try:
            async with self.job.share(_SHARE if self.may_use_readers else 0.9) as deadline:
                rendered = await browser.render(self.job.url, self.job.web, deadline, self.browsers, self.trail)
        except (browser.Unavailable, Timeout) as error:
            reason = "The browser did not finish it in time." if isinstance(error, Timeout) else error
            raise NeedsJavaScript(f"The page needs JavaScript. {reason}") from None
        document = await self._document(rendered)
        if shells.is_empty(document):
            raise NeedsJavaScript("The page needs JavaScript, and stayed empty in the browser. Use another source.")
        document.notes.append("The page is built by JavaScript, so it was rendered in a browser.")
        return document
