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
# A hyphen at the end of a line comes as U+FFFE. Inside a name such as `UTF-8` or `non-ASCII` it is a real one.
_REAL_HYPHEN = re.compile(r"[\ufffe\x02](?=[A-Z\d])")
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
        if written := clean(_REAL_HYPHEN.sub("-", written)).strip():
            lines.append(characters.line(written, first, found.end() + extra - 1))
    text_page.close()
    return lines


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
