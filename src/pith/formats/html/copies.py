"""Blocks that only repeat what the content has already said."""

import numpy as np

from pith.formats.html.layout import SAMPLE, Array, running, total
from pith.formats.html.survey import Survey

_MIN_WORDS = 8
_MAX_COPIES = 3  # A text that recurs more often is a refrain, which says something of each place where it stands.


def find(survey: Survey, kept: Array) -> Array:
    layout = survey.layout
    is_prose = (layout.is_kind("paragraph") | layout.is_kind("item")) & (layout.words > _MIN_WORDS)
    is_copy = survey.is_repeat & kept[survey.same_text] & is_prose
    for at in np.flatnonzero(is_copy & (layout.lengths > SAMPLE)).tolist():
        is_copy[at] = layout.blocks[at].text == layout.blocks[survey.same_text[at]].text
    if not is_copy.any():
        return np.asarray(is_copy)
    return np.asarray(_quoted(survey, is_copy) | _doubled(survey, is_copy))


def _quoted(survey: Survey, is_copy: Array) -> Array:
    """Quotations of an earlier post, with the line that names its author. If that line is outside, they must stay."""
    layout = survey.layout
    is_echo = is_copy & ~survey.within("blockquote")[survey.same_text]
    is_new = ~is_echo & (layout.is_kind("code") | layout.is_kind("table") | (layout.words > _MIN_WORDS))
    echoes, news = layout.in_boxes(running(np.array([is_echo, is_new])))
    is_announced = layout.ends_in("colon")[layout.start - 1]
    is_quotation = np.array([tag == "blockquote" for tag in layout.tags])
    return np.asarray(layout.along_path(is_quotation & (echoes > 0) & (news == 0) & ~is_announced) > 0)


def _doubled(survey: Survey, is_copy: Array) -> Array:
    """A stretch that is written twice under one heading, for a second screen size or a carousel. Manuals mean it."""
    layout, original = survey.layout, survey.same_text
    if layout.is_kind("code").any() or layout.is_kind("term").any():
        return np.zeros(layout.size, bool)
    heading, container = original[survey.last_heading], layout.containers[0]
    in_stretch = np.any([layout.shifted(original, by) == layout.shifted(original, by)[original] for by in (-1, 1)], 0)
    is_second = (heading == heading[original]) & (container != container[original])
    is_rare = total(original) <= _MAX_COPIES
    return np.asarray(is_copy & in_stretch & is_second & is_rare & ~survey.within("blockquote"))
