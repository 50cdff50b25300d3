"""The page's own style sheets, as far as they hide things for good."""

import re
from collections import Counter
from collections.abc import Iterator

from turbohtml import Element

MAX_LENGTH = 20_000
"""Characters in all of a page's sheets. More than this is a framework, whose scripts show what its rules hide."""
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.S)
_NAME = re.compile(r"[.#][A-Za-z_][\w-]*", re.ASCII)
_PIECE = re.compile(r"([^{}]*)([{}]|$)")


def sole_rules(root: Element) -> Iterator[tuple[str, str]]:
    """The selector and declarations of each unconditional rule for a class or id that no other rule mentions."""
    sheets = [(sheet, sheet.text) for sheet in root.iter_elements("style")]
    if sum(len(text) for _, text in sheets) > MAX_LENGTH:
        return
    mentions = Counter(name for _, text in sheets for name in _NAME.findall(text))
    for sheet, text in sheets:
        if sheet.attr("media") in (None, "all", "screen") and not sheet.closest("noscript, template"):
            for selectors, declarations in _top_rules(_COMMENT.sub("", text)):
                names = map(str.strip, selectors.split(","))
                yield from ((name, declarations) for name in names if mentions[name] == 1)


def _top_rules(css: str) -> Iterator[tuple[str, str]]:
    depth, selectors = 0, ""
    for text, brace in _PIECE.findall(css):
        if brace == "}" and selectors:
            yield selectors, text
        selectors = text if brace == "{" and depth == 0 else ""
        depth += 1 if brace == "{" else -1
