"""Measuring, cutting and cleaning text."""

import re

KB = 1024
MB = KB * KB
MAX_BODY = 32 * MB
"""The most that pith reads of a response or a file."""

# Terminal escapes, then characters that draw nothing: controls, zero-width and direction marks, lone surrogates,
# and the tag and variation ranges that can spell hidden messages. The two joiners stay: Persian and emoji need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff"
    "\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e01ef]"
)
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_FOLD = re.compile(r".{1,2000}$|.{1000,1999}[ 。]|.{2000}")


def clean(text: str) -> str:
    """Drop what no reader could see, and make every line break a newline."""
    if text.replace("\n", "").isprintable() and not _has_hidden_marks(text):
        return text
    return _UNSEEN.sub("", _LINE_BREAK.sub("\n", _ESCAPE.sub("", text)))


def _has_hidden_marks(text: str) -> bool:
    """Variation selectors count as printable. These are their first bytes in UTF-8."""
    return not text.isascii() and b"\xf3\xa0" in text.encode()


def one_line(text: str) -> str:
    """Clean text with all its white space folded into single spaces."""
    return " ".join(clean(text).split())


def nbytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def head(text: str, max_bytes: int) -> str:
    """The longest start of `text` that fits."""
    size = max(max_bytes, 0)
    return text[:size].encode()[:size].decode(errors="ignore")


def shorten(text: str, max_bytes: int) -> str:
    """`text`, or its start and an ellipsis."""
    return text if nbytes(text) <= max_bytes else head(text, max_bytes - 3).rstrip() + "…"


def size_label(size: int) -> str:
    if size < KB:
        return f"{size} bytes"
    return f"{size / KB:.0f} KB" if size < MB else f"{size / MB:.1f} MB".replace(".0", "")


def unquoted(typed: str) -> str:
    """A value as people type it, without the spaces, quotes or byte-order mark around it."""
    return clean(typed).strip().strip("\"'“”‘’").strip()


def duration_label(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.0f} h"


def folded(text: str) -> str:
    """`text` as a file that a reader can page through: no line is longer than 2,000 characters."""
    lines = (line if len(line) <= 2000 else "\n".join(_FOLD.findall(line)) for line in text.split("\n"))
    return "\n".join(lines) + "\n"
