"""The text that a script-built page carries as data: JSON-LD, a framework's state, or Markdown for a viewer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import turbohtml

from pith.document import Document
from pith.formats.draft import Draft

_ENOUGH = 200
_SHORTEST = 40
_CONTENT_KEY = re.compile(
    r"(?:article|post|page|raw|rendered)?_?(?:body|content|text|html|markdown|md|rendered)(?:_?(?:html|markdown))?",
    re.IGNORECASE,
)
# What the page's own interface says, in every state that it can be in.
_INTERFACE_KEY = re.compile(
    "(?i)i18n|intl|locale|translation|messages|consent|cookie|shortcode|footer|banner|modal|announcement"
)
_ASSIGNMENT = re.compile(r"(?:window\.|var |self\.)_\w{1,40}\s*=\s*(?=\{)")
_TAG = re.compile(r"</(?:p|div|h\d|li|pre|td)>")
_CODE = re.compile(r"\s*(?:[{\[]++\"|\(?function\b|\"use strict|<(?:svg|script|style)|[.#@:][\w-]+ ?\{)")


def parse(source: str, url: str = "") -> Document:
    """A document with no blocks if the page carries too little."""
    draft = Draft(Document(url))
    for text in dict.fromkeys(_texts(turbohtml.parse(source, positions=False))):
        (draft.html if _TAG.search(text) and "```" not in text else draft.markdown)(text)
    document = draft.finish()
    return document if sum(len(block.text) for block in document.blocks) >= _ENOUGH else Document(url)


def _texts(tree: turbohtml.Document) -> Iterator[str]:
    for script in tree.select("script, textarea[data-template]"):
        kind = script.attr("type") or ""
        if "markdown" in kind or script.tag == "textarea":
            yield script.text
        elif assignment := re.match(r"\s*", script.text) if "json" in kind else _ASSIGNMENT.search(script.text):
            with suppress(ValueError, RecursionError):
                yield from _content(json.JSONDecoder().raw_decode(script.text, assignment.end())[0])


def _content(data: object) -> Iterator[str]:
    waiting: list[tuple[str, object]] = [("", data)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [pair for pair in reversed(value.items()) if not _INTERFACE_KEY.search(pair[0])]
        elif isinstance(value, list):
            waiting += [(key, item) for item in reversed(value)]
        elif isinstance(value, str) and _CONTENT_KEY.fullmatch(key) and _is_prose(value):
            yield value


def _is_prose(text: str) -> bool:
    return len(text) >= _SHORTEST and not _CODE.match(text) and (" " in text or not text.isascii())
