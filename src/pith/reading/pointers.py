"""Pages that only point at their content: refreshes, frames and Markdown twins."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from pith import formats
from pith.errors import PithError
from pith.net import urls
from pith.net.messages import Response
from pith.text import KB

if TYPE_CHECKING:
    from turbohtml import Document as Tree

_START = 128 * KB
_MENTIONS_REFRESH = re.compile(rb"""-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*(?:[;,]?\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*)))""", re.IGNORECASE)
_STUB = 600
"""Characters. A page with more is read as it is, unless it leaves at once."""
_LONGEST_WAIT = 30
_UNSEEN = "noscript, [hidden], [width='0'], [width='1'], [style*='display:none'], [style*='display: none']"
_ALTERNATE = re.compile(r"""<([^>\n]+)>[^,\n<]*type="?text/markdown""")


def refresh(response: Response) -> str:
    """Where a browser without scripts would go from here, or ""."""
    written = response.headers.get("refresh", "")
    if not response.ok or not (written or _MENTIONS_REFRESH.search(response.body, 0, _START)):
        return ""
    tree = _tree(response)
    meta = tree.select_one('meta[http-equiv="refresh" i][content]')
    if not (parts := _REFRESH.match(written or (meta.attr("content") if meta else "") or "")):
        return ""
    target = _absolute((parts[2] or parts[3] or parts[4] or "").strip(), _base(tree, response))
    is_at_once = int(parts[1]) == 0 and not (meta and meta.closest("noscript"))
    is_stub = int(parts[1]) <= _LONGEST_WAIT and _is_html(response) and _text_size(tree) <= _STUB
    is_elsewhere = urls.page_of(target) != urls.page_of(response.url)
    return (
        target if (is_at_once or is_stub) and (is_elsewhere or (is_stub and "set-cookie" in response.headers)) else ""
    )


def frames(response: Response) -> list[str]:
    """The addresses of the frames that can be seen."""
    tree = _tree(response)
    sources = [frame.attr("src") for frame in tree.select("frame, iframe") if not frame.closest(_UNSEEN)]
    return list(dict.fromkeys(_others(sources, _base(tree, response), response)))


def markdown_twin(response: Response) -> str:
    tree = _tree(response)
    declared = [link.attr("href") for link in tree.select('link[rel~="alternate"][type="text/markdown"]')]
    declared += _ALTERNATE.findall(response.headers.get("link", "")[: 8 * KB])
    return next(_others(declared, _base(tree, response), response), "")


def _others(references: list[str | None], base: str, response: Response) -> Iterator[str]:
    targets = (urls.page_of(_absolute(reference, base)) for reference in references if reference)
    return (target for target in targets if target and target != urls.page_of(response.url))


def _is_html(response: Response) -> bool:
    return formats.identify(response.body, response.url, response.headers.get("content-type", "")).format == "html"


def _tree(response: Response) -> "Tree":
    import turbohtml

    return turbohtml.parse(response.body[:_START] if _is_html(response) else b"", detect_encoding=True, positions=False)


def _text_size(tree: "Tree") -> int:
    tree.remove("script, style")
    return sum(map(len, tree.stripped_strings))


def _base(tree: "Tree", response: Response) -> str:
    base = tree.select_one("base[href]")
    return (base and _absolute(base.attr("href") or "", response.url)) or response.url


def _absolute(reference: str, base: str) -> str:
    with suppress(PithError):
        return urls.parse(reference, base).href
    return ""
