"""Running text, written twice as it arrives: as plain words and as Markdown."""

import re
from collections.abc import Callable

from pith.text import clean

Wrap = Callable[[str], str]

# Only what a renderer would take for markup is escaped, so `snake_case`, `2 * 3` and `a[0]` cost nothing extra.
_SUSPECT = re.compile(r"[*_`<\]&]").search
_MARKUP = re.compile(
    r"`|<(?=[A-Za-z/!?][^<>]{0,200}>)|\](?=\()|&(?=#?\w{1,32};)"
    r"|\*(?=[^\s*][^*]{0,200}(?<!\s)\*|\*[^\s*][^*]{0,200}(?<!\s)\*)|_(?<!\w_)(?=_?[^\s_][^_]{0,200}_{1,2}(?!\w))"
)
_OPENS_BLOCK = re.compile(r"#{1,6}(?: |$)|[-+*](?: |$)|>|~~~|[-=_* ]+$|\[[^\]]{1,99}\]:|\d{1,9}(?=[.)](?: |$))").match
_BACKTICKS = re.compile(r"`+").findall


class Run:
    """The text of the block that is being read."""

    def __init__(self) -> None:
        self.pending: list[str] = []
        """Text that has arrived since the last piece of markup. The reader appends to it directly."""
        self.text: list[str] = []
        self.markdown: list[str] = []
        self.lines: list[tuple[str, str]] = []
        self.styles: dict[str, tuple[int, Wrap]] = {}
        """The open styles, outermost first, each with the place in `markdown` where it starts."""

    def open(self, style: str, wrap: Wrap) -> bool:
        """Start a style, unless it is open already or this is code, which has no markup."""
        if style in self.styles or "code" in self.styles:
            return False
        self._settle()
        self.styles[style] = len(self.markdown), wrap
        return True

    def close(self, style: str) -> None:
        self._settle()
        self._apply(*self.styles.pop(style))

    def add(self, text: str, markdown: str) -> None:
        """Add something whose Markdown is not its text, such as a formula."""
        self._settle()
        self.text.append(text)
        self.markdown.append(text if "code" in self.styles else markdown)

    def has_words(self) -> bool:
        """Whether the line so far ends in text. Only its last pieces are read, which keeps the cost constant."""
        return bool("".join(self.text[-2:] + self.pending[-3:]).strip())

    def end_line(self) -> bool:
        """Finish the line, and tell whether anything was on it. Open styles go on in the next."""
        self._settle()
        for style, (start, wrap) in reversed(self.styles.items()):
            self._apply(start, wrap)
            self.styles[style] = 0, wrap
        raw_text, raw_markdown = "".join(self.text), "".join(self.markdown)
        self.text.clear()
        self.markdown.clear()
        text = fold(raw_text)
        markdown = text if raw_markdown == raw_text else fold(raw_markdown)
        if opening := _OPENS_BLOCK(markdown):
            at = opening.end() if markdown[0].isdigit() else 0
            markdown = f"{markdown[:at]}\\{markdown[at:]}"
        if markdown:
            self.lines.append((text, markdown))
        return bool(markdown)

    def take(self) -> tuple[str, str]:
        """The text and the Markdown so far, which leaves the run empty."""
        self.end_line()
        lines, self.lines = self.lines, []
        if len(lines) == 1:
            return lines[0]
        return "\n".join([text for text, _ in lines if text]), "\n".join([markdown for _, markdown in lines])

    def _settle(self) -> None:
        if self.pending:
            text = "".join(self.pending)
            self.pending.clear()
            self.text.append(text)
            self.markdown.append(escape(text) if _SUSPECT(text) and "code" not in self.styles else text)

    def _apply(self, start: int, wrap: Wrap) -> None:
        """Wrap the Markdown from `start` on. White space at its ends stays outside, as Markdown requires."""
        markdown = self.markdown
        inner = "".join(markdown[start:])
        if core := fold(inner):
            wrapped = wrap(core)
            if inner[0].isspace():
                wrapped = " " + wrapped
            elif start and wrapped[0] in "`*" and markdown[start - 1].endswith(wrapped[0]):
                markdown[start - 1], wrapped = _join_spans(markdown[start - 1], wrapped)
            markdown[start:] = [wrapped + " " if inner[-1].isspace() else wrapped]


def _join_spans(left: str, right: str) -> tuple[str, str]:
    """Two spans that touch would fuse their delimiters: make them one if they are alike, or else part them."""
    size = len(right) - len(right.lstrip(right[0]))
    if len(left) - len(left.rstrip(right[0])) == size and not left.endswith("\\" + right[0]):
        return left[:-size], right[size:]
    return left, " " + right


def fold(text: str) -> str:
    """Text as a browser shows it on one line."""
    text = " ".join(text.split())
    return text if text.isascii() and text.isprintable() else " ".join(clean(text).split())


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def fence(code: str, shortest: int) -> str:
    """A row of backticks that `code` cannot close."""
    return "`" * max(shortest, max(map(len, _BACKTICKS(code))) + 1 if "`" in code else 0)


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    return f"{fence(code, 1)} {code} {fence(code, 1)}"


def raised(text: str) -> str:
    """A superscript. Ordinals, trade marks and bracketed references read well as they are."""
    return text if text in ("st", "nd", "rd", "th", "TM") or text[0] in "[®™*†‡©\\" else "^" + _grouped(text)


def lowered(text: str) -> str:
    return "_" + _grouped(text)


def _grouped(text: str) -> str:
    return text if text.lstrip("-−").isalnum() else f"({text})"


def link(label: str, target: str) -> str:
    if label == target or label + "/" == target or "mailto:" + label == target:
        return label
    if label.count("[") != label.count("]") and "`" not in label:
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", label)
    return f"[{label} ]({target})" if label[-1] == "\\" else f"[{label}]({target})"
