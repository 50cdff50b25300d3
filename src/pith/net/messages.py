"""Requests and responses as plain data, so that code which builds or parses them does no I/O."""

import json
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import msgspec

from pith.errors import Unreadable

Cookies = list[bytes]
"""A cookie jar, carried from hop to hop of one call."""


class Request(msgspec.Struct):
    url: str
    method: str = "GET"
    headers: dict[str, str] = {}
    body: bytes = b""
    credentials: dict[str, str] = {}
    """Headers that go to the origin of `url` and never follow a redirect away from it."""
    as_browser: bool = False
    """Send Chrome's TLS hello and headers instead of pith's own name."""

    @classmethod
    def get(cls, url: str, parameters: dict[str, Any], headers: dict[str, str] | None = None) -> "Request":
        """A call to a JSON API. Parameters that are `None` or empty are left out."""
        pairs = {name: json.dumps(value) if isinstance(value, bool) else value for name, value in parameters.items()}
        query = urlencode(_given(pairs))
        return cls(f"{url}?{query}" if query else url, headers={"Accept": "application/json", **(headers or {})})

    @classmethod
    def post(cls, url: str, fields: dict[str, Any], headers: dict[str, str] | None = None) -> "Request":
        """A call to a JSON API with a JSON body. Fields that are `None` or empty are left out."""
        headers = {"Accept": "application/json", "Content-Type": "application/json", **(headers or {})}
        return cls(url, "POST", headers, json.dumps(_given(fields)).encode())


class Response(msgspec.Struct):
    url: str
    """Where the body came from, after redirects and without any user name or password."""
    status: int
    headers: dict[str, str] = {}
    """Names are in lower case. Repeated `set-cookie` and `link` headers are joined by newlines."""
    body: bytes = b""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float | None:
        """The seconds that `Retry-After` asks for, if it makes sense."""
        from email.utils import parsedate_to_datetime

        written = self.headers.get("retry-after", "")
        with suppress(ValueError, OverflowError):
            wait = float(written) if written[:1].isdigit() else parsedate_to_datetime(written).timestamp() - time.time()
            return wait if 0 <= wait < 10**8 else None
        return None

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise Unreadable("malformed reply") from None


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}
