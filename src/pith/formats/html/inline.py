"""The spelling of inline Markdown."""

import re
from collections.abc import Callable

from pith.text import clean

Wrap = Callable[[str], str]

# Only what a renderer would take for markup is escaped, so `snake_case`, `2 * 3` and `a[0]` cost nothing extra.
_MARKUP_IN_TEX = re.compile(r"`|<(?=[A-Za-z/!?][^<>]{0,200}>)|\](?=\()|&(?=#?\w{1,32};)")
_MARKUP = re.compile(
    _MARKUP_IN_TEX.pattern
    + r"|\*(?=[^\s*][^*]{0,200}(?<!\s)\*|\*[^\s*][^*]{0,200}(?<!\s)\*)|_(?<!\w_)(?=_?[^\s_][^_]{0,200}_{1,2}(?!\w))"
)
_TEX = re.compile(r"(\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]|\$\$[^$]{1,900}\$\$|\$[^\s$][^$]{0,300}(?<!\s)\$)", re.S)
_OPENS_BLOCK = re.compile(r"#{1,6}(?: |$)|[-+*](?: |$)|>|~~~|[-=_* ]+$|\[[^\]]{1,99}\]:|\d{1,9}(?=[.)](?: |$))").match
_BACKTICKS = re.compile(r"`+").findall


def fold(text: str) -> str:
    """Text as a browser shows it on one line."""
    text = text.strip()
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    elif text.isascii():
        return text
    return text if (cleaned := clean(text)) is text else " ".join(cleaned.split())


def escape(text: str) -> str:
    """Formulas that are left in the text for a script to typeset keep their `_` and `*`."""
    if not ("*" in text or "_" in text or "`" in text or "<" in text or "](" in text or "&" in text):
        return text
    parts = enumerate(_TEX.split(text) if "$" in text or "\\" in text else [text])
    return "".join([(_MARKUP_IN_TEX if at % 2 else _MARKUP).sub(r"\\\g<0>", part) for at, part in parts])


def escape_opening(line: str) -> str:
    """Keep a line of prose from being taken for a heading, a list item or the like."""
    if opening := _OPENS_BLOCK(line):
        at = opening.end() if line[0].isdigit() else 0
        return f"{line[:at]}\\{line[at:]}"
    return line


def fence(code: str, shortest: int) -> str:
    """A row of backticks that `code` cannot close."""
    return "`" * max(shortest, max(map(len, _BACKTICKS(code))) + 1 if "`" in code else 0)


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    return f"{fence(code, 1)} {code} {fence(code, 1)}"


def _raised(text: str) -> str:
    """A superscript. Ordinals, trade marks and bracketed references read well as they are."""
    return text if text in ("st", "nd", "rd", "th", "TM") or text[0] in "[®™*†‡©\\" else "^" + _grouped(text)


def _lowered(text: str) -> str:
    return "_" + _grouped(text)


def _grouped(text: str) -> str:
    return text if text.lstrip("-−").isalnum() else f"({text})"


def link(label: str, target: str) -> str:
    if label in target and target in (label, label + "/", "mailto:" + label):
        return label
    if ("[" in label or "]" in label) and label.count("[") != label.count("]") and "`" not in label:
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", label)
    return f"[{label} ]({target})" if label[-1] == "\\" else f"[{label}]({target})"


STYLES: dict[str, Wrap] = {
    "bold": "**{}**".format,
    "italic": "*{}*".format,
    "struck": "~~{}~~".format,
    "quoted": "“{}”".format,
    "code": code_span,
    "raised": _raised,
    "lowered": _lowered,
}
