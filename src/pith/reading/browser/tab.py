"""One page in the browser. Every request that it makes is paused, and answered through pith's own guarded HTTP."""

import asyncio
import time
from base64 import b64decode, b64encode
from contextlib import suppress

from pith.errors import PithError, TooLarge
from pith.net import urls
from pith.net.messages import Request, Response
from pith.net.web import Web
from pith.reading.browser.devtools import DevTools, Message, Rejected
from pith.text import MB, size_label

MAX_REQUESTS = 500
MAX_DOWNLOAD = 64 * MB

_PARALLEL = 12
_UNREAD = ("Image", "Media", "Font", "Ping", "Prefetch", "Manifest", "EventSource", "CSPViolationReport")
_OWN_HEADERS = ("user-agent", "accept-encoding", "sec-ch-ua", "host", "content-length", "connection", "proxy-")
_UNDONE_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "alt-svc")

# Seconds without change after which a page is done.
_SETTLED = 0.4
_SETTLED_WHILE_THIN = 2
_SETTLED_WHILE_LOADING = 4
_THIN = 250

_MEASURE = "document.readyState == 'loading' ? -1 : document.body.innerText.length"
_SERIALIZE = """(() => {
  const roots = [], visit = root => root.querySelectorAll('*').forEach(element => {
    if (element.localName == 'noscript') element.remove();
    else if (element.shadowRoot) roots.push(element.shadowRoot), visit(element.shadowRoot);
  });
  visit(document);
  const html = document.documentElement;
  return '<!doctype html>' + (html.getHTML ? html.getHTML({shadowRoots: roots}) : html.innerHTML);
})()"""


class Tab:
    def __init__(self, devtools: DevTools, tasks: asyncio.TaskGroup, web: Web, trail: list[str]) -> None:
        self._devtools, self._tasks, self._web, self._trail = devtools, tasks, web, trail
        self._frame = self._session = ""
        self._page: Response | PithError | None = None
        self._lanes = asyncio.Semaphore(_PARALLEL)
        self._requests = self._downloaded = self._pending = 0
        self._running: list[asyncio.Task[None]] = []

    async def render(self, url: str, deadline: float) -> Response:
        """The page as it stands once it has settled, or shortly before the deadline."""
        self._running.append(self._tasks.create_task(self._devtools.listen(self._on_event)))
        try:
            await self._open(url)
            await self._settle(deadline)
            if isinstance(self._page, PithError):
                raise self._page
            html, address = await self._evaluate(_SERIALIZE), await self._evaluate("location.href")
        finally:
            for task in self._running:
                task.cancel()
        if not self._page or not isinstance(html, str) or not str(address).startswith("http"):
            raise Rejected("no page")
        headers = self._page.headers | {"content-type": "text/html; charset=utf-8"}
        body = html.encode(errors="replace")
        return Response(urls.without_login(urls.parse(str(address))), self._page.status, headers, body)

    async def _open(self, url: str) -> None:
        call = self._devtools.call
        await call("Fetch.enable")  # On the browser itself, this covers every frame and worker.
        await call("Browser.setDownloadBehavior", behavior="deny")
        self._frame = (await call("Target.createTarget", url="about:blank"))["targetId"]
        self._session = (await call("Target.attachToTarget", targetId=self._frame, flatten=True))["sessionId"]
        await call("Page.enable", self._session)
        await call("Page.navigate", self._session, url=url)

    async def _settle(self, deadline: float) -> None:
        """A connection that is held open, or a clock that ticks, must not keep a page from being read."""
        loop = asyncio.get_running_loop()
        last, changed = None, time.monotonic()
        end = loop.time() + 0.8 * (deadline - loop.time())
        while loop.time() < end and not isinstance(self._page, PithError):
            size = await self._evaluate(_MEASURE)
            size = size if isinstance(size, int) else -1
            is_thin = size < _THIN
            state = size // 20, self._requests if is_thin else 0, bool(self._pending)
            if state != last or (is_thin and self._pending):
                last, changed = state, time.monotonic()
            patience = _SETTLED_WHILE_THIN if is_thin else _SETTLED_WHILE_LOADING if self._pending else _SETTLED
            if time.monotonic() - changed > patience:
                return
            await asyncio.sleep(0.1)

    async def _evaluate(self, expression: str) -> object:
        with suppress(Rejected):
            answer = await self._devtools.call("Runtime.evaluate", self._session, expression=expression)
            return answer["result"].get("value")
        return None

    def _on_event(self, name: str, event: Message) -> None:
        if name == "Fetch.requestPaused":
            self._running.append(self._tasks.create_task(self._answer(event)))
        elif name == "Page.javascriptDialogOpening":
            self._running.append(self._tasks.create_task(self._dismiss()))

    async def _dismiss(self) -> None:
        with suppress(Rejected):
            await self._devtools.call("Page.handleJavaScriptDialog", self._session, accept=False)

    async def _answer(self, event: Message) -> None:
        is_page = event["resourceType"] == "Document" and event.get("frameId") == self._frame
        outcome = None if event["resourceType"] in _UNREAD else await self._send(event["request"], is_page)
        if is_page:
            self._page = outcome
        with suppress(Rejected):
            if isinstance(outcome, Response):
                await self._devtools.call("Fetch.fulfillRequest", requestId=event["requestId"], **_fulfilment(outcome))
                return
        with suppress(Rejected):
            await self._devtools.call("Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient")

    async def _send(self, asked: Message, is_page: bool) -> Response | PithError:
        self._requests += 1
        self._pending += 1
        try:
            if is_page:
                self._trail.append(urls.parse(asked["url"]).href)
            async with self._lanes:
                if self._requests > MAX_REQUESTS or self._downloaded > MAX_DOWNLOAD:
                    raise TooLarge(
                        f"The page is over the limit of {MAX_REQUESTS} requests or {size_label(MAX_DOWNLOAD)}."
                    )
                response = await self._web.send(_request(asked))
        except PithError as error:
            return error
        finally:
            self._pending -= 1
        self._downloaded += len(response.body)
        return response


def _request(asked: Message) -> Request:
    headers = {name: value for name, value in asked["headers"].items() if not name.lower().startswith(_OWN_HEADERS)}
    body = b"".join(b64decode(entry.get("bytes", "")) for entry in asked.get("postDataEntries", []))
    return Request(asked["url"], asked["method"], headers, body, as_browser=True)


def _fulfilment(response: Response) -> Message:
    headers = [
        {"name": name, "value": value}
        for name, values in response.headers.items()
        if name not in _UNDONE_HEADERS
        for value in values.split("\n")
    ]
    body = b64encode(response.body).decode()
    return {"responseCode": response.status, "responsePhrase": "-", "responseHeaders": headers, "body": body}
