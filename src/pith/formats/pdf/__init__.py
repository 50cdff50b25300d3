"""A PDF's text, page by page, with its bookmarks as headings."""

import math
import re
import threading
from collections import defaultdict
from contextlib import closing, suppress
from itertools import islice

import pypdfium2
from pypdfium2 import raw as pdfium

from pith.document import Block, Document
from pith.errors import TooLarge, Unreadable
from pith.formats.pdf import layout, lines, outline
from pith.text import one_line, shorten

MAX_PAGES = 20_000

_MAX_BOOKMARKS = 100_000
_MAX_BOOKMARKS_A_PAGE = 100
_DAMAGED = "The PDF is damaged or cut short, so it cannot be read. Use another source."
_PDFIUM = threading.Lock()  # The library is not thread-safe.


def parse(body: bytes, url: str = "", media_type: str = "application/pdf") -> Document:
    document = Document(url, media_type=media_type)
    with _PDFIUM, closing(_open(body)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise TooLarge(f"The PDF has {len(pdf):,} pages, over the limit of {MAX_PAGES:,}.")
        pages = _pages(pdf, document.notes)
        bookmarks = _bookmarks(pdf)
        _describe(pdf, document)
    if b"%%EOF" not in body[-4096:]:
        document.notes.append("The PDF has no proper end, so it may be cut short.")
    size = outline.body_size(pages)
    outline.mark_running_heads(pages, size)
    if not bookmarks:
        outline.mark_large_type(pages, size)
    document.title = document.title or _largest_line(pages[0], size)
    for index, page in enumerate(pages):
        if index in bookmarks:
            outline.mark_bookmarks(page, bookmarks[index][:_MAX_BOOKMARKS_A_PAGE])
        label = f"[Page {index + 1}]"
        document.blocks += [Block("paragraph", label, label, anchor=f"page={index + 1}"), *layout.blocks(page)]
    return document


def _open(body: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is encrypted: it needs a password. Use another source.") from None
        raise Unreadable(_DAMAGED) from None


def _pages(pdf: pypdfium2.PdfDocument, notes: list[str]) -> list[list[lines.Line]]:
    pages: list[list[lines.Line]] = [[] for _ in range(len(pdf))]
    scanned, damaged = [], []
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as page:
                pages[index] = lines.read(page)
                if not pages[index] and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(index + 1)
        except pypdfium2.PdfiumError:
            damaged.append(index + 1)
    if not any(pages):
        if scanned:
            raise Unreadable("The PDF is scanned: its pages are pictures, and pith does no OCR. Use another source.")
        raise Unreadable(_DAMAGED if damaged else "The PDF has no text: its pages are blank or drawn.")
    for numbers, fault in ((scanned, "are scanned or only pictures"), (damaged, "are damaged")):
        if numbers:
            notes.append(f"No text from pages that {fault}: {shorten(', '.join(map(str, numbers)), 60)}")
    return pages


def _bookmarks(pdf: pypdfium2.PdfDocument) -> dict[int, list[outline.Bookmark]]:
    by_page = defaultdict(list)
    with suppress(pypdfium2.PdfiumError, UnicodeError):
        for mark in islice(pdf.get_toc(), _MAX_BOOKMARKS):
            title, place = shorten(one_line(mark.get_title()), 300), mark.get_dest()
            if title and place and (index := place.get_index()) is not None:
                mode, view = place.get_view()
                tops = {pdfium.PDFDEST_VIEW_XYZ: view[1:2], pdfium.PDFDEST_VIEW_FITH: view[:1]}.get(mode, [])
                top = next(filter(None, tops), math.inf)
                by_page[index].append(outline.Bookmark(title, min(mark.level + 1, 6), top))
    return by_page


def _describe(pdf: pypdfium2.PdfDocument, document: Document) -> None:
    with suppress(UnicodeError):
        title, author, created = (one_line(pdf.get_metadata_value(key)) for key in ("Title", "Author", "CreationDate"))
        is_file_name = re.search(r"(?i)\.(docx?|dvi|pdf|tex|indd|pptx?)$|^untitled", title)
        document.title, document.author = "" if is_file_name else shorten(title, 500), shorten(author, 200)
        if day := re.match(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)", created, re.ASCII):
            document.published = "-".join(day.groups())


def _largest_line(page: list[lines.Line], body_size: float) -> str:
    """A title is the largest type on the first page, other than a stamp that runs up the margin."""
    level = [line for line in page if line.bottom <= line.top + line.size and line.size > body_size]
    largest = max((line.size for line in level), default=0)
    return shorten(one_line(" ".join([line.text for line in level if line.size == largest][:3])), 300)
