"""A page as arrays, which is what the classifier measures. A box is an element, seen as a range of blocks."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pith.document import Document
from pith.formats.html.page import Box, Page

Array = NDArray[Any]

SAMPLE = 320
"""How many characters of each block are counted. The rest is taken to be alike."""
CHARACTERS = {
    "space": " \n",
    "comma": ",;，、；",
    "stop": '.!?。！？"”」',
    "ellipsis": "…",
    "colon": ":：",
    "digit": "0123456789",
    "capital": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "separator": "|/·•»›>→©@#｜",
    "currency": "$€£¥￥₹%",
}
_UNSPACED = (0x0E00, 0x0EFF), (0x3040, 0x30FF), (0x3400, 0x9FFF)  # Thai and Lao, kana, Han.
_WORDS_PER_SIGN, _LETTERS_PER_SIGN = 0.55, 3.2  # What one such sign is worth in English.


class Layout:
    def __init__(self, page: Page, document: Document) -> None:
        self.url, self.title, self.description = document.url, document.title, document.description
        self.is_dated, self.is_signed = bool(document.published), bool(document.author)
        blocks, places, boxes = page.blocks, page.places, page.boxes
        self.blocks, self.size = blocks, len(blocks)
        self.index = np.arange(self.size)
        self.texts = [block.text[:SAMPLE] for block in blocks]
        self.lengths = integers([len(block.text) for block in blocks])
        self.kinds = integers([_KINDS[block.kind] for block in blocks])
        self.levels = integers([block.level for block in blocks])
        self.endings = integers([_ENDINGS.get(block.markdown[-2:], 0) for block in blocks])
        self.is_set_off = np.array([block.markdown[0] == ">" for block in blocks])
        """Which blocks are in a note or a quotation."""
        self.box = integers([place.box for place in places])
        self.links = integers([place.links for place in places])
        self.images = integers([place.images for place in places])
        self.hrefs = [place.href for place in places]
        self.inline_names = [place.classes for place in places]
        self._count_characters(self.lengths, integers([place.linked for place in places]))

        self.parent = integers([box.parent for box in boxes])
        self.start = integers([box.start for box in boxes])
        self.end = integers([box.end for box in boxes])
        self.tags = [box.tag for box in boxes]
        self.roles = [box.role for box in boxes]
        self.is_named = np.array([bool(box.classes or (box.id and box.tag == "div")) for box in boxes])
        self.names = [
            f"<{box.tag} {box.classes} {box.id} {box.role or box.element.attr('itemprop', '')}"
            if box.tag != "body"
            else ""
            for box in boxes
        ]
        """The markup of each box. That of `body` tells of the whole site, and so of no block."""
        self._trace_tree(boxes)

    def _count_characters(self, lengths: Array, linked: Array) -> None:
        """Lengths are in English letters and words, so that one model serves the scripts that have no spaces."""
        sampled = np.minimum(lengths, SAMPLE)
        codes = np.frombuffer(("".join(self.texts) + " ").encode("utf-32-le"), np.uint32)
        classes = _character_classes().take(codes, mode="clip")
        width = len(CHARACTERS) + 2
        counts = np.bincount(np.repeat(self.index * width, sampled) + classes[:-1], minlength=self.size * width)
        scaled = counts.reshape(-1, width).T * (lengths / np.maximum(sampled, 1))
        self.counts = dict(zip(CHARACTERS, scaled[2:], strict=True))
        self.last_character = classes[sampled.cumsum() - 1]
        self.letters = lengths + (_LETTERS_PER_SIGN - 1) * scaled[1]
        self.words = self.counts["space"] + _WORDS_PER_SIGN * scaled[1] + (lengths > 0)
        self.link_share = np.minimum(linked / np.maximum(lengths, 1), 1)
        self.is_unspaced = bool(scaled[1].sum() > lengths.sum() / 20)

    def _trace_tree(self, boxes: list[Box]) -> None:
        paths = [0]
        for box in boxes[1:]:
            paths.append(hash((paths[box.parent], box.tag, box.classes[:5])))
        sizes = self.end - self.start
        # A box that only wraps another comes just before it, so the outermost of such a chain is its first.
        is_outermost = sizes != sizes[self.parent]
        self.wider = self.parent[np.maximum.accumulate(np.arange(len(boxes)) * is_outermost)]
        """For each box, the smallest that holds more blocks."""
        containers = [np.where(sizes[self.box] > 1, self.box, self.wider[self.box])]
        for _ in range(4):
            containers.append(self.wider[containers[-1]])
        self.containers = np.array(containers)
        """For each block, five boxes around it from the inside out. Each holds more blocks than the last."""
        self.twins = groups([paths[box] for box in self.box.tolist()])
        """Blocks that are reached by the same tags and classes share a number."""
        self.box_twins = groups((integers(paths) ^ self.parent).tolist())
        """So do such boxes, if they have the same parent."""

    def along_path(self, values: Array) -> Array:
        """For each block, the sum of `values` over the boxes that hold it."""
        steps = np.bincount(self.start, values, self.size + 1) - np.bincount(self.end, values, self.size + 1)
        return steps[:-1].cumsum()

    def in_boxes(self, sums: Array) -> Array:
        """For each box, the totals over its blocks, given their running sums."""
        return np.asarray(sums.take(self.end, -1) - sums.take(self.start, -1))

    def around(self, sums: Array, first: int, last: int) -> Array:
        """For each block, the totals over those from `first` to `last` places after it, given their running sums."""
        return np.asarray(self.shifted(sums, last + 1) - self.shifted(sums, first))

    def shifted(self, values: Array, by: int) -> Array:
        return values.take(self.index + by, -1, mode="clip")

    def shared_with(self, block: int) -> Array:
        """For each block, the smallest box that holds both it and `block`."""
        holds = (self.start <= block) & (block < self.end)
        return np.asarray(np.flatnonzero(holds)[self.along_path(holds).astype(int) - 1])

    def is_kind(self, kind: str) -> Array:
        return np.asarray(self.kinds == _KINDS[kind])

    def ends_in(self, characters: str) -> Array:
        """Which blocks end in one of a class of `CHARACTERS`."""
        return np.asarray(self.last_character == 2 + list(CHARACTERS).index(characters))


_ENDINGS = {"..": 1, "…]": 1, " …": 1, ".]": 1, ".*": 2, "**": 3}
"""How a block's Markdown ends: as a teaser, in italics or in bold."""
_KINDS = {"paragraph": 0, "item": 1, "term": 2, "heading": 3, "table": 4, "code": 5}


def integers(values: list[int]) -> Array:
    return np.fromiter(values, int, len(values))


def running(values: Array) -> Array:
    """Sums along the last axis, starting from zero."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, -1, out=sums[..., 1:])
    return sums


def total(group: Array, values: Array | None = None) -> Array:
    """For each member of a group, the sum of `values` over the group, or else its size."""
    return np.asarray(np.bincount(group, values)[group])


def groups(keys: Sequence[Hashable]) -> Array:
    """For each key, the index at which it first appears."""
    first: dict[Hashable, int] = {}
    return np.fromiter(map(first.setdefault, keys, range(len(keys))), int, len(keys))


@cache
def _character_classes() -> Array:
    """By code point: 1 for signs of a script without spaces, then the classes of `CHARACTERS`, and 0 for the rest."""
    table = np.zeros(0x10000, np.uint8)
    for first, last in _UNSPACED:
        table[first : last + 1] = 1
    for number, characters in enumerate(CHARACTERS.values(), 2):
        table[list(map(ord, characters))] = number
    return table
