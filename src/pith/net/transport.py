"""One HTTP exchange over a checked route. This is the only module that knows curl."""

import asyncio
import io
import ssl
import warnings
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from ada_url import URL
from curl_cffi import AsyncCurl, Curl, CurlECode, CurlError, CurlInfo, CurlOpt
from curl_cffi.curl import DEFAULT_CACERT_NO_ENV
from curl_cffi.requests.impersonate import DEFAULT_CHROME

from pith import __version__
from pith.errors import BadSettings, PithError, Timeout, TooLarge, Unreachable, Unreadable
from pith.net import compression
from pith.net.guard import Route
from pith.net.messages import Cookies, Request, Response
from pith.net.urls import without_login
from pith.settings import Settings
from pith.text import MAX_BODY, one_line, shorten, size_label

USER_AGENT = f"pith/{__version__} (web reader for coding agents)"

_IDLE_POOLS = 8
_IDLE_SECONDS = 60
_NATIVE_CA = 16

_PROXY_FAILED = "The proxy {proxy} did not connect to {host}. Check its address and password, or run: pith doctor"
_CUT_SHORT = "The reply from {host} was cut short or damaged, so none of it is shown. Try again."
_FAILURES: dict[int, tuple[type[PithError], str]] = {
    CurlECode.COULDNT_CONNECT: (Unreachable, "Could not connect to {host}. Check the address, or run: pith doctor"),
    CurlECode.COULDNT_RESOLVE_PROXY: (Unreachable, _PROXY_FAILED),
    CurlECode.PROXY: (Unreachable, _PROXY_FAILED),
    CurlECode.OPERATION_TIMEDOUT: (Timeout, "Timeout: {host} did not answer. Try again, or use another source."),
    CurlECode.PEER_FAILED_VERIFICATION: (
        Unreachable,
        "The certificate of {host} is not trusted: it is expired, for another name or from an unknown authority. "
        "If your network signs its own, set SSL_CERT_FILE to that authority's file.",
    ),
    CurlECode.SSL_CACERT_BADFILE: (BadSettings, "SSL_CERT_FILE or PITH_CA_FILE names no file of PEM certificates."),
    CurlECode.SSL_CONNECT_ERROR: (Unreachable, "The TLS handshake with {host} failed. Does it serve https?"),
    CurlECode.FILESIZE_EXCEEDED: (TooLarge, f"The reply is over the limit of {size_label(MAX_BODY)}. Use another URL."),
    CurlECode.TOO_LARGE: (TooLarge, "The headers from {host} are over the limit of 100 KB each and 300 KB in all."),
    CurlECode.GOT_NOTHING: (Unreachable, "{host} closed the connection without a reply. Try again."),
    CurlECode.PARTIAL_FILE: (Unreadable, _CUT_SHORT),
    CurlECode.RECV_ERROR: (Unreadable, _CUT_SHORT),
    CurlECode.HTTP2_STREAM: (Unreadable, _CUT_SHORT),
    CurlECode.BAD_CONTENT_ENCODING: (Unreadable, _CUT_SHORT),
}


class Transport:
    """Keeps connections open for reuse, in one pool per route: a pin holds for a whole pool."""

    def __init__(self) -> None:
        self._pools: dict[Route, AsyncCurl] = {}
        self._busy: Counter[Route] = Counter()
        self._expiry: asyncio.TimerHandle | None = None
        self._closing: set[asyncio.Task[None]] = set()

    async def send(self, url: URL, request: Request, route: Route, settings: Settings, cookies: Cookies) -> Response:
        curl = _handle(url, request, route, settings, cookies)
        head, body = io.BytesIO(), io.BytesIO()
        try:
            await self._perform(curl, route, head, body)
            status = int(curl.getinfo(CurlInfo.RESPONSE_CODE))  # type: ignore[arg-type]
            if status == 407:
                raise CurlError("", CurlECode.PROXY)
            cookies[:] = curl.getinfo(CurlInfo.COOKIELIST)  # type: ignore[assignment]
            headers = _headers(head)
            return Response(without_login(url), status, headers, _decompressed(body.getvalue(), headers))
        except CurlError as error:
            raise _explain(error, curl, url, route) from None
        finally:
            curl.close()

    async def close(self) -> None:
        if self._expiry:
            self._expiry.cancel()
        self._busy.clear()
        self._retire(keep=0)
        await asyncio.gather(*self._closing)

    async def _perform(self, curl: Curl, route: Route, head: io.BytesIO, body: io.BytesIO) -> None:
        curl.setopt(CurlOpt.HEADERDATA, head)
        curl.setopt(CurlOpt.WRITEDATA, body)
        pool = self._pools[route] = self._pools.pop(route) if route in self._pools else _new_pool()
        self._busy[route] += 1
        try:
            await pool.add_handle(curl)
        except asyncio.CancelledError:
            if self._pools.get(route) is pool:
                pool.remove_handle(curl)
            raise
        finally:
            self._busy -= Counter([route])
            self._retire(keep=_IDLE_POOLS)
            if self._expiry:
                self._expiry.cancel()
            self._expiry = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire, 0)

    def _retire(self, keep: int) -> None:
        idle = [route for route in self._pools if route not in self._busy]
        for route in idle[: max(len(idle) - keep, 0)]:
            closing = asyncio.create_task(self._pools.pop(route).close())  # type: ignore[no-untyped-call]
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)


def _new_pool() -> AsyncCurl:
    with warnings.catch_warnings(action="ignore"):  # On Windows it remarks that it starts a selector thread.
        return AsyncCurl()


def _handle(url: URL, request: Request, route: Route, settings: Settings, cookies: Cookies) -> Curl:
    curl = Curl()
    headers = {**request.headers, **request.credentials}
    if request.as_browser and not settings.user_agent:
        curl.impersonate(DEFAULT_CHROME)
    else:
        headers.setdefault("User-Agent", settings.user_agent or USER_AGENT)
    authorities = _authorities(settings)
    options = {
        CurlOpt.URL: url.href,
        CurlOpt.PROTOCOLS_STR: "http,https",
        CurlOpt.HTTPHEADER: [f"{name}: {one_line(value)}".encode() for name, value in headers.items()],
        CurlOpt.ACCEPT_ENCODING: compression.ACCEPTED,
        CurlOpt.HTTP_CONTENT_DECODING: 0,
        CurlOpt.MAXFILESIZE_LARGE: MAX_BODY,
        CurlOpt.COOKIEFILE: "",
        CurlOpt.NOSIGNAL: 1,
        CurlOpt.PROXY: route.proxy,
        CurlOpt.NOPROXY: "",
        CurlOpt.SUPPRESS_CONNECT_HEADERS: 1,
        CurlOpt.CAINFO: authorities,
        CurlOpt.PROXY_CAINFO: authorities,
    }
    if not ssl.get_default_verify_paths().cafile:  # macOS and Windows keep their authorities in no file.
        options[CurlOpt.SSL_OPTIONS] = _NATIVE_CA
    if not route.proxy:  # The wildcard covers every spelling of the host, so curl never asks DNS itself.
        pinned = ",".join(f"[{address}]" if ":" in address else address for address in route.addresses)
        options[CurlOpt.RESOLVE] = [f"*:{route.port}:{pinned}"]
    if request.method != "GET":
        options[CurlOpt.CUSTOMREQUEST] = request.method
        options[CurlOpt.POSTFIELDSIZE] = len(request.body)
        options[CurlOpt.POSTFIELDS] = request.body
    for option, value in options.items():
        curl.setopt(option, value)
    for cookie in cookies:
        curl.setopt(CurlOpt.COOKIELIST, cookie)
    return curl


def _authorities(settings: Settings) -> str:
    return str(Path(settings.ca_file).expanduser()) if settings.ca_file else DEFAULT_CACERT_NO_ENV


def _headers(head: io.BytesIO) -> dict[str, str]:
    """The last set of headers: early hints come before it."""
    headers: dict[str, str] = {}
    for line in head.getvalue().splitlines():
        if line.startswith(b"HTTP/"):
            headers.clear()
            continue
        raw_name, colon, raw_value = line.partition(b":")
        name, value = raw_name.decode("latin-1").lower(), raw_value.strip().decode("latin-1")
        if name == "location":
            value = quote(raw_value.strip(), safe=bytes(range(33, 127)))
        if colon:
            headers[name] = f"{headers[name]}\n{value}" if name in ("set-cookie", "link") and name in headers else value
    return headers


def _decompressed(body: bytes, headers: dict[str, str]) -> bytes:
    try:
        body = compression.decompress(body, headers.get("content-encoding", ""), MAX_BODY)
    except compression.DAMAGE:
        raise CurlError("", CurlECode.BAD_CONTENT_ENCODING) from None
    if len(body) > MAX_BODY:
        raise CurlError("", CurlECode.FILESIZE_EXCEEDED)
    return body


def _explain(error: CurlError, curl: Curl, url: URL, route: Route) -> PithError:
    """curl's own messages can quote the server or a proxy's password, so only its code is used."""
    code = error.code
    tunnel_refused = int(curl.getinfo(CurlInfo.HTTP_CONNECTCODE)) >= 300  # type: ignore[arg-type]
    if route.proxy and (tunnel_refused or code == CurlECode.COULDNT_CONNECT):
        code = CurlECode.PROXY
    kind, message = _FAILURES.get(code, (Unreachable, f"The exchange with {{host}} failed (curl error {code:d})."))
    return kind(message.format(host=shorten(url.host, 100), proxy=route.proxy.rpartition("@")[2].rpartition("/")[2]))
