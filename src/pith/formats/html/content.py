"""Deciding which blocks are the page's content."""

from pith.document import Document
from pith.formats.html import choice, tokens
from pith.formats.html.layout import Layout
from pith.formats.html.model import Model
from pith.formats.html.page import Page
from pith.formats.html.survey import Survey

MAX_BLOCKS = 30_000
"""A longer page is nearly all content, and measuring it would only cost time and memory."""


def mark(page: Page, document: Document, model: Model) -> None:
    if len(page.blocks) > MAX_BLOCKS:
        _drop_navigation(page)
    elif page.blocks:
        survey = Survey(Layout(page, document))
        kept = choice.choose(survey, model.chances(survey, tokens.of_page(survey.layout)))
        for block, is_kept in zip(page.blocks, kept.tolist(), strict=True):
            block.main = is_kept


def _drop_navigation(page: Page) -> None:
    for box in page.boxes:
        if box.tag in ("nav", "footer") and page.blocks[box.start].main and box.end - box.start < MAX_BLOCKS / 2:
            for block in page.blocks[box.start : box.end]:
                block.main = False
