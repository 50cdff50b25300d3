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


def test_a_fragment_needs_no_numpy():
    script = "import sys; from pith.formats import html; html.fragment('<p>a'); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
