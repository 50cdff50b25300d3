"""What stands to the left of a block: indentation, list markers and `>`."""

from pith.document import Block

MAX_INDENT = 40
"""Lists and quotations that lie deeper are not indented further."""

Outer = tuple[str, str, int]


class Margin:
    def __init__(self) -> None:
        self.level = 0
        """How many list items and definitions are open."""
        self.indent = ""
        """Goes before each line."""
        self.marker = ""
        """Goes before the next line instead, to open a list item."""
        self.number: int | None = None
        """Of the next item, in a numbered list."""
        self._last_indent = ""
        self._follows_item = False

    def enter(self, marker: str, indent: str) -> Outer:
        """Open a list item, or a quotation if there is no marker. Returns what `leave` needs."""
        outer = self.marker, self.indent, self.level
        if len(self.indent) < MAX_INDENT:
            if marker or self.marker:
                self.marker = (self.marker or self.indent) + (marker or indent)
            self.indent += indent
        self.level += bool(marker)
        return outer

    def leave(self, outer: Outer) -> None:
        marker, self.indent, self.level = outer
        self.marker = self.marker and marker  # An outer marker that nothing has used is still due.

    def set_apart(self) -> None:
        """A list or a quotation has ended, so the next one must not join it."""
        self._last_indent = self.indent
        self._follows_item = self._follows_item and self.level > 0

    def apply(self, block: Block) -> None:
        if block.kind == "heading" and self.marker.endswith("- ") and ">" not in self.marker:
            self.indent = self.marker = ""  # Such a list only lays out sections.
        indent, marker = self.indent, self.marker
        # Code is meant to be copied, so it keeps to the left edge unless that would break a nested list.
        if not indent or (block.kind == "code" and not marker and "    " not in indent):
            self._last_indent, self._follows_item = "", False
            return
        markdown = block.markdown
        if "\n" in markdown:
            first, *rest = markdown.split("\n")
            markdown = "\n".join([first, *[indent + line if line else indent.rstrip() for line in rest]])
        block.markdown = (marker or indent) + markdown
        is_item = bool(marker) and block.kind == "paragraph"
        if is_item:
            block.kind, block.level = "item", max(self.level - 1, 0)
        if is_item and self._follows_item:
            block.gap = "\n"
        elif ">" in indent and ">" in self._last_indent:
            block.gap = f"\n{min(indent, self._last_indent, key=len).rstrip()}\n"
        self.marker, self._last_indent, self._follows_item = "", indent, is_item
