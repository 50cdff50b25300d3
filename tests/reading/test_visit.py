import json
import subprocess
import sys

import pytest

from tests.reading.pages import ARTICLE, SHELL, WALL, WALLS, WORDS
from tests.support.host import footer, inside
from tests.support.internet import Internet, Reply, redirect

URL = "https://site.example/page"
NEW = "https://site.example/new"


@pytest.fixture(autouse=True)
def no_browser(home, monkeypatch):
    monkeypatch.setenv("PITH_BROWSER", "off")


@pytest.fixture
def fetch(internet, call):
    """Serve an answer and read it."""
    return lambda answer, **options: call("fetch_content", url=internet.serve(URL, answer, **options))


def test_markdown_is_asked_for_and_taken(internet, call):
    def negotiate(seen):
        is_wanted = seen.headers["accept"].startswith("text/markdown")
        return Reply("# Own *Markdown*", type="text/markdown") if is_wanted else ARTICLE

    assert "# Own *Markdown*" in call("fetch_content", url=internet.serve(URL, negotiate)).text
    assert len(internet.requests) == 1
    assert ARTICLE in call("fetch_content", url=URL, mode="raw").text


@pytest.mark.parametrize("refusal", [Reply(status=403), Reply(status=406), WALL])
def test_a_site_that_refuses_browsers_is_asked_as_pith(fetch, refusal):
    assert WORDS in fetch(lambda seen: ARTICLE if seen.headers["user-agent"].startswith("pith/") else refusal).text


@pytest.mark.parametrize(("header", "condition"), [("ETag", "if-none-match"), ("Last-Modified", "if-modified-since")])
def test_a_repeat_is_conditional(internet, fetch, header, condition):
    def answer(seen):
        return Reply(status=304) if condition in seen.headers else Reply(ARTICLE, headers={header: '"1"'})

    assert [WORDS in fetch(answer).text for _ in range(2)] == [True, True]
    assert [seen.headers.get(condition) for seen in internet.requests] == [None, '"1"']


def test_not_modified_from_another_page_is_not_believed(internet, fetch):
    fetch(ARTICLE, headers={"Last-Modified": "Mon, 04 Jan 2027 00:00:00 GMT"})
    internet.serve(NEW, lambda seen: Reply(status=304) if "if-modified-since" in seen.headers else "<p>Moved words</p>")
    assert "Moved words" in fetch(redirect(NEW)).text


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (404, "Not found"),
        (401, "login"),
        (403, "Blocked"),
        (429, "Rate limit"),
        (502, "server error"),
        (206, "only part"),
    ],
)
def test_a_status_is_named_and_its_page_not_shown(fetch, status, cause):
    reply = fetch(ARTICLE, status=status)
    assert reply.is_error
    assert cause in reply.text
    assert WORDS not in reply.text


def test_a_short_wait_is_obeyed_and_a_long_one_reported(fetch):
    answers = iter([Reply(status=429, headers={"Retry-After": "0"}), ARTICLE])
    assert WORDS in fetch(lambda _: next(answers)).text
    assert "in 10 min" in fetch("", status=429, headers={"Retry-After": "600"}).text


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="refresh" content="0; url=/new">',
        "<META HTTP-EQUIV=Refresh CONTENT=\"5;URL='new'\"><p>This page has moved.</p>",
        '<base href="/new"><noscript><meta http-equiv="refresh" content="0;url=?"></noscript><script>go()</script>',
        Reply("", headers={"Refresh": "0;url=/new"}),
    ],
)
def test_a_refresh_is_followed(internet, fetch, stub):
    internet.serve(NEW, ARTICLE)
    text = inside(fetch(stub).text)
    assert WORDS in text
    assert NEW in text


@pytest.mark.parametrize(
    "markup",
    [
        '<meta http-equiv="refresh" content="0">',
        '<meta http-equiv="refresh" content="900; url=/logout">',
        '<noscript><meta http-equiv="refresh" content="0; url=/no-script"></noscript>',
        '<!-- <meta http-equiv="refresh" content="0; url=/old"> -->',
        '<meta http-equiv="refresh" content="0; url=javascript:go()">',
    ],
)
def test_a_page_with_content_is_not_left(internet, fetch, markup):
    assert WORDS in fetch(markup + ARTICLE * 3).text
    assert len(internet.requests) == 1


def test_a_cookie_and_a_reload_open_the_page(fetch):
    gate = Reply('<meta http-equiv="refresh" content="1">', headers={"Set-Cookie": "seen=1"})
    assert WORDS in fetch(lambda seen: ARTICLE if "cookie" in seen.headers else gate).text


def test_endless_refreshes_end(internet, call):
    internet.serve(URL + "*", lambda seen: f'<meta http-equiv="refresh" content="0;url={seen.url}x">')
    assert "more than 20 times" in call("fetch_content", url=URL).text


def test_frames_are_read_in_order(internet, fetch):
    internet.serve("https://site.example/menu", "<p>Menu words</p>")
    internet.serve("https://site.example/inner", '<frameset><frame src="new"><frame src="page"></frameset>')
    internet.serve(NEW, ARTICLE)
    text = fetch('<frameset><frame src="menu"><frame src="inner"><frame src="gone"></frameset>').text
    assert text.index("Menu words") < text.index(WORDS)
    assert "2 of the page's 3 frames" in footer(text)


def test_frames_within_frames_end(internet, call):
    internet.serve(URL + "*", lambda seen: f'<frameset><frame src="{seen.url}a"><frame src="{seen.url}b"></frameset>')
    call("fetch_content", url=URL)
    assert len(internet.requests) == 13


@pytest.mark.parametrize("markup", ['<meta http-equiv="refresh" content="0;url={}">', '<frameset><frame src="{}">'])
def test_the_guard_holds_where_a_page_points(fetch, markup):
    with Internet() as private:
        assert "Refused address" in fetch(markup.format(private.serve("/", ARTICLE))).text
        assert not private.requests


@pytest.mark.parametrize("status", [200, 404, 503])
@pytest.mark.parametrize("vendor", WALLS)
def test_a_wall_is_an_error_whatever_its_status(fetch, vendor, status):
    reply = fetch(WALLS[vendor], status=status)
    assert reply.is_error
    assert "bot check" in reply.text


def test_a_wall_is_never_stored(internet, call, fetch):
    fetch(WALL)
    assert call("fetch_content", url=URL, mode="raw").is_error
    assert WORDS in call("fetch_content", url=internet.serve(URL, ARTICLE), query="timeout option").text


@pytest.mark.parametrize(
    "article",
    [
        f"<title>Just a moment...</title><p>Verify you are human. Checking your browser.</p>{ARTICLE * 10}",
        f'<title>Bot walls</title><p>It says "Checking your browser" and sets <code>_cf_chl_opt</code>. {WORDS}</p>',
        f"<title>Access denied</title>{ARTICLE * 2}",
        f'<p>{WORDS}</p><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>',
    ],
)
def test_a_page_about_walls_is_not_one(fetch, article):
    assert WORDS in fetch(article).text


@pytest.mark.parametrize(
    "shell",
    [
        SHELL,
        SHELL + '<iframe src="https://ads.example/"></iframe>',
        SHELL + "<noscript>You need to enable JavaScript to run this app.</noscript>",
        "<nav><a href=/>Home</a></nav><main><p>Loading…</p></main><script src=a.js></script>",
        "<title>Docs</title><app-root></app-root><p>© 2026 Example</p><script src=a.js></script>",
        "<p>请启用 JavaScript 后继续</p>",
    ],
)
def test_a_shell_needs_javascript(fetch, shell):
    reply = fetch(shell)
    assert reply.is_error
    assert "needs JavaScript" in reply.text


@pytest.mark.parametrize(
    "page",
    [
        "<p>Status: all good</p><script src=count.js></script>",
        "<title>It works</title><h1>It works</h1>",
        "<p>This library requires JavaScript modules.</p>",
        "<h1>Loading data</h1><p>Call load.</p><script src=count.js></script>",
        ARTICLE + SHELL + "<noscript>Please enable JavaScript to view the comments.</noscript>",
    ],
)
def test_a_short_page_is_not_a_shell(fetch, page):
    reply = fetch(page)
    assert not reply.is_error
    assert "JavaScript" not in footer(reply.text)


@pytest.mark.parametrize("page", [f"{SHELL}<p>{WORDS} {WORDS}</p>", f'<p>{WORDS}<div id="content"></div><script>'])
def test_the_little_that_a_shell_says_is_marked_as_such(fetch, page):
    text = fetch(page).text
    assert WORDS in text
    assert "needs JavaScript" in footer(text)


@pytest.mark.parametrize(
    ("script", "data"),
    [
        ('<script type="application/ld+json">{}</script>', {"@type": "Article", "articleBody": WORDS * 4}),
        ('<script type="application/json">{}</script>', {"props": {"post": {"contentHtml": f"<p>{WORDS * 4}</p>"}}}),
        ("<script>window.__STATE__ = {};start()</script>", {"doc": {"markdown": f"## Timeouts\n{WORDS * 4}"}}),
    ],
)
def test_content_that_a_shell_carries_is_used(internet, fetch, script, data):
    text = fetch(
        SHELL + script.format(json.dumps({"i18n": {"text": "Interface " * 9}, "body": '[["Interface", ' * 9, **data}))
    ).text
    assert WORDS in text
    assert "Interface" not in text
    assert len(internet.requests) == 1


def test_a_shell_with_a_markdown_twin(internet, fetch):
    internet.serve(URL + ".md", WORDS, type="text/markdown")
    assert WORDS in fetch(f'<link rel="alternate" type="text/markdown" href="page.md">{SHELL}').text


def test_a_plain_read_loads_nothing_for_the_other_kinds(internet):
    script = f"import pith, sys; assert pith.read({internet.serve(URL, ARTICLE)!r}).text; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    needless = (
        "pypdfium2",
        "pith.formats.feed",
        "anydoc",
        "websockets",
        "pith.sites.",
        "pith.reading.browser",
        "pith.reading.fall",
    )
    assert "pith.reading.visit" in loaded
    assert not [name for name in loaded if name.startswith(needless)]


@pytest.mark.parametrize(
    "body",
    [
        f"<title>403 Forbidden</title><h1>403 Forbidden</h1><p>{WORDS} {WORDS}</p>",
        f"<blockquote>You don't have permission to access / on this server.</blockquote><p>{WORDS}</p>",
        f"<ul><li>Checking your browser<li>Enable JavaScript and cookies to continue</ul><p>{WORDS}</p>",
    ],
)
def test_a_short_page_that_quotes_a_wall_is_not_one(internet, call, body):
    assert WORDS in call("fetch_content", url=internet.serve("https://site.example/a", body)).text


def test_small_print_does_not_make_a_shell_a_page(internet, call, monkeypatch):
    monkeypatch.setenv("PITH_BROWSER", "off")
    body = f"<div id=root></div><script src=a.js></script><p>{'We use cookies to count your visits. ' * 9}</p>"
    assert "needs JavaScript" in call("fetch_content", url=internet.serve("https://site.example/a", body)).text


def test_empty_markdown_gives_way_to_the_html(internet, call):
    def negotiate(seen):
        return Reply("---\ntitle: A\n---\n", type="text/markdown") if "markdown" in seen.headers["accept"] else ARTICLE

    assert WORDS in call("fetch_content", url=internet.serve("https://site.example/a", negotiate)).text
