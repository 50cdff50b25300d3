"""What the classifier knows about each block.

A feature is a name and an array with a number for each block, or several rows of them. To add one, yield it from the
function where it belongs and retrain.
"""

import re
from collections.abc import Iterator

import numpy as np

from pith.formats.html.layout import Array, Layout, groups, running

Features = Iterator[tuple[str, Array]]

_TAG_GROUPS = (
    *("p", "li", "h1", "h2", "h3 h4 h5 h6", "td th", "blockquote", "figure", "figcaption", "dl", "main", "article"),
    *("nav", "aside", "footer", "header", "form", "button", "noscript", "section", "details"),
)
_TAG_GROUP = {tag: number for number, tags in enumerate(_TAG_GROUPS) for tag in tags.split()}
_ROLE_TAGS = {
    "main": "main",
    "navigation": "nav",
    "complementary": "aside",
    "contentinfo": "footer",
    "banner": "header",
}
_ADDRESS_HINTS = (
    r"forum|thread|topic|/t/|question|discuss|communit|/comments/|/issues/",
    r"docs?\b|manual|reference|api\b|wiki|tutorial",
    r"/products?/|/p/|/dp/|/item",
    r"collection|categor|/c/|/shop|/tag/",
    r"blog|news|article|/20\d\d/",
)
_PROSE_WORDS = 12


class Survey:
    """Measurements that several features share."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.inside = _inside_tags(layout)
        self.is_heading = layout.is_kind("heading")
        self.last_heading = np.maximum.accumulate(self.is_heading * layout.index)
        self.same_text = groups(layout.texts)
        self.is_repeat = self.same_text != layout.index
        self.linked = layout.letters * layout.link_share
        self.prose = (layout.letters - self.linked) * (layout.words >= _PROSE_WORDS)
        self.in_title = _resemblance(layout, layout.title)
        self.headline = int((self.in_title * (1 + self.is_heading) + self.within("h1")).argmax())

    def within(self, tag: str) -> Array:
        return np.asarray(self.inside[_TAG_GROUP[tag]] > 0)


def first_look(survey: Survey, markup_scores: Array, text_scores: Array) -> Features:
    yield from _text(survey)
    yield from _surroundings(survey)
    yield from _tokens(survey, markup_scores, text_scores)
    yield from _address(survey.layout)


def _text(survey: Survey) -> Features:
    layout = survey.layout
    yield "words", layout.words
    yield "kind", layout.kinds
    yield "ending", layout.endings
    for name in ("comma", "stop", "colon", "digit", "separator", "currency"):
        yield name, layout.counts[name] / (layout.words + 1)
    yield "capitals", layout.counts["capital"] / (layout.letters + 1)
    yield "last character", layout.last_character
    yield "link share", layout.link_share
    yield "links", layout.links
    yield "link kind", np.array([_LINK_KINDS.get(href[:1], 2) for href in layout.hrefs])
    yield "link length", np.fromiter(map(len, layout.hrefs), int, layout.size)
    yield "images", layout.images
    yield "in title", survey.in_title
    yield "repeat", survey.is_repeat
    yield "copies", np.bincount(survey.same_text)[survey.same_text]
    yield "inside", survey.inside


_LINK_KINDS = {"": 0, "#": 1, "h": 3}


def _surroundings(survey: Survey) -> Features:
    layout, prose = survey.layout, survey.prose
    index, letters = layout.index, layout.letters
    measures = [letters, prose, survey.linked, survey.is_repeat * letters, survey.within("p") * letters]
    sums = running(
        np.array([*measures, survey.is_heading, layout.images, layout.counts["currency"], np.ones(layout.size)])
    )
    total, boxes = sums[:, -1] + 1, layout.in_boxes(sums)
    prose_share = boxes[1] / total[1]
    described = np.vstack(
        [
            boxes[-1],
            boxes[0] / total[0],
            prose_share,
            boxes[1:5] / (boxes[0] + 1),
            boxes[5:8] / np.maximum(boxes[-1], 1),
        ]
    )
    for level in (0, 1, 3):
        yield f"container {level}", described.take(layout.containers[level], 1)
    inner = layout.containers[0]
    yield "place in container", np.array([index - layout.start[inner], layout.end[inner] - index])

    # The body is the box with the most prose close beneath it.
    votes = sum(np.bincount(layout.containers[level], prose, len(prose_share)) / 2**level for level in range(3))
    body = int(np.argmax(votes))
    yield "votes", np.asarray(votes)[np.array(layout.containers[:3])] / (np.max(votes) + 1)
    depth = layout.along_path(np.ones(len(prose_share)))
    yield "depth", depth - depth[layout.start[body]]
    yield "from body", np.array([index - layout.start[body], index - layout.end[body]])
    lead = layout.description[:40]
    summary = next((at for at, text in enumerate(layout.texts) if text.startswith(lead)), 0) if lead else 0
    for name, block in ("headline", survey.headline), ("body", layout.start[body]), ("summary", summary):
        shared = layout.shared_with(block)
        yield f"shared with {name}", np.array([prose_share[shared], described[1, shared]])
        yield f"prose since {name}", (sums[1, :-1] - sums[1, block]) / total[1]
    yield "from headline", index - survey.headline
    yield "headings since headline", sums[5, :-1] - sums[5, survey.headline]
    yield "from heading", index - survey.last_heading
    yield "position", np.array([index / layout.size, sums[1, :-1] / total[1]])

    twins = layout.twins
    count, twin_letters = np.bincount(twins)[twins], np.bincount(twins, letters)[twins]
    yield "twins", np.array([count, twin_letters / total[0], twin_letters / count])
    yield "twins' links", np.bincount(twins, survey.linked)[twins] / (twin_letters + 1)
    yield "twins' prose", np.bincount(twins, prose)[twins] / total[1]
    shape = np.array([layout.words, layout.link_share, layout.kinds])
    yield "previous", layout.shifted(shape, -1)
    yield "next", layout.shifted(shape, 1)
    yield "before", layout.around(sums[1:3], -5, -1)
    yield "after", layout.around(sums[1:3], 1, 5)
    has = survey.inside[[_TAG_GROUP["main"], _TAG_GROUP["article"]]].any(1)
    yield (
        "page",
        _constant(
            layout, total[-1], total[1], total[1] / total[0], np.max(votes) / total[1], total[7] / total[-1], *has
        ),
    )


def _tokens(survey: Survey, markup: Array, text: Array) -> Features:
    layout = survey.layout
    boxes, inline = np.split(markup[0], [len(layout.tags)])
    path = layout.along_path(boxes) + inline
    yield "markup", path
    yield "markup against page", path - np.sum(path * layout.words) / (layout.words.sum() + 1)
    yield "markup against best", path - path.max()
    yield "markup at worst", layout.along_path(np.minimum(boxes, 0) ** 2)
    yield "markup at best", layout.along_path(np.maximum(boxes, 0) ** 2)
    yield "own markup", np.array([boxes[layout.box], inline])
    cuts, inline_cuts = np.split(markup[1], [len(layout.tags)])
    yield "cut", layout.along_path(cuts) + inline_cuts
    yield "cut at worst", layout.along_path(np.minimum(cuts, 0) ** 2)
    words = text[0]
    yield "wording", text
    yield "wording nearby", np.array([words[survey.last_heading], layout.shifted(words, -1), layout.shifted(words, 1)])
    in_boxes = layout.in_boxes(running(words)) / np.maximum(layout.end - layout.start, 1)
    yield "wording of containers", in_boxes[np.array(layout.containers[:3])]
    yield "opening of containers", words[layout.start[np.array(layout.containers[:3])]]
    yield "worst heading so far", np.minimum.accumulate(words * (survey.is_heading & (layout.index > survey.headline)))


def _address(layout: Layout) -> Features:
    url = layout.url.lower()
    path = url.partition("//")[2].partition("/")[2].partition("?")[0].strip("/")
    hints = [bool(re.search(hint, url)) for hint in _ADDRESS_HINTS]
    yield (
        "address",
        _constant(layout, *hints, layout.is_dated, layout.is_signed, len(path.rpartition("/")[2]) if url else -1),
    )


def second_look(survey: Survey, chances: Array) -> Features:
    """What the first look made of a block's neighbours, containers, twins and section."""
    layout = survey.layout
    words = layout.words + 0.1
    expected = chances * words
    sums = running(np.array([expected, words]))
    total, boxes = sums[:, -1] + 0.01, layout.in_boxes(sums) + 0.001
    containers = np.array(layout.containers)
    yield "chance", chances
    yield "chance against best", chances - chances.max()
    for by in (-2, -1, 1, 2):
        yield f"chance at {by}", layout.shifted(chances, by)
    yield "chance of containers", (boxes[0] / boxes[1])[containers]
    yield "content in containers", (boxes[0] / total[0])[containers]
    yield "content before", sums[0, :-1] / total[0]
    for first, last in (-4, -1), (1, 4), (-16, -1), (1, 16):
        near = layout.around(sums, first, last)
        yield f"chance from {first} to {last}", near[0] / (near[1] + 1)
    for name, group in ("twins", layout.twins), ("section", survey.last_heading), ("copies", survey.same_text):
        yield f"chance of {name}", np.bincount(group, expected)[group] / np.bincount(group, words)[group]
    fit = 2 * boxes[0] / (boxes[1] + total[0])  # The F1 to expect from keeping a box and nothing else.
    best = int(fit.argmax())
    yield "from best box", np.array([layout.index - layout.start[best], layout.index - layout.end[best]])
    middle = min(int(np.searchsorted(sums[0, 1:], total[0] / 2)), layout.size - 1)
    yield "fit of shared box", fit[layout.shared_with(middle)] / fit[best]
    yield (
        "page content",
        _constant(layout, total[0], total[0] / total[1], fit[best], np.sum(expected * chances) / total[0]),
    )


def matrix(features: Features) -> Array:
    """A row for each feature and a column for each block."""
    return np.concatenate([values if values.ndim == 2 else values[None] for _, values in features], dtype=np.float32)


def _constant(layout: Layout, *values: float) -> Array:
    return np.array(values, np.float32)[:, None].repeat(layout.size, 1)


def _inside_tags(layout: Layout) -> Array:
    """For each group of tags, how many of them are open at each block."""
    other, width = len(_TAG_GROUPS), layout.size + 1
    rows = [
        _TAG_GROUP.get(_ROLE_TAGS.get(role, tag) if role else tag, other)
        for tag, role in zip(layout.tags, layout.roles, strict=True)
    ]
    offsets = np.array(rows) * width
    steps = np.bincount(offsets + layout.start, minlength=(other + 1) * width)
    steps -= np.bincount(offsets + layout.end, minlength=(other + 1) * width)
    return steps.cumsum().reshape(-1, width)[:other, :-1]


def _resemblance(layout: Layout, title: str) -> Array:
    """How much of the title each block makes up, if the title holds its opening."""
    title = title.lower()
    found = np.array([text[:24].lower() in title for text in layout.texts])
    lengths = np.fromiter(map(len, layout.texts), int, layout.size)
    return np.asarray(found * np.minimum(lengths, len(title)) / (np.maximum(lengths, len(title)) + 1))
