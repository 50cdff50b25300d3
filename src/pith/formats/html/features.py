"""What the classifier knows about each block.

A feature is a name and an array with a number for each block, or several rows of them. To add one, yield it from the
function where it belongs and retrain.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pith.formats.html.layout import Array, Layout, integers, running, total
from pith.formats.html.survey import Survey

Features = Iterator[tuple[str, Array]]

_LINK_KINDS = {"": 0, "#": 1, "h": 3}
_ADDRESS_HINTS = (
    r"forum|thread|topic|/t/|question|discuss|communit|/comments/|/issues/",
    r"docs?\b|manual|reference|api\b|wiki|tutorial",
    r"/products?/|/p/|/dp/|/item",
    r"collection|categor|/c/|/shop|/tag/",
    r"blog|news|article|/20\d\d/",
)


class TokenScores(NamedTuple):
    markup: Array
    """For each box and then each block's inline elements: as part of a path, and as a cut within content."""
    wording: Array
    topic: Array
    """How many of each block's opening words are in the title or description, and how many there are."""


def first_look(survey: Survey, scores: TokenScores) -> Features:
    yield from _text(survey)
    yield from _containers(survey)
    yield from _position(survey)
    yield from _company(survey)
    yield from _markup(survey.layout, scores.markup)
    yield from _wording(survey, scores)
    yield from _page(survey)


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
    yield "link kind", integers([_LINK_KINDS.get(href[:1], 2) for href in layout.hrefs])
    yield "link length", integers([len(href) for href in layout.hrefs])
    yield "images", layout.images
    yield "in title", survey.in_title
    yield "repeat", survey.is_repeat
    yield "copies", total(survey.same_text)


def _containers(survey: Survey) -> Features:
    layout, letters = survey.layout, survey.layout.letters
    yield "inside", survey.inside
    of_letters = [survey.prose, survey.linked, survey.is_repeat * letters, survey.within("p") * letters]
    of_blocks = [survey.is_heading, layout.images, layout.counts["currency"]]
    totals, blocks = layout.in_boxes(running(np.array([letters, *of_letters, *of_blocks]))), layout.end - layout.start
    of_page = totals[:2] / (totals[:2, :1] + 1)
    described = np.vstack([blocks, of_page, totals[1:5] / (totals[0] + 1), totals[5:] / np.maximum(blocks, 1)])
    for level in (0, 1, 3):
        yield f"container {level}", described.take(layout.containers[level], 1)
    inner = layout.containers[0]
    yield "place in container", np.array([layout.index - layout.start[inner], layout.end[inner] - layout.index])
    copies = np.where(blocks > 1, total(layout.box_twins), 1)
    yield "repeated containers", np.array([layout.along_path(np.log(copies)), layout.along_path(copies > 2)])


def _position(survey: Survey) -> Features:
    layout, index = survey.layout, survey.layout.index
    prose = running(survey.prose / (survey.prose.sum() + 1))
    in_boxes = layout.in_boxes(prose)
    # The body is the box with the most prose close beneath it.
    votes = np.sum([np.bincount(layout.containers[up], survey.prose, len(in_boxes)) / 2**up for up in range(3)], 0)
    body = int(votes.argmax())
    yield "votes", votes[layout.containers[:3]] / (votes[body] + 1)
    yield "prose in body", _constant(layout, votes[body] / (survey.prose.sum() + 1))
    depth = layout.along_path(np.ones(len(in_boxes)))
    yield "depth", depth - depth[layout.start[body]]
    yield "from body", np.array([index - layout.start[body], index - layout.end[body]])
    lead = layout.description[:40]
    summary = next((at for at, text in enumerate(layout.texts) if text.startswith(lead)), 0) if lead else 0
    for name, block in ("headline", survey.headline), ("body", layout.start[body]), ("summary", summary):
        yield f"prose shared with {name}", in_boxes[layout.shared_with(block)]
        yield f"prose since {name}", prose[:-1] - prose[block]
    headings = survey.is_heading.cumsum()
    yield "from headline", np.array([index - survey.headline, headings - headings[survey.headline]])
    yield "from heading", index - survey.last_heading
    yield "position", np.array([index / layout.size, prose[:-1]])


def _company(survey: Survey) -> Features:
    """A block's twins, section and neighbours."""
    layout, twins, section = survey.layout, survey.layout.twins, survey.last_heading
    count, letters = total(twins), total(twins, layout.letters)
    yield "twins", np.array([count, letters / (layout.letters.sum() + 1), letters / count, layout.index - twins])
    yield "twins' links", total(twins, survey.linked) / (letters + 1)
    yield "twins' prose", total(twins, survey.prose) / (survey.prose.sum() + 1)
    length = np.log1p(layout.words)
    excess = length - total(twins, length) / count
    yield "length against twins", np.array([excess, total(twins, excess**2) / count])
    letters = total(section, layout.letters)
    yield "section", np.array([letters, total(section, survey.linked) / (letters + 1), layout.levels[section]])
    shape, sums = (
        np.array([layout.words, layout.link_share, layout.kinds]),
        running(np.array([survey.prose, survey.linked])),
    )
    yield "previous", layout.shifted(shape, -1)
    yield "next", layout.shifted(shape, 1)
    yield "before", layout.around(sums, -5, -1)
    yield "after", layout.around(sums, 1, 5)


def _markup(layout: Layout, scores: Array) -> Features:
    (boxes, cuts), (inline, inline_cuts) = scores[:, : -layout.size], scores[:, -layout.size :]
    path = layout.along_path(boxes) + inline
    yield "markup", path
    yield "markup against page", path - (path * layout.words).sum() / (layout.words.sum() + 1)
    yield "markup against best", path - path.max()
    yield "markup at worst", layout.along_path(np.minimum(boxes, 0) ** 2)
    yield "markup at best", layout.along_path(np.maximum(boxes, 0) ** 2)
    yield "own markup", np.array([boxes[layout.box], inline])
    yield "cut", layout.along_path(cuts) + inline_cuts
    yield "cut at worst", layout.along_path(np.minimum(cuts, 0) ** 2)


def _wording(survey: Survey, scores: TokenScores) -> Features:
    layout, wording, near = survey.layout, scores.wording, survey.layout.containers[:3]
    totals = layout.in_boxes(running(np.array([wording, *scores.topic])))
    yield "wording", wording
    yield (
        "wording nearby",
        np.array([wording[survey.last_heading], layout.shifted(wording, -1), layout.shifted(wording, 1)]),
    )
    yield "wording of twins", total(layout.twins, wording) / total(layout.twins)
    yield "wording of containers", (totals[0] / np.maximum(layout.end - layout.start, 1))[near]
    yield "opening of containers", wording[layout.start[near]]
    yield (
        "worst heading so far",
        np.minimum.accumulate(wording * (survey.is_heading & (layout.index > survey.headline))),
    )
    topic = scores.topic[0] / scores.topic[1]
    yield "on topic", np.array([topic, topic[survey.last_heading]])
    yield "containers on topic", (totals[1] / (totals[2] + 1))[near]


def _page(survey: Survey) -> Features:
    layout, prose, url = survey.layout, survey.prose.sum(), survey.layout.url[:500].lower()
    prices = layout.counts["currency"].sum() / layout.size
    yield "page", _constant(layout, layout.size, prose, prose / (layout.letters.sum() + 1), prices)
    has_tags = survey.within("main").any(), survey.within("article").any()
    yield "declared", _constant(layout, *has_tags, layout.is_dated, layout.is_signed)
    slug = url.partition("//")[2].partition("/")[2].partition("?")[0].strip("/").rpartition("/")[2]
    yield "address", _constant(layout, len(slug), *[bool(re.search(hint, url)) for hint in _ADDRESS_HINTS])


def second_look(survey: Survey, chances: Array) -> Features:
    """What the first look made of a block's neighbours, containers, twins and section."""
    layout = survey.layout
    words = layout.words + 0.1
    expected = chances * words
    sums = running(np.array([expected, words]))
    page, boxes = sums[:, -1] + 0.01, layout.in_boxes(sums) + 0.001
    yield "chance", chances
    yield "chance against best", chances - chances.max()
    for by in (-2, -1, 1, 2):
        yield f"chance at {by}", layout.shifted(chances, by)
    yield "chance of containers", (boxes[0] / boxes[1])[layout.containers]
    yield "content in containers", (boxes[0] / page[0])[layout.containers]
    yield "content before", sums[0, :-1] / page[0]
    for first, last in (-4, -1), (1, 4), (-16, -1), (1, 16):
        near = layout.around(sums, first, last)
        yield f"chance from {first} to {last}", near[0] / (near[1] + 1)
    for name, group in ("twins", layout.twins), ("section", survey.last_heading), ("copies", survey.same_text):
        yield f"chance of {name}", total(group, expected) / total(group, words)
    fit = 2 * boxes[0] / (boxes[1] + page[0])  # The F1 to expect from keeping a box and nothing else.
    best = int(fit.argmax())
    yield "from best box", np.array([layout.index - layout.start[best], layout.index - layout.end[best]])
    middle = min(int(np.searchsorted(sums[0, 1:], page[0] / 2)), layout.size - 1)
    yield "fit of shared box", fit[layout.shared_with(middle)] / fit[best]
    certainty = (expected * chances).sum() / page[0]
    yield "page content", _constant(layout, page[0], page[0] / page[1], fit[best], certainty)


def matrix(features: Features) -> Array:
    """A row for each feature and a column for each block."""
    return np.concatenate([values if values.ndim == 2 else values[None] for _, values in features], dtype=np.float32)


def _constant(layout: Layout, *values: float | np.bool) -> Array:
    return np.array(values, np.float32)[:, None].repeat(layout.size, 1)
