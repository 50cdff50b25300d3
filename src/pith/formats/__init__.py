"""Bytes in, a `Document` out. Nothing here touches the network, the disk or the clock."""

from pith.document import Document


def extract(body: bytes | str, *, url: str = "", media_type: str = "") -> Document:
    """Read a body that you already have. `media_type` is its `Content-Type`, with any charset."""
    from pith.formats import markdown, plain

    kind, _, charset = media_type.partition("; charset=")
    if kind == "text/html":
        from pith.formats import html

        return html.parse(body, url, charset or None)
    source = body if isinstance(body, str) else body.decode(errors="replace")
    return (markdown if kind == "text/markdown" else plain).parse(source, url)
