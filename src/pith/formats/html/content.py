"""Deciding which blocks are the page's content."""

from pith.document import Document
from pith.formats.html import choice, tokens
from pith.formats.html.layout import Layout
from pith.formats.html.model import Model
from pith.formats.html.page import Page
from pith.formats.html.survey import Survey


def mark(page: Page, document: Document, model: Model) -> None:
    if page.blocks:
        survey = Survey(Layout(page, document))
        kept = choice.choose(survey, model.chances(survey, tokens.of_page(survey.layout)))
        for block, is_kept in zip(page.blocks, kept.tolist(), strict=True):
            block.main = is_kept
