"""Measurements of a page that several features share."""

import numpy as np

from pith.formats.html.layout import Array, Layout, groups, integers

_TAG_GROUPS = (
    *("p", "li", "h1", "h2", "h3 h4 h5 h6", "td th", "blockquote", "figure", "figcaption", "dl", "main", "article"),
    *("nav", "aside", "footer", "header", "form", "button", "noscript", "section", "details"),
)
_TAG_ROWS = {tag: row for row, tags in enumerate(_TAG_GROUPS) for tag in tags.split()}
_ROLE_TAGS = {
    "main": "main",
    "navigation": "nav",
    "complementary": "aside",
    "contentinfo": "footer",
    "banner": "header",
}
_PROSE_WORDS = 12


class Survey:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.inside = _inside_tags(layout)
        self.is_heading = layout.is_kind("heading")
        self.last_heading = np.maximum.accumulate(self.is_heading * layout.index)
        self.same_text = groups(layout.texts)
        self.is_repeat = self.same_text != layout.index
        self.linked = layout.letters * layout.link_share
        self.prose = (layout.letters - self.linked) * (layout.words >= _PROSE_WORDS)
        """The letters outside links, in blocks that are long enough to be sentences."""
        self.in_title = _resemblance(layout)
        self.headline = int((self.in_title * (1 + self.is_heading) + self.within("h1")).argmax())

    def within(self, tag: str) -> Array:
        return np.asarray(self.inside[_TAG_ROWS[tag]] > 0)


def _inside_tags(layout: Layout) -> Array:
    """For each group of tags, how many of them are open at each block."""
    other, width = len(_TAG_GROUPS), layout.size + 1
    offsets = integers([_TAG_ROWS.get(tag, other) for tag in map(_ROLE_TAGS.get, layout.roles, layout.tags)]) * width
    steps = np.bincount(offsets + layout.start, minlength=(other + 1) * width)
    steps -= np.bincount(offsets + layout.end, minlength=(other + 1) * width)
    return steps.cumsum().reshape(-1, width)[:other, :-1]


def _resemblance(layout: Layout) -> Array:
    """How much of the title each block makes up, if the title holds its opening."""
    title = layout.title.lower()
    found = np.array([text[:24].lower() in title for text in layout.texts])
    return np.asarray(found * np.minimum(layout.lengths, len(title)) / (np.maximum(layout.lengths, len(title)) + 1))
