"""Which handler reads which element. A class comes before a tag, and a tag before a role."""

from functools import lru_cache
from typing import TypeVar

from turbohtml import Element

from pith.formats.html import code, spans, structure, visible
from pith.formats.html.reader import INLINE, Chooser, Handler, Reader, Rules

Rule = TypeVar("Rule")


def _each(entries: dict[str, Rule]) -> dict[str, Rule]:
    return {name: rule for names, rule in entries.items() for name in names.split()}


def _skip(reader: Reader, element: Element) -> None:
    """Neither the element nor its children are read."""


def _on(tags: str, handler: Handler) -> Chooser:
    """A class means something else on other tags: `latex` on a `pre` is code, and `warning` on a `tr` is a colour."""
    return lambda element: handler if element.tag in tags.split() else None


def _if_shut(element: Element) -> Handler | None:
    return None if element.tag == "body" or visible.can_open(element) else _skip


def _if_gutter(element: Element) -> Handler | None:
    return _skip if element.closest("table, .highlight, .line-numbers-mode") and code.is_gutter(element) else None


def _if_typeset(element: Element) -> Handler | None:
    """MathJax 2 puts what it drew just before the source."""
    source = element.next_sibling
    return _skip if isinstance(source, Element) and source.tag == "tex-math" else None


def _if_listing(element: Element) -> Handler | None:
    return structure.preformatted if element.tag not in INLINE and code.is_listing(element) else None


_BY_TAG: dict[str, Handler] = _each(
    {
        "b strong": spans.styled("bold"),
        "summary": spans.summary,
        "i em": spans.styled("italic"),
        "s del strike": spans.styled("struck"),
        "kbd samp tt": spans.styled("code"),
        "q": spans.styled("quoted"),
        "sup": spans.styled("raised"),
        "sub": spans.styled("lowered"),
        "a": spans.link,
        "br": spans.line_break,
        "img": spans.image,
        "input": spans.checkbox,
        "cite": spans.citation,
        "math tex-math mjx-container math-renderer embed-katex": spans.formula,
        "h1 h2 h3 h4 h5 h6": structure.heading,
        "dt": structure.term,
        "dd": structure.definition,
        "ul ol menu": structure.items,
        "li": structure.item,
        "blockquote": structure.quote,
        "pre xmp listing plaintext": structure.preformatted,
        "code": structure.code_span,
        "table": structure.table,
        "tr": structure.row,
        "td th": structure.cell,
    }
)
_BY_ROLE: dict[str, Handler] = _each(
    {
        "heading": structure.heading,
        "table grid": structure.table,
        "row": structure.row,
        "cell gridcell columnheader rowheader": structure.cell,
    }
)
_BY_CLASS: dict[str, Chooser] = _each(
    {
        "katex katex-display math arithmatex mwe-math-element latex ztext-math": _on("div span img p", spans.formula),
        "admonition theme-admonition markdown-alert callout admonitionblock": _on("div aside section", structure.quote),
        "note tip warning caution important notecard custom-block": _on("div aside", structure.quote),
        "alert-info alert-warning alert-danger starlight-aside": _on("div aside", structure.quote),
        "msg": _on("aside", structure.quote),
        "footnote footnote-definition": _on("aside div", structure.footnote),
        "admonition-title markdown-alert-title callout-title custom-block-title": _on(
            "div p span", spans.styled("bold")
        ),
        "memproto member-signature": _on("div", structure.signature),
        "MathJax_Preview viewcode-link test-arrow mw-editsection mw-cite-backlink msg-symbol": _on("span a", _skip),
        "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display": _if_typeset,
        "material-icons material-symbols-outlined": _on("span i", _skip),
        "fragment syntaxhighlighter js-file-line-container CodeMirror-code cm-content w3-code": _if_listing,
        "view-lines ace_text-layer crayon-pre urvanov-syntax-highlighter-pre": _on("div", structure.preformatted),
        " ".join(code.GUTTERS): _if_gutter,
    }
)
_TELLING = frozenset(_BY_CLASS) | visible.HIDING_CLASSES


@lru_cache(2048)
def _by_class(classes: str) -> Chooser | None:
    names = classes.split()
    if _TELLING.isdisjoint(names):
        return None
    return _if_shut if visible.hides(classes) else next(filter(None, map(_BY_CLASS.get, names)), None)


RULES = Rules(_BY_TAG, _BY_ROLE, _by_class)
