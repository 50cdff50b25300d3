"""Code blocks: the characters that the author typed, whatever a highlighter made of them."""

import re
from itertools import islice

from turbohtml import Element, Node, Text

from pith.text import clean

GUTTERS = frozenset(
    """blob-num code-line-number crayon-nums gutter hljs-ln-numbers line-number line-numbers-rows line-numbers-wrapper
    linenodiv lineno linenos linenumber ln lnt pre-numbering react-syntax-highlighter-line-number rouge-gutter
    CodeMirror-gutter-wrapper CodeMirror-linenumber cm-gutters urvanov-syntax-highlighter-nums""".split()
)
_CONTROLS = frozenset(["copy-button", "copybtn", "sr-only", "ttc", "twoslash-popup-container", "tooltip"])
COMMAND = re.compile(r"\s*(?:cop[yi]|content_copy|run|edit|try|show|hide|expand|toggle|复制|複製|コピー)", re.I).match
_LINE_CLASSES = frozenset(["line", "code-line", "token-line", "cm-line", "ec-line", "giallo-l"])
_LINE_TAGS = frozenset(["div", "p", "li", "tr", "pre"])
_NEEDS_CARE = ", ".join(
    [
        *_LINE_TAGS,
        "br, button, [data-line], [style*=block], [style*=user-select], .code-snippet__js > code",
        *(f".{name}" for name in GUTTERS | _CONTROLS | _LINE_CLASSES),
    ]
)
_BLOCK_STYLE = re.compile(r"display: ?block").search
_UNSELECTABLE = re.compile(r"user-select: ?none").search
_NAMED_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang[-:]|highlight-(?:source-|text-)?|brush: ?|sourceCode |mw-highlight-lang-|sp-lang-|src-)"
    r"(?!sourceCode)([A-Za-z][\w+#-]{0,19})(?![^\s;])"
)
LANGUAGES = frozenset(
    """bash c cpp csharp css dart diff dockerfile elixir go graphql haskell html ini java javascript js json jsx kotlin
    lua makefile nginx perl php powershell python r ruby rust scala scss sh shell sql swift toml ts tsx typescript xml
    yaml""".split()
)
_LANGUAGE_ATTRIBUTES = "data-language data-lang language data-enlighter-language data-tagsearch-lang".split()
_NO_LANGUAGE = frozenset(["default", "none", "text", "plain", "plaintext", "nohighlight", "auto", "undefined", "txt"])
_WORD = re.compile(r"[\w+#-]{1,20}").fullmatch


def source(element: Element) -> str:
    """The text of a code block, without line numbers or buttons."""
    text = element.text
    if text[:1].isdigit() and _drop_counters(element):
        text = element.text
    if element.select_one(_NEEDS_CARE):
        text = _by_line(element)
    return clean(text).replace("\xa0", " ").rstrip().lstrip("\n")


def _drop_counters(root: Element) -> bool:
    """Remove line numbers that no class gives away. Unlike numbers in the code, they run into the line's first word."""
    counters: list[tuple[Element, Node]] = []
    first = next(root.strings, "")
    if not (first.isdecimal() and len(first) < 7):
        return False
    for span in root.iter_elements(("span", "div")):
        rest = span.next_sibling if span.previous_sibling is None and span.find(True) is None else None
        if rest is not None and span.text == str(int(first) + len(counters)):
            counters.append((span, rest))
    if not any(rest.text[:1].isalpha() for _, rest in counters) or len(counters) < 2:
        return False
    for span, _ in counters:
        span.extract()
    return True


def _by_line(root: Element) -> str:
    """Highlighters end a line with a newline, a `br`, an element for each line, or several of these at once."""
    parts = ["\n"]
    line_just_ended = False
    stack: list[Node | int] = list(reversed(root.children))
    while stack:
        node = stack.pop()
        if isinstance(node, Text):
            data = node.data
            if line_just_ended and data.isspace() and "\n" in data:
                data = (
                    data.partition("\n")[2].rstrip(" \t") if stack and _is_line(stack[-1]) else data.partition("\n")[2]
                )
            elif line_just_ended:
                data = data.removeprefix("\n")
            line_just_ended = False
            parts += [data] if data else []
        elif isinstance(node, int):  # A line closes. It began when `parts` had this length.
            if len(parts) == node or not parts[-1].endswith("\n"):
                parts.append("\n")
                line_just_ended = True
        elif isinstance(node, Element) and not _is_furniture(node):
            if node.tag == "br":
                parts += [] if line_just_ended else ["\n"]
                line_just_ended = False
            elif _is_line(node):
                parts += [] if parts[-1].endswith("\n") else ["\n"]
                stack.append(len(parts))
                line_just_ended = False
            stack += reversed(node.children)
    return "".join(parts)


def _is_line(node: Node | int) -> bool:
    if not isinstance(node, Element):
        return False
    return (
        node.tag in _LINE_TAGS
        or node.attr("data-line") is not None
        or not _LINE_CLASSES.isdisjoint(_classes(node))
        or _BLOCK_STYLE(node.attr("style") or "") is not None
        or (node.tag == "code" and node.matches(".code-snippet__js > code"))  # WeChat.
    )


def _is_furniture(element: Element) -> bool:
    names, style = _classes(element), element.attr("style") or ""
    may_be_gutter = not GUTTERS.isdisjoint(names) or (_UNSELECTABLE(style) is not None and bool(element.text.strip()))
    return (
        (element.tag == "button" and COMMAND(element.text[:100]) is not None)
        or not _CONTROLS.isdisjoint(names)
        or (may_be_gutter and is_gutter(element))
        or ("inline-block" in style and element.text == "\n")  # Prism props an empty line open with this.
    )


def is_listing(element: Element) -> bool:
    """Whether a highlighter's container stands in place of a `pre`, rather than around one."""
    has_lines = element.select_one("div.line, .cm-line, .blob-code, .CodeMirror-line, br") is not None
    return has_lines and element.select_one("pre:not(.CodeMirror-line)") is None


def has_lines(code: Element) -> bool:
    """Whether a `code` element is a block of several lines, though no `pre` says so."""
    if len(code) > 2 and code.select_one("br, .line, .token-line"):
        return True
    return code.text.strip().count("\n") > 1


def is_gutter(element: Element) -> bool:
    """Some sites give a gutter's class to the code itself, so the text must agree."""
    return all(piece.replace("\n", "").replace(" ", "").strip(".:|").isdigit() for piece in element.stripped_strings)


def _classes(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def language(element: Element) -> str:
    """The language that the block, its `code` element or one of its wrappers declares."""
    inner = element.find("code")
    wrappers = [node for node in islice(element.ancestors, 8) if isinstance(node, Element)]
    for distance, node in enumerate([inner or element, element, *wrappers]):
        names = node.attr("class") or ""
        if distance > 3 and "highlight" not in names and "language-" not in names:
            continue
        declared = next(filter(None, map(node.attr, _LANGUAGE_ATTRIBUTES)), "")
        if node.tag in ("html", "body"):
            break
        if named := _NAMED_LANGUAGE.search(names):
            declared = named[1]
        elif not declared and (distance < 2 or "highlight" in names):
            declared = next((name for name in [*names.split(), node.attr("lang")] if name in LANGUAGES), None) or ""
        if _WORD(declared):
            return "" if declared.lower() in _NO_LANGUAGE else declared.lower()
    return ""
