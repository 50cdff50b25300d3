"""Fitting the whole model."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pith.formats.html import features
from pith.formats.html.model import Model
from training.extraction import forests, lexicons
from training.extraction.examples import Example

CREDIT = (
    "Trained on WCXB by Murrough Foley (CC BY 4.0, https://github.com/Murrough-Foley/web-content-extraction-benchmark)"
    " and on manuals packaged by Debian."
)
FIRST_TREES, SECOND_TREES = 200, 300
