"""Bytes in, a `Document` out. Nothing here touches the network, the disk or the clock."""

from collections.abc import Callable
from importlib import import_module

from pith.document import Document
from pith.errors import TooLarge
from pith.formats.kinds import Kind, identify
from pith.text import MAX_BODY, size_label

__all__ = ["Kind", "as_sent", "decode", "extract", "identify", "parse"]

_FROM_BYTES = ("pdf", "office", "image", "binary")


def extract(body: bytes | str, *, url: str = "", media_type: str = "") -> Document:
    """Read a body that you already have. `media_type` is its `Content-Type`, with any charset."""
    return parse(body, url, identify(body, url, media_type))


def parse(body: bytes | str, url: str, kind: Kind) -> Document:
    """Each format is the module of that name, imported when it is first met."""
    if len(body) > MAX_BODY:
        raise TooLarge(f"The file is over the limit of {size_label(MAX_BODY)}.")
    read: Callable[..., Document] = import_module(f"pith.formats.{kind.format}").parse
    if kind.format == "html":
        return read(body, url, kind.charset or None)
    if kind.format in _FROM_BYTES:
        return read(body, url, kind.media_type)
    return read(decode(body, kind.charset), url)


def as_sent(kind: Kind) -> Kind:
    """How to show a body without interpreting it."""
    return kind._replace(format="binary" if kind.format in _FROM_BYTES else "plain")


def decode(body: bytes | str, charset: str = "") -> str:
    """Text by a browser's rules: the byte-order mark, then the declared charset, then the bytes themselves."""
    if isinstance(body, str):
        return body
    from turbohtml.detect import detect

    match = detect(body)
    try:
        return body.decode(f"whatwg-{charset}" if charset and not match.bom else match.codec or "utf-8", "replace")
    except LookupError:  # Browsers ignore a charset that they do not know.
        return decode(body)
