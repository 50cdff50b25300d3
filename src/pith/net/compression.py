"""Undoes `Content-Encoding`. curl can too, but it takes a compressed stream that stops early for a whole one."""

import sys
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = "gzip, deflate, br, zstd"
DAMAGE = (EOFError, zlib.error, brotli.error, zstd.ZstdError)


def decompress(body: bytes, encodings: str, limit: int) -> bytes:
    """The body, or more than `limit` bytes of it. Raises one of `DAMAGE`. Like a browser, ignores unknown names."""
    for name in reversed(encodings.lower().replace(",", " ").split()[:4]):
        if not body or len(body) > limit:
            break
        if name in ("gzip", "x-gzip"):
            body = _frames(partial(zlib.decompressobj, 32 + zlib.MAX_WBITS), body, limit)
        elif name == "deflate":  # Sent with or without zlib's header, whose first byte is "x".
            window = zlib.MAX_WBITS if body.startswith(b"x") else -zlib.MAX_WBITS
            body = _frames(partial(zlib.decompressobj, window), body, limit)
        elif name == "zstd":
            body = _frames(zstd.ZstdDecompressor, body, limit)
        elif name == "br":
            stream = brotli.Decompressor()
            body = stream.process(body, output_buffer_limit=limit + 1)
            if len(body) <= limit and not stream.is_finished():
                raise EOFError
    return body


def _frames(new_stream: Callable[[], Any], body: bytes, limit: int) -> bytes:
    """Compressed frames may follow one another. Anything else after the first is ignored."""
    parts, magic = [], body[:2]
    while body.startswith(magic) and limit >= 0:
        stream = new_stream()
        parts.append(stream.decompress(body, limit + 1))
        limit -= len(parts[-1])
        if limit >= 0 and (not stream.eof or len(parts) > 256):
            raise EOFError
        body = stream.unused_data
    return b"".join(parts)
