"""Formulas as their TeX source."""

import re

from turbohtml import Element, Text

from pith.formats.html.inline import fold

_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|\{\\(?:display|text)style (.*)\}")
_DISPLAY_CLASSES = ("katex-display", "display", "mwe-math-element-block")
_MAX_DEPTH = 40
_MATHML = {
    ("mfrac", 2): r"\frac{{{}}}{{{}}}",
    ("mroot", 2): r"\sqrt[{1}]{{{0}}}",
    ("msub", 2): "{}_{{{}}}",
    ("msup", 2): "{}^{{{}}}",
    ("munder", 2): "{}_{{{}}}",
    ("mover", 2): "{}^{{{}}}",
    ("msubsup", 3): "{}_{{{}}}^{{{}}}",
    ("munderover", 3): "{}_{{{}}}^{{{}}}",
}
_MATHML_LISTS = {
    "msqrt": (r"\sqrt{", "", "}"),
    "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""),
    "mfenced": ("(", ", ", ")"),
}


def read(element: Element) -> tuple[str, str] | None:
    """The TeX and the Markdown of a formula by KaTeX, MathJax, MediaWiki or Sphinx, or in MathML."""
    math = element if element.tag == "math" else element.find("math")
    number = element.select_one(".eqno") if element.tag == "div" else None
    tex = fold(_source(element, math, number.text if number else ""))
    if not tex:
        return None
    is_display = (
        element.tag == "div"
        or element.attr("display-mode") is not None
        or tex.startswith(("\\[", "$$"))
        or any(map(element.has_class, _DISPLAY_CLASSES))
        or (math is not None and math.attr("display") == "block")
    )
    if delimited := _DELIMITED.fullmatch(tex):
        tex = delimited[delimited.lastindex or 0].strip()
    if number:
        tex += rf" \tag{{{fold(number.text).strip('()¶#')}}}"
    return tex, f"$${tex}$$" if is_display else f"${tex}$"


def _source(element: Element, math: Element | None, number: str) -> str:
    if math is not None:
        annotation = math.select_one("annotation[encoding*=tex i]")
        return annotation.text if annotation else math.attr("alttext") or _from_mathml(math, 0)
    if image := element if element.tag == "img" else element.find("img"):
        return image.attr("alt") or "" if not element.text.strip() else ""
    if stripped := element.select_one(".katex-mathml"):  # CSDN removes the MathML tags, which leaves the TeX last.
        return stripped.text.strip().rpartition("\n")[2]
    text = element.text.replace(number, "", 1).strip()
    is_tex = element.tag in ("tex-math", "embed-katex") or text.startswith(("\\(", "\\[", "\\begin", "$"))
    return element.attr("data-latex") or element.attr("data-tex") or (text if is_tex else "")


def _from_mathml(element: Element, depth: int) -> str:
    if depth > _MAX_DEPTH:
        return element.text
    parts = [
        _from_mathml(node, depth + 1) if isinstance(node, Element) else node.data.strip()
        for node in element
        if (isinstance(node, Element) and not node.tag.startswith("annotation"))
        or (isinstance(node, Text) and node.data.strip())
    ]
    if template := _MATHML.get((element.tag, len(parts))):
        return template.format(*parts)
    opening, separator, closing = _MATHML_LISTS.get(element.tag, ("", "", ""))
    return opening + separator.join(parts) + closing
