"""From chances to a decision. Losing content is worse than keeping clutter, so every rule here only adds."""

import re
from itertools import islice

import numpy as np

from pith.formats.html.layout import Array, Layout, running
from pith.formats.html.survey import Survey

RECALL_BIAS = 1.0
"""How much more a lost word counts than a needless one."""
_SURE = 0.6
_SMALL_PAGE = 400  # Letters.

# Documentation generators and forums put nothing in these but what an author wrote.
_WRITTEN_CLASSES = frozenset(
    """markdown-body theme-doc-markdown md-content__inner vp-doc sl-markdown-content docblock refentry refsect1 sect1
    js-post-body cooked""".split()
)
_AUTHOR_CLASS = re.compile(r"author|user-?(?:name|link|details)|creator|poster|hnuser|nickname|comhead").search
_AUTHOR_LINK = re.compile(r"\b(?:u|users?|members?|profiles?|people)[/?]|member(?:list)?\.php|space-uid").search


def choose(survey: Survey, chances: Array) -> Array:
    """Which blocks are main content."""
    kept = _likeliest(chances, survey.layout.words)
    is_furniture = survey.within("nav") | survey.within("footer") | survey.within("button")
    if survey.layout.letters.sum() < _SMALL_PAGE:
        return np.asarray(kept | ~is_furniture)
    kept |= _written(survey) & ~is_furniture
    kept |= _gaps(survey, kept) & ~is_furniture
    kept |= _headings(survey, kept)
    return np.asarray(kept | _authors(survey, kept))


def _likeliest(chances: Array, words: Array) -> Array:
    """The blocks that give the best F-score to be expected, and all that are fairly sure."""
    order = np.argsort(-chances)
    expected = (chances * words)[order].cumsum()
    scores = expected / (words[order].cumsum() + RECALL_BIAS * expected[-1] + 1e-9)
    return np.asarray(chances >= min(chances[order[scores.argmax()]], _SURE))


def _written(survey: Survey) -> Array:
    """Blocks in a container that is known to hold only content."""
    layout = survey.layout
    everything = "".join(layout.names)
    present = {name for name in _WRITTEN_CLASSES if name in everything}
    if not present:
        return np.zeros(layout.size, bool)
    return np.asarray(layout.along_path(np.array([not present.isdisjoint(name.split()) for name in layout.names])) > 0)


def _gaps(survey: Survey, kept: Array) -> Array:
    """Code, tables and the siblings of kept blocks, where they lie in a box that is mostly kept."""
    layout = survey.layout
    sums = running(np.array([kept * layout.words, layout.words]))
    content, size = layout.in_boxes(sums)
    nearest = layout.containers[-1]
    for container in layout.containers[-2::-1]:
        nearest = np.where(content[container] > 0, container, nearest)
    is_mostly_kept = content[nearest] > 0.5 * size[nearest]
    is_between = (sums[0, :-1] > sums[0, layout.start[nearest]]) & (sums[0, 1:] < sums[0, layout.end[nearest]])
    is_data = layout.is_kind("code") | (layout.is_kind("table") & (layout.link_share < 0.5))
    has_kept_twins = np.bincount(layout.twins, kept * layout.words) > 0.5 * np.bincount(layout.twins, layout.words)
    is_close = nearest == layout.containers[0]
    is_sibling = is_between & (has_kept_twins[layout.twins] | (survey.is_heading & is_close))
    return np.asarray((is_data & (is_mostly_kept | (is_between & is_close))) | (is_mostly_kept & is_sibling))


def _headings(survey: Survey, kept: Array) -> Array:
    """Headings over kept blocks, and the headline. That of a dated article may go if the title repeats it."""
    layout = survey.layout
    leads = survey.is_heading & layout.shifted(kept, 1)
    leads |= survey.is_heading & layout.shifted(leads, 1) & (layout.shifted(layout.levels, 1) > layout.levels)
    at = survey.headline
    if survey.is_heading[at] and layout.levels[at] == 1:
        is_repeated = layout.is_dated and layout.texts[at] in layout.title
        leads[at] = not is_repeated and kept[at : at + 20].any()
    return np.asarray(leads)


def _authors(survey: Survey, kept: Array) -> Array:
    """In a thread, the name on each post that is kept."""
    layout = survey.layout
    is_short = (layout.words >= 1) & (layout.words < 16)
    content = layout.in_boxes(running(kept * survey.prose))
    firsts = np.flatnonzero(is_short & (np.bincount(layout.twins, minlength=layout.size) > 1)).tolist()
    for first in islice((at for at in firsts if _names_author(layout, at)), 8):
        names = is_short & (layout.twins == first)
        has_one_name = layout.in_boxes(running(names)) == 1
        is_kept_post = has_one_name & ~has_one_name[layout.parent] & (content > 0)
        if is_kept_post.sum() > 1 and content[is_kept_post].sum() > 0.4 * content[0]:
            return np.asarray(names & (layout.along_path(is_kept_post) > 0))
    return np.zeros(layout.size, bool)


def _names_author(layout: Layout, block: int) -> bool:
    box = layout.box[block]
    markup = layout.inline_names[block] + layout.names[box] + layout.names[layout.parent[box]]
    return bool(_AUTHOR_CLASS(markup.lower()) or _AUTHOR_LINK(layout.hrefs[block]))
