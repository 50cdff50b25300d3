"""Tabs: all the panels are shown in a row, so each label must move to the top of its own."""

from itertools import islice

from turbohtml import Element, Node

LISTS = "[role=tablist], .tabbed-labels, .nav-tabs, .vp-code-group > .tabs"
_PANELS = "[role=tabpanel], .tabbed-block, .tab-pane, .vp-code-group > .blocks > div"


def label_panels(tablists: list[Element]) -> None:
    searched: set[Node] = set()
    for tablist in tablists:
        for scope in islice(tablist.ancestors, 3):
            if scope in searched:
                break
            searched.add(scope)
            if panels := scope.select(_PANELS):
                _move_labels(tablist, [panel for panel in panels if panel.parent == panels[0].parent])
                break


def _move_labels(tablist: Element, panels: list[Element]) -> None:
    tabs = tablist.select("[role=tab]") or tablist.select("label, button, a")
    if len(tabs) == len(panels) and not tablist.select_one(_PANELS):
        for tab, panel in zip(tabs, panels, strict=True):
            label = Element("b")
            label.text = tab.text
            panel.insert(0, Element("p", children=[label]))
            tab.extract()
