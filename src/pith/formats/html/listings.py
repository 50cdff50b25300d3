"""What sites put around a code block: a bar that names its language, and a column of line numbers."""

from itertools import islice

from turbohtml import Element, Node

from pith.formats.html import code


def undress(pre: Element) -> None:
    inner = pre.find("code") or pre
    for node in (inner, *islice(inner.ancestors, 3)):
        if bar := _beside(node, before=True):
            _drop_bar(bar, pre)
            return
        if isinstance(node, Element) and node.tag == "td" and _is_number_column(pre, node):
            pre.extract()
            return


def _is_number_column(pre: Element, cell: Element) -> bool:
    """Numbers that count up, in a first row, to the left of as many lines of code."""
    if _beside(cell.parent or cell, before=True):
        return False
    neighbour = _beside(cell, before=False)
    listing = neighbour.find("pre") if neighbour else None
    numbers = pre.text.split() if listing else []
    if not (listing and numbers and numbers[0].isdecimal() and len(numbers[0]) < 7):
        return False
    counted = range(int(numbers[0]), int(numbers[0]) + code.source(listing).count("\n") + 1)
    return numbers == list(map(str, counted))


def _drop_bar(bar: Element, pre: Element) -> None:
    """The fence says all that such a bar does, once it has the bar's language."""
    if bar.tag not in ("div", "span"):
        return
    pieces = [piece.lower() for piece in islice(bar.stripped_strings, 4)]
    names = [piece for piece in pieces if len(piece) > 20 or "." in piece or not code.COMMAND(piece)]
    if len(names) != 1 or len(pieces) > 3 or bar.select_one("pre, code, p, a, h1, h2, h3, h4, h5, h6, [role=tab]"):
        return
    declared = code.language(pre)
    if names[0] == declared or (not declared and names[0] in code.LANGUAGES):
        pre.attrs["data-language"] = names[0]
        bar.extract()


def _beside(node: Node, *, before: bool) -> Element | None:
    siblings = node.previous_siblings if before else node.next_siblings
    return next((sibling for sibling in siblings if isinstance(sibling, Element)), None)
