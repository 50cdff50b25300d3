"""Make the tree what a reader would see, tabs and collapsed sections opened."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Comment, Element

_NEVER_SHOWN = (
    "head, title, script, style, template, svg, iframe, canvas, video, audio, select, datalist, textarea, noembed,"
    " noframes, rp, rt"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|(?:left|top|text-indent):-\d{4}|clip:rect\([01](?:px)?,?[01])"
)
# A container may have these and still be read: its children set a size, or a script fades it in.
_FAINT_STYLE = re.compile(r"(?:^|;)(?:(?:font-size|opacity):0(?:\.0+)?(?:px|pt|r?em|%)?|color:transparent)(?:[;!]|$)")
_ANIMATED_STYLE = re.compile("transform|transition|animation|background|will-change|filter")
_NO_ROOM = re.compile(r"(?:^|;)(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
_HIDING_CLASSES = frozenset(["hidden", "d-none", "is-hidden"])
_SCREEN_READER_CLASSES = frozenset(
    [
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
        "screen-reader-only",
        "show-for-sr",
        "a-offscreen",
    ]
)
_SHOWN_SOMETIMES = re.compile(r":(?:block|flex|inline|grid|table|contents|not-sr)|\bd-\w\w-(?!none)")
_OPENS = re.compile(
    r"tab(?!le)|accordion|collaps|spoiler|answer|faq|expand|toggle|panel|read-?more|show-?more|code-?group",
    re.IGNORECASE,
)


def tidy(root: Element) -> None:
    for element in list(root.iter_elements(("script", "template"))):
        _keep_content(element)
    _place_streamed(root)
    root.remove(_NEVER_SHOWN)
    for tablist in root.select("[role=tablist], .tabbed-labels"):
        _label_tabs(tablist)
    hidden = [element for element in root.select("[hidden], [style]") if _is_hidden(element)]
    controlled = _controlled(root) if hidden else set()
    for element in hidden:
        if element.tag != "body" and not can_open(element) and element.attr("id") not in controlled:
            element.extract()


def _keep_content(element: Element) -> None:
    """Two things that are content, though they sit in elements that are not: TeX, and a shadow tree."""
    kind = element.attr("type") or ""
    if kind.startswith("math/tex"):
        formula = Element("tex-math", {"class": "display" if "display" in kind else ""})
        formula.text = element.text
        element.replace_with(formula)
    elif element.tag == "template" and element.attr("shadowrootmode"):
        element.replace_with(*[node for content in element for node in content])


def _place_streamed(root: Element) -> None:
    """React sends late content in hidden `S:n` containers, which a script moves to the `B:n` or `P:n` marker."""
    markers = {marker.attr("id"): marker for marker in root.iter_elements("template")}
    for container in root.select('[hidden][id*="S:"], table[hidden] > [id*="S:"]'):
        name = container.attr("id") or ""
        marker = markers.pop(name.replace("S:", "B:"), None) or markers.pop(name.replace("S:", "P:"), None)
        if marker is None or container in marker.ancestors:
            container.attrs.pop("hidden", None)
            continue
        if "B:" in (marker.attr("id") or ""):
            _drop_fallback(marker)
        marker.replace_with(*container.children)


def _drop_fallback(marker: Element) -> None:
    """Remove the "Loading…" that stands between a marker and its closing comment."""
    depth = 0
    for count, node in enumerate(islice(marker.next_siblings, 100)):
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
            if depth < 0:
                for fallback in list(islice(marker.next_siblings, count)):
                    fallback.extract()
                return


def _label_tabs(tablist: Element) -> None:
    """Move each tab's label to the top of its panel, since all the panels will be shown in a row."""
    tabs = tablist.select("[role=tab], .tabbed-labels > label")
    for scope in islice(tablist.ancestors, 3):
        if len(scope) > 50:
            return
        if panels := scope.select("[role=tabpanel], .tabbed-block"):
            break
    else:
        return
    outer = [panel for panel in panels if panel.parent == panels[0].parent]
    if len(outer) == len(tabs) and not tablist.select_one("[role=tabpanel]"):
        for tab, panel in zip(tabs, outer, strict=True):
            label = Element("b")
            label.text = tab.text
            panel.insert(0, Element("p", children=[label]))
            tab.extract()


def _is_hidden(element: Element) -> bool:
    if element.attr("hidden") not in (None, "until-found"):
        return True
    style = "".join((element.attr("style") or "").lower().split())
    if _HIDING_STYLE.search(style):
        return True
    if "overflow:hidden" in style and "padding" not in style and _NO_ROOM.search(style):
        return True
    return bool(_FAINT_STYLE.search(style)) and not _ANIMATED_STYLE.search(style) and element.find(True) is None


def _controlled(root: Element) -> set[str]:
    """The ids of sections that a button opens."""
    return {name for button in root.select("[aria-controls]") for name in (button.attr("aria-controls") or "").split()}


def can_open(element: Element) -> bool:
    """Whether a hidden element is a tab or a collapsed section, which a click would show."""
    if element.attr("role") in ("tabpanel", "region") or element.attr("data-state") in ("closed", "inactive"):
        return True
    return bool(_OPENS.search(f"{element.attr('class')} {element.attr('id')}"))


@lru_cache(4096)
def hides(classes: str) -> bool:
    """Whether these classes hide an element, by the conventions of the common style sheets."""
    names = classes.split()
    is_hidden = not _SCREEN_READER_CLASSES.isdisjoint(names) or not _HIDING_CLASSES.isdisjoint(names)
    return is_hidden and not _SHOWN_SOMETIMES.search(classes)
