"""A page's lines of text, with where and how each is set. The order is PDFium's."""

import ctypes
import math
import re

import msgspec
import pypdfium2
from pypdfium2 import raw as pdfium

from pith.text import clean

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_TYPEWRITER = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|sourcecode|cm\w{0,2}tt|[sex][fc]tt|txtt"
)
# A hyphen at the end of a line comes as U+FFFE. It is a real one in `UTF-8`, `non-ASCII` or `--num-callers`.
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*+)[\ufffe\x02]([\w-]*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class Line(msgspec.Struct, gc=False):
    """Distances are in points, from the page's lower left corner."""

    text: str
    left: float
    top: float
    """The baseline of its first character."""
    bottom: float
    """The baseline of its last: lower than `top` where a hyphenated word joins two lines."""
    size: float
    is_code: bool
    heading: int = 0
    """The level of the heading that it is, or 0."""
    main: bool = True


def read(page: pypdfium2.PdfPage) -> list[Line]:
    text_page = page.get_textpage()
    text = text_page.get_text_range(errors="replace")
    characters = _Characters(text_page.raw)
    lines = []
    extra = 0  # PDFium counts in UTF-16 units.
    for found in _LINE.finditer(text):
        written, first = found[0], found.start() + extra
        if not written.isascii():
            extra += len(written.encode("utf-16-le")) // 2 - len(written)
            written = written.translate(_LIGATURES)
        if "\ufffe" in written or "\x02" in written:
            written = _BROKEN_WORD.sub(_joined, written)
        if written := clean(written).strip():
            lines.append(characters.line(written, first, found.end() + extra - 1))
    text_page.close()
    return lines


def _joined(word: re.Match[str]) -> str:
    """Typesetters do not hyphenate a word that has a hyphen already."""
    start, end = word.groups()
    return f"{start}-{end}" if "-" in start + end or end[:1].isupper() or end[:1].isdigit() else start + end


class _Characters:
    """Asking about every character would take ten times as long, so a line is judged by a few."""

    def __init__(self, handle: object) -> None:
        self._handle = handle
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)

    def line(self, text: str, first: int, last: int) -> Line:
        first, last = (pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, at) for at in (first, last))
        (left, top), (_, bottom) = self._origin(first), self._origin(last)
        between = (first + (last - first) * fifth // 5 for fifth in range(1, 5))
        is_code = all(self._is_typewriter(at) for at in (first, last, *between))
        return Line(text, left, top, bottom, round(max(self._size(first), self._size(last)), 1), is_code)

    def _origin(self, at: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._handle, at, self._x, self._y)
        return _finite(self._x.value), _finite(self._y.value)

    def _size(self, at: int) -> float:
        pdfium.FPDFText_GetMatrix(self._handle, at, self._matrix)
        return _finite(abs(pdfium.FPDFText_GetFontSize(self._handle, at)) * math.hypot(self._matrix.c, self._matrix.d))

    def _is_typewriter(self, at: int) -> bool:
        """A space that PDFium inferred has no font, and says nothing either way."""
        has_font = pdfium.FPDFText_GetFontInfo(self._handle, at, self._font, len(self._font), None)
        return not has_font or bool(_TYPEWRITER.search(self._font.value))


def _finite(number: float) -> float:
    return number if math.isfinite(number) else 0
