from pathlib import Path

import pytest

from pith.errors import TooLarge
from pith.formats import html
from pith.formats.html.reader import MAX_DEPTH
from tests.html import soup

PAGES = Path(__file__).with_name("pages")
URL = "https://site.example/guide/page.html"


@pytest.mark.parametrize("name", sorted(path.stem for path in PAGES.glob("*.html")))
def test_a_page_gives_the_markdown_beside_it(name):
    document = html.parse((PAGES / f"{name}.html").read_bytes(), URL, "utf-8")
    assert document.markdown + "\n" == (PAGES / f"{name}.md").read_text("utf-8")


def test_text_has_no_markup():
    blocks = html.fragment("<h2>A <i>b</i></h2><ul><li><a href='/x'>c_d</a> *e* <img alt='f'></ul><pre>g  h</pre>", URL)
    assert [(block.kind, block.text) for block in blocks] == [("heading", "A b"), ("item", "c_d *e*"), ("code", "g  h")]


def test_fragments_lead_to_their_blocks():
    document = html.parse(
        "<section id=one><span id=old></span><h2>One<a href=#one>¶</a></h2><p id=text>Text</section>"
        "<h2><a name=two></a>Two</h2><table><tr><th>A<th>B<tr id=row><td>1<td>2</table>"
    )
    assert [block.anchor for block in document.blocks] == ["one", "", "two", ""]
    assert document.anchors == {"old": 0, "text": 1, "row": 3}


@pytest.mark.parametrize(
    ("text", "encoding", "declared", "charset"),
    [
        ("这是一个网页", "gbk", "gb2312", None),
        ("日本語のページ", "shift_jis", "utf-8", "Shift_JIS"),
        ("naïve café", "utf-8-sig", "koi8-r", "latin1"),
        ("naïve café", "utf-8", "utf-8", "no-such-charset"),
    ],
)
def test_bytes_are_decoded_as_a_browser_would(text, encoding, declared, charset):
    assert html.parse(f"<meta charset={declared}><p>{text}".encode(encoding), URL, charset).text == text


def test_half_a_surrogate_pair_is_dropped_wherever_it_stands():
    document = html.parse("<title>a\ud800</title><h1 class='b\ud800' id='c\ud800'>d\ud800</h1>")
    assert (document.title, document.markdown, document.blocks[0].anchor) == ("a", "# d", "c")


def test_a_button_in_code_goes_only_if_it_is_a_command():
    [block] = html.fragment("<pre><button>Copy</button>charge.<button>amount</button></pre>")
    assert block.text == "charge.amount"


@pytest.mark.parametrize("opening", ["<div>", "<b>", "<blockquote>", "<dl>", "<summary>", "<span class=math>", "<ul>"])
def test_nesting_is_read_up_to_its_limit_and_then_refused(opening):
    assert html.parse(opening * (MAX_DEPTH - 2) + "deep").text == "deep"
    with pytest.raises(TooLarge, match=f"more than {MAX_DEPTH} deep"):
        html.parse(opening * 2 * MAX_DEPTH + "deep")


def test_a_page_of_too_many_tags_is_refused():
    with pytest.raises(TooLarge, match="4,000,000 tags"):
        html.parse(b"<p>" * (html.MAX_TAGS + 1))


def test_merged_cells_cannot_blow_a_table_up():
    source = "<table><tr><td rowspan=0>" + "long " * 2000 + "<tr><td>row" * 2000
    markdown = html.parse(source).full().markdown
    assert markdown.count("row") == 2000
    assert len(markdown) < len(source)


def test_full_mode_loses_no_visible_word():
    for seed in range(300):
        soup.check_loses_no_word(seed)


def test_any_page_gives_well_formed_blocks():
    for seed in range(300):
        soup.check_is_well_formed(seed)
