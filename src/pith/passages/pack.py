"""Fitting passages into a budget and writing them out."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from hashlib import blake2b
from itertools import groupby

from pith.passages.split import SHORTEST, Passage
from pith.text import nbytes

GAP = "[...]"
_GAP_BYTES = len(f"\n{GAP}\n")
_MISFITS = 12  # Once this many passages have proved too big, what room is left would go to scraps.
_NOT_WORDS = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Selection:
    texts: list[str]
    """An excerpt for each document, empty where nothing was chosen."""
    shown: set[int]
    """Fingerprints of the passages in `texts`, the same in every process."""


def pack(
    passages: Sequence[Passage], order: Iterable[int], documents: int, max_bytes: int, skip: Set[int]
) -> Selection:
    chosen: set[int] = set()
    opened: set[int] = set()
    shown: set[int] = set()
    left, misfits = max_bytes, 0
    for index in order:
        if index in chosen or (mark := fingerprint(passages, index)) in skip or mark in shown:
            continue
        group = []
        while index >= 0 and index not in chosen:
            group.append(index)
            index = passages[index].needs
        cost = 0
        for at in group:
            p = passages[at]
            cost += nbytes(p.text + p.gap + p.label)
            if id(p.block) not in opened:
                cost += nbytes(p.opening + p.closing) + (_GAP_BYTES * 2 if p.opening else 0)
            cost += 2 * _GAP_BYTES
        if cost <= left:
            left -= cost
            chosen.update(group)
            opened.update(id(passages[at].block) for at in group)
            shown.add(mark)
        elif (misfits := misfits + 1) > _MISFITS:
            break
    texts = [""] * documents
    for document, indexes in groupby(sorted(chosen), lambda at: passages[at].document):
        parts, previous = [], -1
        for _, run in groupby(indexes, lambda at: id(passages[at].block)):
            for n, at in enumerate(run):
                p = passages[at]
                if parts:
                    parts.append(p.gap if at == previous + 1 else f"\n{GAP}\n")
                parts += [p.opening if n == 0 else "", p.text, p.label]
                previous = at
            parts.append(p.closing)
        texts[document] = "".join(parts)
    return Selection(texts, shown)


def fingerprint(passages: Sequence[Passage], index: int) -> int:
    passage = passages[index]
    text = passage.text
    if len(text) < SHORTEST and passage.section >= 0:
        text += passages[passage.section].text
    return int.from_bytes(blake2b(_NOT_WORDS.sub("", text.lower()).encode(), digest_size=6).digest())
