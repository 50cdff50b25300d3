"""Finding names and phrases as they were typed, whatever the markup, line breaks and case."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from pith.passages.split import Passage

_ALIKE = {" ": r"[*`]{0,4}\s[\s*`>]{0,80}?", "'": "['’]", "’": "['’]", "*": r"\\?\*", "`": "`", "\\": r"\\{1,2}+"}
_MARKUP = r"[*`\\]{0,4}+"


class Text:
    """All the passages as one string, since a phrase may run from one into the next."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        parts = [(passage.gap + passage.text).lower() for passage in passages]
        self._ends = list(accumulate(map(len, parts)))
        self._text = "".join(parts)

    def find(self, literal: str) -> list[range]:
        """The passages that each occurrence lies in."""
        return [
            range(bisect(self._ends, found.start()), bisect(self._ends, found.end() - 1) + 1)
            for found in re.finditer(_pattern(literal.lower()), self._text)
        ]


def _pattern(literal: str) -> str:
    """`--force` is not in `--force-with-lease`, nor `3.1` in `3.11` or `3.1.4`, but `3.1` is in `v3.1`."""
    first, last, is_flag = literal[0], literal[-1], literal[0] == "-"
    # The look behind comes second, since a pattern that starts with a plain character is found many times faster.
    pattern = re.escape(first) if first not in "'’" else _ALIKE[first]
    if first.isdigit():
        pattern += r"(?<![a-uw-z0-9_].)(?<!\d\..)"
    elif is_flag or _is_in_word(first):
        pattern += f"(?<![a-z0-9_{'-' * is_flag}].)"
    pattern += "".join(_ALIKE.get(char) or _MARKUP + re.escape(char) for char in literal[1:])
    if _is_in_word(last):
        pattern += "(?![a-z0-9_])" + r"(?!-\w)" * is_flag + r"(?!\.\d)" * last.isdigit()
    return pattern


def _is_in_word(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char == "_")
