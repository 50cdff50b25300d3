"""The readers' replies are constructed from their published source."""

import socket
from urllib.parse import unquote

import pytest

from tests.reading.pages import SHELL, WALL, WORDS
from tests.support.host import footer
from tests.support.internet import Internet, Reply, hang, redirect
from tests.support.providers import Hit

URL = "https://site.example/page"
JINA, DEFUDDLE = "https://r.jina.ai/*", "https://defuddle.md/*"


@pytest.fixture
def asked(internet, monkeypatch):
    """Both readers work and may see any public URL. Returns the requests that they got."""
    monkeypatch.setenv("PITH_READERS", "public")
    monkeypatch.setenv("PITH_BROWSER", "off")
    internet.serve(URL, WALL, status=403)
    internet.serve(JINA, {"data": {"title": "Guide", "content": f"{WORDS} Jina's copy."}})
    internet.serve(DEFUDDLE, f"---\ntitle: Guide\nword_count: 9\n---\n\n{WORDS} The second copy.", type="text/markdown")
    return lambda: internet.seen("r.jina.ai") + internet.seen("defuddle.md")


@pytest.fixture
def searched(call, providers):
    providers.hits = [Hit(URL, "Guide", "The provider's own extract about timeouts.")]
    assert not call("web_search", query="timeouts").is_error


@pytest.mark.parametrize("trouble", [WALL, SHELL, Reply(status=403), Reply(status=429), Reply(status=500)])
def test_a_reader_stands_in_and_is_named(internet, call, asked, trouble):
    text = call("fetch_content", url=internet.serve(f"{URL}?a=1%262", trouble) + "#part").text
    assert "Jina's copy" in text
    assert "through Jina Reader" in footer(text)
    assert [unquote(seen.url) for seen in asked()] == [f"https://r.jina.ai/{URL}?a=1%262"]


@pytest.mark.parametrize(
    "failure",
    [
        Reply({"data": None, "code": 401}, 401),
        {"data": {"content": "An error page's words.", "warning": "Target URL returned error 403: Forbidden"}},
        {"data": {"content": "An error page's words.", "warning": "This page maybe requiring CAPTCHA"}},
        {"data": {"title": "Just a moment...", "content": "Verify you are human by completing the action below."}},
        {"data": {"content": "Loading..."}},
        {"data": {"content": 7}},
        "<h1>Bad gateway</h1>",
    ],
)
def test_a_readers_error_page_is_not_content(internet, call, asked, failure):
    internet.serve(JINA, failure)
    text = call("fetch_content", url=URL).text
    assert "The second copy" in text
    assert "word_count" not in text
    assert "through defuddle" in footer(text)


@pytest.mark.parametrize("failure", [Reply("---\ntitle: App\n---\n", type="text/markdown"), Reply({"error": "x"}, 502)])
def test_when_every_reader_fails_the_first_cause_is_given(internet, call, asked, failure):
    internet.serve(JINA, "", status=429)
    internet.serve(DEFUDDLE, failure)
    reply = call("fetch_content", url=URL)
    assert reply.is_error
    assert "Blocked" in reply.text
    assert "could not read it either" in reply.text


def test_by_default_a_reader_sees_only_search_results(call, providers, asked, monkeypatch):
    monkeypatch.delenv("PITH_READERS")
    assert "PITH_READERS=public" in call("fetch_content", url=URL).text
    assert not asked()
    providers.hits = [Hit(URL)]
    call("web_search", query="timeouts")
    assert "Jina's copy" in call("fetch_content", url=URL).text


def test_last_comes_the_providers_text(call, asked, searched, monkeypatch):
    monkeypatch.setenv("PITH_READERS", "off")
    text = call("fetch_content", url=URL).text
    assert "provider's own extract" in text
    assert "search provider's text" in footer(text)
    assert not asked()


def test_each_silent_step_leaves_time_for_the_next(internet, call, asked, searched, monkeypatch):
    monkeypatch.setenv("PITH_TIMEOUT", "4")
    internet.serve(URL, hang)
    internet.serve(JINA, hang)
    assert "The second copy" in call("fetch_content", url=URL).text


@pytest.mark.parametrize("status", [401, 404])
def test_a_missing_or_locked_page_goes_to_no_reader(internet, call, asked, status):
    assert call("fetch_content", url=internet.serve(URL, "", status=status)).is_error
    assert not asked()


def test_the_jina_key_goes_to_jina_alone(internet, call, asked, monkeypatch):
    monkeypatch.setenv("JINA_API_KEY", "jina_0123456789")
    internet.serve(JINA, lambda seen: {"data": {"content": f"{WORDS} {seen.headers['authorization']}"}})
    assert "Bearer ****" in call("fetch_content", url=URL).text
    assert [seen.host for seen in internet.requests if "authorization" in seen.headers] == ["r.jina.ai"]


ROUTES = {
    "direct": None,
    "redirect": redirect,
    "refresh": '<meta http-equiv="refresh" content="0;url={}">'.format,
    "frame": '<frameset><frame src="{}"></frameset>'.format,
    "twin": f'<link rel="alternate" type="text/markdown" href="{{}}">{SHELL}'.format,
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "secret",
    [
        "https://user:hunter2@files.example/a",
        "https://files.example/a?access_token=1",
        "https://files.example/a?x=1&X-Amz-Signature=1",
        "https://files.example/a?api%5Fkey=1",
        "https://files.example/a;jsessionid=1",
        "https://files.example/a?rlkey=abc",
        "https://files.example/a?pw=abc",
        "https://files.example/a?s=" + "9fK2" * 10,
        "https://files.example/a?next=https%3A%2F%2Fb.example%2F%3Fsig%3D1",
        "https://files.example/eyJhbGciOiJIUzI1NiJ9.e30.abc",
        "https://files.example/a#/view?token=1",
    ],
)
def test_no_credential_reaches_a_reader(internet, call, asked, secret, route):
    internet.serve("https://files.example/*", WALL, status=403)
    url = internet.serve(URL, ROUTES[route](secret)) if ROUTES[route] else secret
    assert call("fetch_content", url=url).is_error
    assert internet.seen("files.example")
    assert not asked()


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("allow", ["", "127.0.0.1", "*"])
def test_no_private_address_reaches_a_reader(internet, call, asked, searched, monkeypatch, allow, route):
    monkeypatch.setenv("PITH_ALLOW", allow)
    with Internet() as private:
        inner = private.serve("/admin", WALL, status=403)
        call("fetch_content", url=internet.serve(URL, ROUTES[route](inner)) if ROUTES[route] else inner)
        assert bool(private.requests) == bool(allow)
    assert not asked()


def test_a_public_name_with_a_private_address_reaches_no_reader(call, asked, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **options: resolve("127.0.0.1", *rest, **options))
    monkeypatch.setenv("NO_PROXY", "wiki.example")
    monkeypatch.setenv("PITH_ALLOW", "127.0.0.0/8")
    with Internet() as private:
        url = private.serve(private.url.replace("127.0.0.1", "wiki.example") + "/", WALL)
        assert "Blocked" in call("fetch_content", url=url).text
    assert not asked()


@pytest.mark.parametrize(
    "query", ["author=ann", "keyword=a&design=b", "q=auth+token", "p=how-to-set-a-timeout-in-python-asyncio"]
)
def test_an_ordinary_query_is_no_credential(call, asked, query):
    assert "Jina's copy" in call("fetch_content", url=f"{URL}?{query}").text
