"""Make the tree what a reader would see, tabs and collapsed sections opened."""

import re

from turbohtml import Element

from pith.formats.html import listings, sheets, streamed, tabs

_NEVER_SHOWN = (
    "head, title, script, style, template, svg, iframe, canvas, video, audio, select, datalist, textarea, noembed,"
    " noframes, rp, rt, dialog:not([open])"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|clip:rect\([01](?:px)?,?[01]|clip-path:inset\((?:50|100)%\)"
    r"|(?:(?:margin-)?left|top|text-indent):-\d{3}(?:\d|r?em))"
)
# A container may have these and still be read: its children set a size, or a script fades it in.
_FAINT_STYLE = re.compile(
    r"(?:^|;)(?:(?:font-size|opacity):0(?:\.0+)?(?:px|pt|r?em|%)?|font-size:1px|color:transparent)(?:[;!]|$)"
)
_ANIMATED_STYLE = re.compile("transform|transition|animation|background|will-change|filter")
_NO_ROOM = re.compile(r"(?:^|;)(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
HIDING_CLASSES = frozenset(
    """hidden d-none is-hidden sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr
    a-offscreen""".split()
)
_SHOWN_SOMETIMES = re.compile(r":(?:block|flex|inline|grid|table|contents|not-sr)|\bd-\w\w-(?!none)")
_OPENS = re.compile(
    r"tab(?!le|ase)|accordion|collaps|spoiler|answer|faq|expand|toggle|panel|read-?more|show-?more|code-?group",
    re.IGNORECASE,
)
_CODE_FONT = re.compile("monospace|consolas|menlo|courier")
_AWAITED = "pre, table, [style*=display], [style*=visibility]"
_MAX_HIDING_RULES = 50
_WHOLE_PAGE = 1000  # Characters.


def tidy(root: Element) -> None:
    for element in list(root.iter_elements(("script", "template", "svg"))):
        _keep_content(element)
    streamed.restore(root)
    hiding = [name for name, style in sheets.sole_rules(root) if _HIDING_STYLE.search(_compact(style))]
    root.remove(_NEVER_SHOWN)
    tabs.label_panels(root.select(tabs.LISTS))
    styled = [(element, _compact(element.attr("style") or "")) for element in root.select("[hidden], [style]")]
    hidden = [element for element, style in styled if _is_hidden(element, style)]
    if hiding:  # Code and tables that a sheet hides are waiting for a click.
        found = root.select(", ".join(hiding[:_MAX_HIDING_RULES]))
        hidden += [element for element in found if not element.matches(_AWAITED) and not element.select_one(_AWAITED)]
    _drop_hidden(root, hidden)
    for element, style in styled:
        if "white-space:pre" in style and element.tag == "div" and _is_code(element, style):
            element.tag = "pre"
    for element in list(root.iter_elements("pre")):
        listings.undress(element)


def _compact(style: str) -> str:
    return "".join(style.lower().split())


def _is_code(element: Element, style: str) -> bool:
    """Code that was pasted from an editor has only its style to show for it."""
    return _CODE_FONT.search(style) is not None and element.find("pre") is None


def _drop_hidden(root: Element, hidden: list[Element]) -> None:
    controlled = _controlled(root) if hidden else set()
    largest, most = None, _WHOLE_PAGE
    for element in hidden:
        is_shown = element.tag == "body" or can_open(element) or element.attr("id") in controlled
        if not is_shown and root in element.ancestors:
            if element.select_one("h1, h2, h3") and (size := _text_size(element)) > most:
                element.insert_before(place := Element("div"))
                largest, most = (element, place), size
            element.extract()
    if largest and most > _text_size(root):  # This is the page itself, which a script shows once it is ready.
        largest[1].replace_with(largest[0])


def _text_size(element: Element) -> int:
    return sum(map(len, element.stripped_strings))


def _keep_content(element: Element) -> None:
    """Content that sits in elements which are not: TeX, a shadow tree, and the name of an icon in a table."""
    kind = element.attr("type") or ""
    if kind.startswith("math/tex"):
        formula = Element("tex-math", {"class": "display" if "display" in kind else ""})
        formula.text = element.text
        element.replace_with(formula)
    elif element.tag == "template" and element.attr("shadowrootmode"):
        element.replace_with(*[node for content in element for node in content])
    elif element.tag == "svg" and element.closest("td"):
        title = element.find("title")
        name = element.attr("aria-label") or (title.text if title else "")
        element.replace_with(Element("i", {"title": name, "class": element.attr("class") or ""}))


def _is_hidden(element: Element, style: str) -> bool:
    if element.attr("hidden") not in (None, "until-found"):
        return True
    if _HIDING_STYLE.search(style):
        return True
    if "background" in style and _is_camouflaged(style) and element.select_one("[style], [class]") is None:
        return True
    if "overflow:hidden" in style and "padding" not in style and _NO_ROOM.search(style):
        return True
    if not _FAINT_STYLE.search(style) or _ANIMATED_STYLE.search(style):
        return False
    return element.find(True) is None or not (element.attr("class") or element.select_one("[style], [class]"))


def _is_camouflaged(style: str) -> bool:
    rules = dict(rule.partition(":")[::2] for rule in style.split(";"))
    colour = rules.get("color", "")
    return colour not in ("", "inherit", "initial", "unset", "transparent") and colour == rules.get(
        "background-color", rules.get("background")
    )


def _controlled(root: Element) -> set[str]:
    """The ids of sections that a button opens."""
    return {name for button in root.select("[aria-controls]") for name in (button.attr("aria-controls") or "").split()}


def can_open(element: Element) -> bool:
    """Whether a hidden element is a tab or a collapsed section, which a click would show."""
    if element.attr("role") in ("tabpanel", "region") or element.attr("data-state") in ("closed", "inactive"):
        return True
    return bool(_OPENS.search(f"{element.attr('class')} {element.attr('id')}"))


def hides(classes: str) -> bool:
    """Whether these classes hide an element, by the conventions of the common style sheets."""
    return not HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_SOMETIMES.search(classes)
