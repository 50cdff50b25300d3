"""What a body is, judged by its bytes first, then its declared type, then its name."""

import re
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

Format = Literal[
    "html", "embedded", "markdown", "plain", "json", "notebook", "xml", "feed", "pdf", "office", "image", "binary"
]


class Kind(NamedTuple):
    format: Format
    media_type: str
    charset: str = ""


_SIGNATURES: dict[bytes, Kind] = {
    rb"[\s\0\xef\xbb\xbf]{0,1024}%PDF-\d": Kind("pdf", "application/pdf"),
    rb"\x89PNG\r\n": Kind("image", "image/png"),
    rb"\xff\xd8\xff": Kind("image", "image/jpeg"),
    rb"GIF8[79]a": Kind("image", "image/gif"),
    rb"RIFF....WEBP": Kind("image", "image/webp"),
    rb"PK\x03\x04": Kind("office", "application/zip"),
    rb"\xd0\xcf\x11\xe0": Kind("office", "application/x-ole-storage"),
    rb"\{\\rtf1": Kind("office", "application/rtf"),
    rb"\x1f\x8b": Kind("binary", "application/gzip"),
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES), re.DOTALL)
_MEDIA_TYPE = re.compile(r"\s*([\w.+-]{1,60}/[\w.+-]{1,100})", re.ASCII)
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.ASCII)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROLS = bytes({*range(32)} - {*b"\a\b\t\n\v\f\r\x1b"})
_PROLOG = r"(?:\s|<\?[^>]*+>|<!--.*?-->)*+"
_HTML = re.compile(rf"{_PROLOG}<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
_HTML_PIECE = re.compile(rf"{_PROLOG}<(?:div|p|h\d|main|article|table|ul|pre|title|meta|script|a)[\s>]", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"<(?:!doctype html|!--|html|head|body|meta|script|style|div|span|p|br|hr|h\d|a|b|i|img|pre|table|ul|li|font)"
    r"[\s/>]",
    re.IGNORECASE,
)
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_XML_CHARSET = re.compile(r"<\?xml[^>]{0,100}?encoding=[\"']([\w.:-]{1,40})", re.ASCII)
_FEED = re.compile(rf"{_PROLOG}(?:<!DOCTYPE[^>]*>\s*)?<(?:rss|feed|rdf:RDF[^>]*purl\.org/rss/1\.0/)\W", re.DOTALL)
_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells"\s*:\s*\[\s*\{.*"cell_type"|nbformat")', re.DOTALL)
_MARKDOWN_NAMES = (".md", ".markdown", ".mdx", "/llms.txt", "/llms-full.txt")
_SAYS_NOTHING = ("", "application/octet-stream", "binary/octet-stream", "application/unknown", "application/pdf")


def identify(body: bytes | str, url: str = "", content_type: str = "") -> Kind:
    content_type = content_type.lower()
    declared = found[1] if (found := _MEDIA_TYPE.match(content_type)) else ""
    charset = found[1] if (found := _CHARSET.search(content_type)) else ""
    start = body[:4096]
    if isinstance(start, bytes):
        if signature := _SIGNATURE.match(start):
            return list(_SIGNATURES.values())[(signature.lastindex or 0) - 1]
        if declared == "application/pdf" and b"%PDF-" in start[:1024]:
            return Kind("pdf", declared)
        if not start.startswith(_UTF16_MARKS) and "utf-16" not in charset and _is_binary(start):
            is_honest = declared and not declared.startswith("text/")
            return Kind("binary", declared if is_honest else "application/octet-stream")
        start = start.decode("ascii", errors="ignore").replace("\0", "")
        if not charset and (found := _XML_CHARSET.match(start)) and "utf" not in found[1].lower():
            charset = found[1].lower()
    return Kind(_text_format(start.lstrip("\ufeff"), _path(url), declared), declared, charset)


def _is_binary(start: bytes) -> bool:
    """Compressed data is one tenth control bytes. Text has a stray one at most."""
    return len(start) - len(start.translate(None, _CONTROLS)) > max(len(start) / 50, 1)


def _text_format(start: str, path: str, declared: str) -> Format:
    if declared in ("text/markdown", "text/x-markdown"):
        return "html" if _HTML.match(start) else "markdown"
    if declared != "text/plain" and _FEED.match(start):
        return "feed"
    is_json = bool(_JSON.match(start))
    if declared in ("text/html", "application/xhtml+xml") and not is_json:
        is_other = start.startswith("<?xml") or ("\n" in start.strip() and not start.lstrip().startswith("<"))
        if not is_other or _HTML_TAG.search(start):
            return "html"
    if path.endswith(_MARKDOWN_NAMES):
        return "markdown"
    if path.endswith(".ipynb") or _NOTEBOOK.match(start):
        return "notebook"
    if is_json or declared.endswith("json"):
        return "json"
    if declared in _SAYS_NOTHING and (_HTML_PIECE.match(start) or path.endswith((".html", ".htm"))):
        return "html"
    if _HTML.match(start) and (declared.endswith("xml") or not declared.startswith("text/")):
        return "html"
    if declared.endswith("xml") or start.startswith("<?xml"):
        return "xml"
    return "markdown" if not declared and not path.rpartition("/")[2].count(".") and start[:2] == "# " else "plain"


def _path(url: str) -> str:
    try:
        return urlsplit(url).path.lower()
    except ValueError:
        return ""
