"""Random pages, and what must hold for any page. `python -m tests.html.soup SECONDS` fuzzes for that long."""

import random
import re
import sys
import time
from itertools import count

from markdown_it import MarkdownIt

from pith.formats import html
from pith.text import clean

URL = "https://site.example/a/b"
SHOWN_TAGS = """a b i s q code kbd sub sup span font button label x-y p div section nav footer main article h1 h2 h6 ul
    ol li dl dt dd blockquote pre table caption thead tr td th details summary figure noscript form""".split()
OTHER_TAGS = """br img input math mi mfrac annotation svg script template select textarea title meta base time frameset
    plaintext xmp body html head mjx-container""".split()
SHOWN_ATTRIBUTES = """href=/x href=https://e.example/(a) href=javascript:x id=n colspan=3 rowspan=0 rowspan=2 start=7
    class=note class=sig class=admonition class=line class=language-c class=author role=table role=row role=cell
    role=heading""".split()
OTHER_ATTRIBUTES = """href=#n href=http://[ href hidden style=display:none class=sr-only class=katex class=math
    class=linenos class=fragment class=memproto class=code-header class=cooked role=tablist role=tab role=tabpanel
    id=S:0 id=B:0 id=P:0 id=data-preloaded data-preloaded={} colspan=99999 rowspan=-1 value=² aria-level=0 alt=`*[ alt=☺
    type=math/tex type=application/ld+json type=checkbox disabled shadowrootmode=open charset=utf-16 charset=gbk
    data-language=``` data-line property=og:title content=&#27;[1m name=n aria-controls=n""".split()
SIGNS = [*" \n\t*_`|[]()#>-\\$^~", "```", "1. ", "&lt;b&gt;", "&amp;", "&nbsp;", "漢字。"]
OTHER_SIGNS = [*"12²¶\0\r\x1b\x85\u200b\u202e\U000e0041<", "<!--$-->", "<!--/$-->", "&#xD800;", "\\(x\\)", '{"@id":[]}']


def page(seed, *, all_shown):
    """Tags in any order, around the words w0w, w1w and so on. With `all_shown`, nothing hides any of them."""
    choose, words = random.Random(seed), count()
    tags = choose.sample(SHOWN_TAGS + ([] if all_shown else OTHER_TAGS), choose.randint(3, 25))
    attributes = choose.sample(SHOWN_ATTRIBUTES + ([] if all_shown else OTHER_ATTRIBUTES), choose.randint(2, 15))
    signs = SIGNS + ([] if all_shown else OTHER_SIGNS)
    pieces = (
        lambda: f"<{choose.choice(tags)} {' '.join(choose.sample(attributes, choose.randint(0, 2)))} >",
        lambda: f"</{choose.choice(tags)}>",
        lambda: f"w{next(words)}w" + choose.choice(["", " ", " and some more words," * 6]),
        lambda: choose.choice(signs),
        lambda: "<nav>" + "<p><a href=/x>Menu</a></p>" * 8 + "</nav>",
    )
    return "".join(piece() for piece in choose.choices(pieces, (5, 2, 3, 3, 0.1), k=choose.randint(1, 150)))


def check_loses_no_word(seed):
    source = page(seed, all_shown=True)
    document = html.parse(source, URL).full()
    for output in document.text, document.markdown:
        assert set(re.findall(r"w\d+w", output)) == set(re.findall(r"w\d+w", source))


def check_is_well_formed(seed):
    source = page(seed, all_shown=False)
    document = html.parse(source.encode() if seed % 2 else source, URL)
    assert all(0 <= at < len(document.blocks) for at in document.anchors.values())
    for block in document.blocks + html.fragment(source, URL):
        assert block.markdown.strip()
        assert all(text == clean(text) for text in (block.markdown, block.text, block.anchor, document.title))
        assert block.kind != "heading" or (1 <= block.level <= 6 and "\n" not in block.markdown)
        if block.kind == "code" and block.markdown.startswith("`"):
            assert [token.content for token in MarkdownIt().parse(block.markdown)] == [block.text + "\n"]


def fuzz(seconds):
    first = seed = random.randrange(10**9)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        seed += 1
        for check in check_loses_no_word, check_is_well_formed:
            try:
                check(seed)
            except Exception as error:
                print(f"{check.__name__}({seed}): {error!r}", flush=True)
    print(f"{2 * (seed - first)} pages")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]))
