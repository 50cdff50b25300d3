"""A reply as a person likes to see it: rendered Markdown, with colour and links."""

import re

from markdown_it import MarkdownIt
from rich.console import Console
from rich.markdown import Markdown
from rich.style import Style
from rich.text import Text

_FRAME = re.compile(r".*\n<(web-\w+)>\n((?s:.*))^</\1>\n?((?s:.*))", re.MULTILINE)
_SOURCE = re.compile(r"^(\[\d+\] .*)\n((?:https?|file)://\S+)(.*)$", re.MULTILINE)
_OWN_LINE = re.compile(r"^(?:\[\.\.\.\]|Outline.*\(offset, heading.*|\d+ #+ .*)$", re.MULTILINE)


def show(reply: str, *, is_markdown: bool, console: Console | None = None) -> None:
    console = console or Console()
    framed = _FRAME.fullmatch(reply)
    body, footer = (framed[2], framed[3]) if framed else ("", reply)
    preface, *parts = _SOURCE.split(body)
    if preface.strip():
        console.print(_markdown(preface) if is_markdown else Text(preface), "")
    for title, url, facts, text in zip(*[iter(parts)] * 4, strict=True):
        console.print(Text(title, "bold"))
        console.print(Text.assemble((url, Style(color="cyan", link=url)), (facts, "dim")), soft_wrap=True)
        console.print(_markdown(text) if is_markdown else Text(text.strip("\n")))
        console.print()
    console.print(Text(footer, "dim"), soft_wrap=True)


def _markdown(text: str) -> Markdown:
    rendered = Markdown("", code_theme="ansi_dark")
    # Left to itself, rich takes `Vec<T>` for HTML and drops it.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    rendered.parsed = parser.parse(_OWN_LINE.sub(_apart, text))
    return rendered


def _apart(line: re.Match[str]) -> str:
    return f"- {line[0]}" if line[0][0].isdigit() else f"\n{line[0]}\n"
