"""From chances to a decision. Losing content is worse than keeping clutter, so after the cut only copies can go."""

import re

import numpy as np

from pith.formats.html import copies
from pith.formats.html.layout import Array, Layout, running, total
from pith.formats.html.survey import Survey

_CLEAR_PAGE = 0.88  # The mean chance of the content's words.
_SMALL_PAGE = 1000  # Letters.
_STORY_CUT, _SMALL_PAGE_CUT = 0.7, 0.1

# Documentation generators and forums put nothing in these but what an author wrote.
_WRITTEN_CLASSES = frozenset(
    """markdown-body theme-doc-markdown md-content__inner vp-doc sl-markdown-content docblock refentry refsect1 sect1
    headertitle memitem footnote footnotes js-post-body cooked admonition markdown-alert notecard""".split()
)
_AUTHOR_CLASS = re.compile(r"author|user(?:\b|name|link)|creator|poster|nickname|byline").search
_AUTHOR_LINK = re.compile(r"\b(?:u|users?|members?|profiles?)[/?]|member(?:list)?\.php|space-uid").search


def choose(survey: Survey, chances: Array) -> Array:
    """Which blocks are main content."""
    layout = survey.layout
    chances = (chances + _of_twins(layout, chances)) / 2
    is_story = _is_story(layout, chances)
    kept = chances >= (_STORY_CUT if is_story else _best_cut(chances, layout.words))
    is_furniture = survey.within("nav") | survey.within("footer") | survey.within("button")
    kept |= (_written(survey) | _technical(survey, kept) | _gaps(survey, kept, is_story)) & ~is_furniture
    if layout.letters.sum() < _SMALL_PAGE:  # There is little to judge by, and little to save.
        in_main = survey.within("main")
        is_likely = ((chances > _SMALL_PAGE_CUT) & ~survey.within("aside")) | layout.is_set_off
        kept |= (in_main if in_main.any() else is_likely) & ~is_furniture
    kept |= _authors(survey, kept)
    kept &= ~copies.find(survey, kept)
    kept |= (_plain(survey, kept) | _lead_ins(layout, kept)) & ~is_furniture
    return np.asarray(kept | _headings(survey, kept))


def _of_twins(layout: Layout, chances: Array) -> Array:
    """The mean chance of the blocks that are marked up alike. They are mostly all content, or all clutter."""
    words = layout.words + 0.1
    return np.asarray(total(layout.twins, chances * words) / total(layout.twins, words))


def _is_story(layout: Layout, chances: Array) -> bool:
    """A dated page with a clear body and no code. What is doubtful there is a caption, a teaser or an appeal."""
    expected = chances * layout.words
    is_clear = (expected * chances).sum() > _CLEAR_PAGE * expected.sum()
    return bool(layout.is_dated and is_clear and not layout.is_kind("code").any())


def _best_cut(chances: Array, words: Array) -> float:
    """The lowest chance worth keeping, for the best F1 to be expected."""
    order = np.argsort(-chances)
    expected = (chances * words)[order].cumsum()
    scores = expected / (words[order].cumsum() + expected[-1] + 1e-9)
    return min(float(chances[order[scores.argmax()]]), 0.5)


def _written(survey: Survey) -> Array:
    """Blocks in a container that is known to hold only content."""
    layout = survey.layout
    everything = "".join(layout.names)
    present = {name for name in _WRITTEN_CLASSES if name in everything}
    if not present:
        return np.zeros(layout.size, bool)
    return np.asarray(layout.along_path(np.array([not present.isdisjoint(name.split()) for name in layout.names])) > 0)


def _technical(survey: Survey, kept: Array) -> Array:
    """All of a box that is mostly kept and has both code and paragraphs of its own. Short lines there are facts too."""
    layout = survey.layout
    words = layout.words
    code, content, size = layout.in_boxes(running(np.array([layout.is_kind("code") * words, kept * words, words])))
    has_prose = np.bincount(layout.containers[0], kept * survey.prose, len(size)) > 0
    return np.asarray(layout.along_path((code > 0) & has_prose & (content > 0.6 * size)) > 0)


def _gaps(survey: Survey, kept: Array, is_story: bool) -> Array:
    """Code, tables, headings and the twins of kept blocks, where they lie among kept blocks."""
    layout = survey.layout
    sums = running(np.array([kept * layout.words, layout.words]))
    content, size = layout.in_boxes(sums)
    nearest = _nearest(layout, content > 0)
    is_between = (sums[0, :-1] > sums[0, layout.start[nearest]]) & (sums[0, 1:] < sums[0, layout.end[nearest]])
    is_mostly_kept = content[nearest] > 0.5 * size[nearest]
    is_close = nearest == layout.containers[0]
    is_code, is_unlinked = layout.is_kind("code"), layout.link_share < 0.5
    is_data = is_code | (layout.is_kind("table") & is_unlinked)
    touches = layout.shifted(kept, -1) | layout.shifted(kept, 1)
    belongs = survey.is_heading & is_close & is_unlinked
    if not is_story:
        belongs |= total(layout.twins, (kept - 0.5) * layout.words) > 0
    return np.asarray(
        (is_data & ((is_between & is_close) | (is_mostly_kept & (is_between | touches | is_code))))
        | (belongs & is_between & is_mostly_kept)
    )


def _plain(survey: Survey, kept: Array) -> Array:
    """In `main` or `article`, a body that mostly has no classes: all that has none, and its notes. Clutter has some."""
    layout = survey.layout
    content, names = layout.in_boxes(running(kept * layout.words)), layout.along_path(layout.is_named)
    is_open = (survey.within("main") | survey.within("article")) & ~survey.within("aside") & ~survey.within("form")
    plain = np.zeros(layout.size, bool)
    for box in np.flatnonzero(content > 0.5 * content[0]).tolist():
        span = slice(layout.start[box], layout.end[box])
        around = layout.is_named & (layout.start <= span.start) & (layout.end >= span.stop)
        is_bare = is_open[span] & (names[span] == around.sum())
        if is_bare.mean() > 0.5:
            plain[span] |= is_bare | layout.is_set_off[span]
    return plain


def _lead_ins(layout: Layout, kept: Array) -> Array:
    """Lines that end in a colon and introduce kept code, a table or a list."""
    is_introduced = kept & (layout.is_kind("code") | layout.is_kind("table") | layout.is_kind("item"))
    return np.asarray(layout.ends_in("colon") & layout.shifted(is_introduced, 1))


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
    """In a thread, the name on each post that is kept. A post is the nearest box with a part of the content."""
    layout = survey.layout
    content = layout.in_boxes(running(kept * layout.letters * (layout.link_share < 0.5)))
    posts = _nearest(layout, content > 0)
    in_post = (content[posts] > 0) & (content[posts] < 0.95 * content[0])
    is_short = (layout.lengths > 1) & (layout.words < 16)
    by_link: dict[int, int] = {}
    by_class: dict[int, int] = {}
    for at, post, box in np.array([layout.index, posts, layout.box]).T[in_post & is_short].tolist():
        if _AUTHOR_LINK(layout.hrefs[at]):
            by_link.setdefault(post, at)
        elif _AUTHOR_CLASS((layout.inline_names[at] + layout.names[box]).lower()):
            by_class.setdefault(post, at)
    names, chosen = by_class | by_link, np.zeros(layout.size, bool)
    chosen[list(names.values())] = len(names) > 1
    return chosen


def _nearest(layout: Layout, qualifies: Array) -> Array:
    """For each block, the innermost of its containers that qualifies, or else the innermost of all."""
    return np.asarray(layout.containers[qualifies[layout.containers].argmax(0), layout.index])
