"""Handlers for the elements of running text."""

import re
from itertools import islice

from turbohtml import Element, Text

from pith.formats.html import formulas, inline
from pith.formats.html.reader import Handler, Reader

_PERMALINK_TEXTS = frozenset(["", "¶", "#", "§", "🔗", "↩", "↩︎", "↑", "^", "⚓", "⚓︎", "◆", "\uf0c1", "Permalink"])
_FOOTNOTE_LABEL = re.compile(r"\[?(\w{1,3})\]?").fullmatch


def styled(style: str) -> Handler:
    """The handler that writes an element in one of `inline.STYLES`."""
    wrap = inline.STYLES[style]

    def handle(reader: Reader, element: Element) -> None:
        is_new = not (style == "bold" and reader.kind == "heading") and reader.run.open(style, wrap)
        reader.descend(element)
        if is_new:
            reader.run.close(style)

    return handle


def summary(reader: Reader, element: Element) -> None:
    """The label of a collapsed section is set in bold, unless it is a heading already."""
    is_new = not element.select_one("h1, h2, h3, h4, h5, h6") and reader.run.open("bold", inline.STYLES["bold"])
    reader.descend(element)
    if is_new:
        reader.run.close("bold")


def link(reader: Reader, element: Element) -> None:
    href, run = element.attr("href"), reader.run
    if href is None:
        if name := element.attr("name"):
            reader.ids.append((name, len(reader.blocks)))
        reader.descend(element)
        return
    href = href.strip()
    target = reader.links.target(href)
    if not target and "#" in href and _is_marker(reader, element, href.partition("#")[2]):
        return
    is_in_prose = run.is_started and run.has_words()
    if (
        not run.styles and len(element) == 1 and type(only := element[0]) is Text
    ):  # As most are, so it pays to be quick.
        run.add_wrapped(only.data, lambda label: _linked(reader, label, href, target, is_in_prose))
        return

    def wrap(label: str) -> str:
        nonlocal target
        markdown = _linked(reader, label, href, target, is_in_prose)
        if markdown is not label:  # A link that spans blocks is written on the first.
            target = ""
        return markdown

    is_new = run.open("link", wrap)
    reader.descend(element)
    if is_new:
        run.close("link")


def _linked(reader: Reader, label: str, href: str, target: str, is_in_prose: bool) -> str:
    """Count a link, and write it if it is worth its bytes: not around a bare image, nor twice in prose."""
    place = reader.place
    place.links += 1
    place.linked += len(label)
    place.href = place.href or href
    if not target or (label[-1] == "]" and label.startswith("[image: ")):
        return label
    if is_in_prose:
        if (label, target) in reader.cited:
            return label
        reader.cited.add((label, target))
    return inline.link(label, target)


def _is_marker(reader: Reader, element: Element, name: str) -> bool:
    """Deal with a link within the page if it is a permalink, a footnote's reference or the way back from one."""
    if len(element) > 3 or "link" in reader.run.styles:
        return False
    text = inline.fold(element.text)
    if (text in _PERMALINK_TEXTS or (text == "link" and reader.kind == "heading")) and not element.find("img"):
        if reader.kind != "paragraph" and name and "%" not in name:
            reader.anchor = name
        return True
    label = _FOOTNOTE_LABEL(text)
    if label and (
        "raised" in reader.run.styles or element.find("sup") or "footnote-ref" in (element.attr("class") or "")
    ):
        reader.footnotes[name] = label[1]
        reader.run.add(text, f"[^{label[1]}]")
        return True
    return False


def line_break(reader: Reader, element: Element) -> None:
    """One ends the line, and a second the paragraph."""
    run = reader.run
    if "link" in run.styles or reader.kind == "heading":
        run.write(" ")
    elif not run.end_line() and run.lines:
        reader.flush()


def image(reader: Reader, element: Element) -> None:
    reader.place.images += 1
    alt = inline.fold(element.attr("alt") or "")
    if not alt or _is_fallback(element):
        return
    if element.attr("eeimg"):  # Zhihu's formulas.
        formula(reader, element)
    elif len(alt) < 3 and not alt.isascii() and not alt.isalnum():  # An emoji.
        reader.run.write(alt)
    elif not alt.startswith("data:") and reader.kind != "heading":
        reader.run.add(" ", f" [image: {inline.escape(alt.replace('[', '(').replace(']', ')'))}] ")


def _is_fallback(image: Element) -> bool:
    """Whether this is the `noscript` copy of an image that loads lazily."""
    wrapper = image.parent
    if not (isinstance(wrapper, Element) and wrapper.tag == "noscript"):
        return False
    beside = (*islice(wrapper.previous_siblings, 2), *islice(wrapper.next_siblings, 2))
    return any(isinstance(node, Element) and node.attr("alt") == image.attr("alt") for node in beside)


def citation(reader: Reader, element: Element) -> None:
    """Forums open a quotation with "Ann wrote:", on a line that only their style sheet ends."""
    reader.descend(element)
    if element.text.endswith((":", "：")):
        reader.run.write(" ")


def checkbox(reader: Reader, element: Element) -> None:
    if reader.margin.marker and element.attr("type") == "checkbox" and element.attr("disabled") is not None:
        reader.run.add("", "[ ] " if element.attr("checked") is None else "[x] ")


def formula(reader: Reader, element: Element) -> None:
    if found := formulas.read(element):
        reader.run.add(*found)
    else:
        reader.descend(element)
