import random
import subprocess
import sys

import pytest

from pith.formats import html
from pith.formats.html.content import MAX_BLOCKS

PROSE = {
    "en": "The scheduler hands each job to the first idle worker, and tries again after {} seconds if none is free.",
    "de": "Der Planer gibt jeden Auftrag dem ersten freien Arbeiter und versucht es sonst nach {} Sekunden erneut.",
    "zh": "调度器把每个任务交给第一个空闲的工作进程，如果没有空闲的进程，就在{}秒之后重新尝试。",
    "ja": "スケジューラは各ジョブを最初の空いているワーカーに渡し、空きがなければ{}秒後に再び試みます。",
}


def paragraphs(numbers, language="en"):
    return "".join(f"<p>{PROSE[language].format(number)} {PROSE[language].format('x')}</p>" for number in numbers)


def site(content, head="<title>Scheduling</title>"):
    """The content between a menu and a footer that have no telling tags or classes."""
    menu = "".join(f"<li><a href='/menu/{number}'>Menu {number}</a>" for number in range(12))
    foot = "<p><a href=/terms>Terms</a> | <a href=/jobs>Jobs</a><p>© 2024 Example"
    return html.parse(
        f"{head}<div><ul>{menu}</ul></div><div>{content}</div><div class=last>{foot}</div>", "https://e.example/a"
    )


@pytest.mark.parametrize("language", PROSE)
def test_prose_is_kept_and_clutter_goes_in_any_language(language):
    document = site(paragraphs(range(8), language))
    assert document.text == "\n\n".join(block.text for block in html.fragment(paragraphs(range(8), language)))
    assert "Menu 3" in document.full().text


def test_nothing_is_dropped_from_the_middle_of_the_content():
    inside = (
        "<h2>Related</h2><pre>share()</pre><table><tr><th>Login<th>Cookie<tr><td>1<td>2</table><p><a href=/x>Next</a>"
    )
    markdown = site(
        f"<h1>Scheduling</h1>{paragraphs(range(4))}{inside}{paragraphs(range(4, 8))}<pre>end</pre>"
    ).markdown
    for part in "# Scheduling", "## Related", "share()", "| Login | Cookie |", "[Next]", "```\nend":
        assert part in markdown


def test_the_end_of_a_long_manual_is_kept():
    sections = "".join(
        f"<section><h2>Part {at}</h2>{paragraphs([at])}<pre>run({at})</pre></section>" for at in range(900)
    )
    document = site(sections)
    assert len(document.main_blocks) == 3 * 900


def test_a_page_too_long_to_classify_loses_only_its_navigation():
    document = html.parse("<nav>Menu</nav>" + "<p>line" * MAX_BLOCKS)
    assert [block.text for block in document.blocks if not block.main] == ["Menu"]


MENU = "<nav>" + "".join(f"<p><a href=/{at}>Link {at}</a>" for at in range(20))


def test_a_long_menu_is_only_in_the_full_page():
    document = html.parse(f"{MENU}</nav><h2 id=a>Part</h2>{paragraphs(range(5))}{MENU}")
    assert [block.main for block in document.blocks] == [False] * 20 + [True] * 6 + [False] * 20


def test_a_menu_that_is_never_closed_does_not_swallow_the_page():
    assert PROSE["en"].format(4) in html.parse(f"{MENU}<div>{paragraphs(range(8))}</div>").text


def test_each_post_keeps_its_author():
    posts = "".join(
        f"<div class=post><div class=side><a class=username href=/members/{at}>member{at}</a></div>"
        f"<div class=message>{paragraphs([at])}</div></div>"
        for at in range(6)
    )
    lines = site(f"<h1>Scheduling</h1>{posts}").text.split("\n\n")
    assert lines[1::2] == [f"member{at}" for at in range(6)]


def test_the_headline_of_an_article_is_in_the_title_or_the_content():
    head = "<title>Example News</title><meta name=date content=2024-01-02>"
    assert site(f"<h1>Workers stand idle</h1>{paragraphs(range(8))}", head).markdown.startswith("# Workers stand idle")


def test_short_lines_after_code_are_kept():
    ending = "<pre>run()</pre><dl><dt>timeout<dd>Seconds</dl><h2>See also</h2><ul><li><a href=/x>Workers</a></ul>"
    assert site(paragraphs(range(6)) + ending).text.endswith("timeout\n\nSeconds\n\nSee also\n\nWorkers")


def test_a_small_page_is_kept_whole():
    assert html.parse("<nav><a href=/>Home</a></nav><p>Version</p><p><a href=/get>1.2.3</a>").text == "Version\n\n1.2.3"


@pytest.mark.parametrize("seed", range(40))
def test_a_plain_article_loses_nothing_however_it_reads(seed):
    choose = random.Random(seed)
    words = "cookie login share subscribe privacy related zebra harbor 版权 评论".split()
    shapes = """<p>{} <p>{} <h2>{}</h2> <ul><li><a/href=/x>{}</a></ul> <pre>{}</pre> <dl><dt>{}<dd>Yes</dl>
        <figure><figcaption>{}</figure> <aside/class=note>{}</aside> <table><tr><th>A<th>B<tr><td>{}<td>2</table>"""
    parts = choose.choices(shapes.split(), k=choose.choice([3, 20, 100]))
    body = "".join(part.format(" ".join(choose.choices(words, k=choose.randint(1, 25)))) for part in parts)
    body = f"<h1>Scheduling</h1>{paragraphs([1] * 8)}{body}"
    head = "<title>Scheduling</title>" + choose.choice(["", "<meta name=date content=2024-01-02>"])
    tag = choose.choice(["main", "article"])
    assert "\n\n".join(block.text for block in html.fragment(body)) in "\n\n".join(
        block.text for block in site(f"<{tag}>{body}</{tag}>", head).main_blocks
    )


def thread(reply):
    posts = [paragraphs([0]), paragraphs([1]), reply + paragraphs([2]), paragraphs([3])]
    return site("".join(f"<div class=post><div class=message>{post}</div></div>" for post in posts)).text


def test_a_quotation_goes_whole_if_it_only_repeats_an_earlier_post():
    text = thread(f"<blockquote><div>Ann wrote:</div>{paragraphs([0])}</blockquote>")
    assert text.count(PROSE["en"].format(0)) == 1
    assert "Ann wrote" not in text


def test_a_quotation_stays_if_it_adds_something_or_is_announced():
    for reply in f"<blockquote>{paragraphs([0, 9])}", f"<p>Ann wrote:</p><blockquote>{paragraphs([0])}":
        assert thread(reply + "</blockquote>").count(PROSE["en"].format(0)) == 2


@pytest.mark.parametrize(("between", "copies"), [("", 1), ("<h2>Other</h2>", 2), ("<pre>run()</pre>", 2)])
def test_a_second_copy_goes_unless_it_has_its_own_heading_or_is_in_a_manual(between, copies):
    part = f"<div class=text>{paragraphs(range(4))}</div>"
    assert site(f"<h1>Scheduling</h1>{part}{between}{part}").text.count(PROSE["en"].format(2)) == copies


def test_fragments_lead_to_their_blocks_past_the_labels_of_cells():
    rows = "<tr><th>Task<th>Command<tr><td id=a>List<td><pre>ls</pre><tr><td id=b>Move<td><pre>mv</pre>"
    document = html.parse(f"<table>{rows}</table><p id=c>End")
    assert [document.blocks[document.anchors[name]].text for name in "abc"] == ["List", "Move", "End"]


def test_a_fragment_needs_no_numpy():
    script = "import sys; from pith.formats import html; html.fragment('<p>a'); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
