"""A small internet on loopback: one server that is both the user's proxy and every site behind it, over real TLS."""

import json
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme


@dataclass
class Seen:
    """A request that arrived. Header names are in lower case."""

    method: str
    url: str
    headers: dict
    body: bytes
    connection: BaseHTTPRequestHandler = field(repr=False)

    @property
    def host(self):
        return urlsplit(self.url).hostname

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` may be bytes, text (sent as HTML) or data (sent as JSON)."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = ""
    delay: float = 0


def redirect(url, status=302, **headers):
    return Reply(status=status, headers={"Location": url, **headers})


def hang(seen):
    """Say nothing until the client gives up."""
    with suppress(OSError):
        seen.connection.rfile.read(1)


@cache
def authority():
    return trustme.CA()


@cache
def tls_for(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority().issue_cert(host).configure_cert(context)
    return context


class Internet(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, host="127.0.0.1", port=0, tls=False):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Handler)
        self.tls = tls
        self.address = f"{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"
        self.url = f"http://{self.address}"
        self.routes = {}
        self.requests = []
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, url, answer=b"", **options):
        """Answer `url` (with or without its query; a final `*` matches anything) and return it.

        `answer` is a body, a `Reply`, or a function of the request that returns one of those, or `None` after
        writing to the connection itself. A bare path belongs to this server's own loopback address.
        """
        url = self.url + url if url.startswith("/") else url
        self.routes[url] = Reply(answer, **options) if options else answer
        return url

    def seen(self, host):
        return [request for request in self.requests if request.host == host]

    def answer(self, seen):
        self.requests.append(seen)
        wild = (url for url in reversed(self.routes) if url.endswith("*") and seen.url.startswith(url[:-1]))
        url = next((url for url in (seen.url, seen.url.partition("?")[0], *wild) if url in self.routes), None)
        answer = self.routes.get(url, Reply("<h1>Not Found</h1>", 404))
        return answer(seen) if callable(answer) else answer

    def server_bind(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)  # The base class would also look its own name up in DNS.
        self.server_address = self.socket.getsockname()

    def handle_error(self, request, client_address):
        with suppress(OSError):  # Clients hang up on purpose.
            raise

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.socket.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    scheme = "http"

    def setup(self):
        if self.server.tls and self.scheme == "http":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.sni_callback = lambda tls, name, _: setattr(tls, "context", tls_for(name or "127.0.0.1"))
            self.request, self.scheme = context.wrap_socket(self.request, server_side=True), "https"
        super().setup()

    def finish(self):
        super().finish()
        self.request.close()

    def do_CONNECT(self):
        self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        host = self.path.rpartition(":")[0].strip("[]").rstrip(".")
        self.request, self.scheme = tls_for(host).wrap_socket(self.request, server_side=True), "https"
        self.setup()
        self.close_connection = False

    def do_GET(self):
        url = self.path if "://" in self.path[:8] else f"{self.scheme}://{self.headers['Host']}{self.path}"
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        reply = self.server.answer(Seen(self.command, url, headers, body, self))
        if reply is None:
            self.close_connection = True
        else:
            self.send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def send(self, reply):
        self.server.stopped.wait(reply.delay)
        body, kind = reply.body, ""
        if isinstance(body, str):
            body, kind = body.encode(), "text/html; charset=utf-8"
        elif not isinstance(body, bytes):
            body, kind = json.dumps(body).encode(), "application/json"
        self.send_response_only(reply.status)
        for name, value in {"Content-Type": reply.type or kind, "Content-Length": len(body), **reply.headers}.items():
            if value != "":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
