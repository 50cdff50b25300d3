"""Pages that are empty until their scripts run."""

import re

from pith.document import Block, Document

_ENOUGH = 250
"""Characters of content. A page with more is a page, whatever else its scripts would add."""
_SENTENCE = 80

_PLACEHOLDER = re.compile(
    r"(?:enable|turn on|activate|requires?|needs?|without|support|启用|开启|有効|включите)\W.{0,30}?javascript"
    r"(?! (?!(?:to|for|in|on|and|or|enabled|support)\b)[a-z])"
    r"|(?:启用|开启) ?javascript|javascript.{0,30}?(?:required|disabled|enabled|not available|turned off|aktivier|有効)"
    r"|^\W*(?:(?:still |page is )?loading|please wait|redirecting|initiali[sz]ing|正在加载|加载中|読み込み中)"
    r"(?:\W*|[\w ,]{0,30}(?:\.\.\.|…))$|^\{\{.*\}\}$",
    re.IGNORECASE,
)
_EMPTY_MOUNT = re.compile(
    rb"""id=["']?(?:root|app|__next|__nuxt|___gatsby|swagger-ui|redoc[\w-]{0,20}|react-\w{1,20}|svelte|main-app)\b"""
    rb"""[^<>]{0,300}+>\s*+(?:<!--[^>]{0,200}+>\s*+)?</|<(app-root|redoc|rapi-doc|elements-api)\b[^<>]{0,500}+>\s*+</"""
)
_EMPTY_MAIN = re.compile(
    rb"""(?:<main|id=["']?(?:content|main|application|mount|page|view)["' ])[^<>]{0,300}+>\s*+</"""
)
_SMALL_PRINT = re.compile(r"(?i)\buses? cookies|©|all rights reserved|privacy policy")
_SCRIPT = re.compile(rb"<script(?![^<>]{0,200}ld\+json)", re.IGNORECASE)


def is_shell(document: Document, body: bytes) -> bool:
    size = sum(len(block.text) for block in document.blocks if block.main or len(block.text) > _ENOUGH)
    if document.media_type != "text/html" or size > 8 * _ENOUGH:
        return False
    content = _content(document)
    if size <= 4 * _ENOUGH and is_app(body):
        content = [block for block in content if not _SMALL_PRINT.search(block.text)]
    if sum(len(block.text) for block in content) > _ENOUGH:
        return False
    if any(map(_is_placeholder, document.blocks)):
        return not content or bool(_SCRIPT.search(body))
    return bool(_SCRIPT.search(body) and (not content or is_app(body) or _EMPTY_MAIN.search(body)))


def is_app(body: bytes) -> bool:
    """Whether the page has the empty element that a framework fills."""
    return bool(_EMPTY_MOUNT.search(body))


def says_something(document: Document, body: bytes) -> bool:
    """Whether what a shell does hold is worth showing when the rest cannot be had."""
    if not is_app(body) and not any(map(_is_placeholder, document.blocks)):
        return bool(document.main_blocks)
    return any(len(block.text) >= _SENTENCE or block.kind in ("code", "table") for block in _content(document))


def is_empty(document: Document) -> bool:
    return not _content(document)


def _content(document: Document) -> list[Block]:
    blocks = (block for block in document.main_blocks if block.text.strip() and block.text != document.title)
    return [block for block in blocks if not _is_placeholder(block)]


def _is_placeholder(block: Block) -> bool:
    return block.kind != "code" and len(block.text) < 300 and bool(_PLACEHOLDER.search(block.text))
