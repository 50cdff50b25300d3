"""Running text, written twice as it arrives: as plain words and as Markdown."""

from pith.formats.html.inline import Wrap, escape, escape_opening, fold


class Run:
    """The text of the block that is being read."""

    def __init__(self) -> None:
        self.is_started = False
        self.pending: list[str] = []
        """Text that has arrived since the last piece of markup."""
        self.text: list[str] = []
        self.markdown: list[str] = []
        self.lines: list[tuple[str, str]] = []
        self.styles: dict[str, tuple[int, Wrap]] = {}
        """The open styles, outermost first, each with the place in `markdown` where it starts."""

    def write(self, text: str) -> None:
        self.pending.append(text)
        self.is_started = True

    def add(self, text: str, markdown: str) -> None:
        """Add something whose Markdown is not its text, such as a formula."""
        if self.pending:
            self._settle()
        self.text.append(text)
        self.markdown.append(text if "code" in self.styles else markdown)
        self.is_started = True

    def add_wrapped(self, text: str, wrap: Wrap) -> None:
        """A short cut for a style that holds nothing but text."""
        core = fold(text)
        self.add(text, _spaced_like(text, wrap(escape(core))) if core else text)
        self._mend(len(self.markdown) - 1)

    def open(self, style: str, wrap: Wrap) -> bool:
        """Start a style, unless it is open already or this is code, which has no markup."""
        if style in self.styles or "code" in self.styles:
            return False
        if self.pending:
            self._settle()
        self.styles[style] = len(self.markdown), wrap
        return True

    def close(self, style: str) -> None:
        if self.pending:
            self._settle()
        start, wrap = self.styles.pop(style)
        if start < len(self.markdown):
            self._apply(start, wrap)

    def has_words(self) -> bool:
        """Whether the line so far ends in text. Only its last pieces are read, which keeps the cost constant."""
        return bool("".join(self.text[-2:] + self.pending[-3:]).strip())

    def ends_in_word(self) -> bool:
        last = (self.pending or self.text or [""])[-1]
        return len(last) > 1 and last[-1].isalnum() and last[-1].isascii() and "code" not in self.styles

    def end_line(self) -> bool:
        """Finish the line, and tell whether anything was on it. Open styles go on in the next."""
        if line := self._line():
            self.lines.append(line)
        return bool(line)

    def take(self) -> tuple[str, str]:
        """The text and the Markdown so far, which leaves the run empty."""
        self.is_started = False
        if not self.lines:
            return self._line() or ("", "")
        self.end_line()
        lines, self.lines = self.lines, []
        return "\n".join([text for text, _ in lines if text]), "\n".join([markdown for _, markdown in lines])

    def _line(self) -> tuple[str, str] | None:
        if self.markdown or self.styles:
            if self.pending:
                self._settle()
            if self.styles:
                self._break_styles()
            text, markdown = fold("".join(self.text)), fold("".join(self.markdown))
            self.text, self.markdown = [], []
        else:
            text = fold("".join(self.pending))
            markdown = escape(text)
            self.pending = []
        if not markdown:
            return None
        if markdown[0] < "A" or markdown[0] in "_~" or "]:" in markdown:
            markdown = escape_opening(markdown)
        return text, markdown

    def _break_styles(self) -> None:
        for style, (start, wrap) in reversed(self.styles.items()):
            self.styles[style] = 0, wrap
            self._apply(start, wrap)

    def _settle(self) -> None:
        text = "".join(self.pending)
        self.pending = []
        self.text.append(text)
        self.markdown.append(text if "code" in self.styles else escape(text))

    def _apply(self, start: int, wrap: Wrap) -> None:
        markdown = self.markdown
        inner = "".join(markdown[start:])
        if core := fold(inner):
            markdown[start:] = [_spaced_like(inner, wrap(core))]
            self._mend(start)

    def _mend(self, at: int) -> None:
        """Keep a span from fusing with what it touches, unless an open style will come between them."""
        if not at or (end := self.markdown[at - 1][-1:]) not in ("`", "*", "!", "\\"):
            return
        left, right = self.markdown[at - 1 : at + 1]
        if any(start == at for start, _ in self.styles.values()):
            return
        if end + right[:1] in ("``", "**"):
            self.markdown[at - 1 : at + 1] = _join_spans(left, right)
        elif end + right[:1] in ("![", "\\[", "\\`", "\\*"):
            self.markdown[at - 1] = f"{left[:-1]}\\{end}"


def _spaced_like(inner: str, wrapped: str) -> str:
    """White space at the ends of a span stays outside its delimiters, as Markdown requires."""
    if inner[0].isspace():
        wrapped = " " + wrapped
    return wrapped + " " if inner[-1].isspace() else wrapped


def _join_spans(left: str, right: str) -> tuple[str, str]:
    """Two spans that touch would fuse their delimiters: make them one if they are alike, or else part them."""
    size = len(right) - len(right.lstrip(right[0]))
    if len(left) - len(left.rstrip(right[0])) == size and not left.endswith("\\" + right[0]):
        return left[:-size], right[size:]
    return left, " " + right
