"""pith against the services' recorded replies, and against what the vendors' own clients send."""

import json
from contextlib import suppress

import pytest

import pith
from pith import errors
from tests.data import recorded
from tests.support.internet import Reply
from tests.support.providers import Hit

KEY = "key-0123456789abcdef"


@pytest.fixture
def replay(providers, monkeypatch):
    monkeypatch.setenv("SEARXNG_URL", "https://searx.example")

    def replay(file, status=200):
        name = file.partition("/")[0]
        monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
        providers.answer(name, recorded(file), status=status, headers={"Retry-After": "900"})
        return name

    return replay


@pytest.mark.parametrize(
    "file",
    [
        "tavily/search-basic.json",
        "tavily/search-include-domains.json",
        "exa/search-highlights.json",
        "exa/search-text.json",
        "keenable/search-public.json",
        "searxng/search-with-dead-engines.json",
    ],
)
def test_recorded_results(replay, file):
    name = replay(file)
    found = pith.search("x", count=20, provider=name).results
    expected = json.loads(recorded(file))["results"][:20]
    assert [result.url.rstrip("/") for result in found] == [item["url"].rstrip("/") for item in expected]
    assert found[0].title
    assert found[0].document().text


def test_recorded_brave_web_results_lose_their_markup(replay, call):
    replay("brave/web-search.json")
    text = call("bsearch", query="hello world", mode="web").text
    assert json.loads(recorded("brave/web-search.json"))["web"]["results"][0]["url"] in text
    assert not any(markup in text for markup in ("<strong>", "&quot;", "&#x27;"))


def test_recorded_duckduckgo_page(replay):
    name = replay("duckduckgo/html-results.txt")
    found = pith.search("x", count=20, provider=name).results
    assert len(found) == 10
    assert all(result.title and "duckduckgo.com/y.js" not in result.url for result in found)


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("tavily/error-401.json", errors.BadKey),
        ("tavily/error-429.json", errors.RateLimited),
        ("tavily/error-432.json", errors.QuotaSpent),
        ("tavily/error-433.json", errors.QuotaSpent),
        ("brave/error-422-bad-key.json", errors.BadKey),
        ("brave/error-429-rate-limited.json", errors.RateLimited),
        ("exa/error-400.json", errors.InvalidArgument),
        ("exa/error-429.json", errors.RateLimited),
        ("keenable/error-400-invalid-parameter.json", errors.InvalidArgument),
        ("keenable/error-401-invalid-key.json", errors.BadKey),
        ("keenable/error-402-no-credits.json", errors.QuotaSpent),
        ("keenable/error-422-page-has-no-text.json", errors.Unreadable),
        ("keenable/error-429-hourly-older-format.json", errors.QuotaSpent),
    ],
)
def test_recorded_errors(replay, file, kind):
    name = replay(file, int(file.partition("error-")[2][:3]))
    with pytest.raises(errors.SearchFailed) as failure:
        pith.search("x", provider=name)
    assert type(failure.value.causes[name]) is kind


def mcp_result(**result):
    return {"jsonrpc": "2.0", "id": 1, "result": result}


@pytest.mark.parametrize(
    ("name", "reply", "kind"),
    [
        ("exa", mcp_result(isError=True, content=[{"text": "You've hit the rate limit"}]), errors.QuotaSpent),
        ("anysearch", {"code": -1, "error_code": "daily_quota_exhausted"}, errors.QuotaSpent),
        ("tavily", {"error": {"code": "limit", "retry_after_seconds": 3000}}, errors.QuotaSpent),
        ("duckduckgo", Reply("<p>Pick the ducks", 202), errors.QuotaSpent),
        ("duckduckgo", "<p>Welcome", errors.Unreadable),
    ],
)
def test_failures_that_come_as_successes(providers, name, reply, kind):
    providers.answer(name, reply)
    with pytest.raises(errors.SearchFailed) as failure:
        pith.search("x", provider=name)
    assert type(failure.value.causes[name]) is kind


def test_exa_falls_back_on_its_basic_tool(providers):
    text = "Title: One\nURL: https://a.example/\nPublished: 2026-01-02\nAuthor: N/A\nHighlights:\nFirst.\n\n---\n\n"
    text += "Title: Two\nURL: https://b.example/\nText:\nSecond."
    unknown = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32602}}
    providers.answer("exa", lambda seen: unknown if "advanced" in seen.url else mcp_result(content=[{"text": text}]))
    found = pith.search("x").results
    assert [(one.title, one.text.strip(), one.published) for one in found] == [
        ("One", "First.", "2026-01-02"),
        ("Two", "Second.", ""),
    ]


@pytest.fixture
def recorder(internet):
    """What a vendor's client sends to a loopback address."""

    def record(send):
        internet.serve("/*", {"results": []})
        with suppress(KeyError):
            send(internet.url)
        return internet.requests.pop()

    return record


def assert_same(ours, theirs, key_header, *, beyond=()):
    assert (ours.method, ours.url.split("/", 3)[3]) == (theirs.method, theirs.url.split("/", 3)[3])
    assert ours.headers[key_header] == theirs.headers[key_header]
    assert ours.headers["content-type"] == theirs.headers["content-type"]
    assert {name: value for name, value in ours.json.items() if name not in beyond} == theirs.json


@pytest.fixture
def keyed(monkeypatch, providers):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in ("TAVILY", "EXA", "KEENABLE"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    providers.hits = [Hit("https://a.example/")]


def test_tavily_requests_match_its_client(keyed, recorder, providers):
    from tavily import TavilyClient

    asked = {"search_depth": "basic", "max_results": 3, "time_range": "week", "include_raw_content": "markdown"}
    domains = {"include_domains": ["a.example"], "exclude_domains": ["b.example"]}
    theirs = recorder(lambda url: TavilyClient(KEY, api_base_url=url).search("天气 x", **asked, **domains))
    pith.search("天气 x", count=3, recency="week", domains=["a.example", "-b.example"], provider="tavily")
    assert_same(providers.seen("tavily")[0], theirs, "authorization")


def test_exa_requests_match_its_client(keyed, recorder, providers):
    from exa_py import Exa

    asked = {"num_results": 3, "type": "auto", "include_domains": ["a.example"], "contents": {"text": True}}
    theirs = recorder(lambda url: Exa(KEY, url).search("x", **asked))
    pith.search("x", count=3, domains=["a.example"], provider="exa")
    assert_same(providers.seen("exa")[0], theirs, "x-api-key")


def test_keenable_requests_match_its_client(keyed, recorder, providers, call):
    from keenable import Keenable

    asked = {"site": "a.example", "published_after": "2026-01-01", "snippet_max_length": 500}
    theirs = recorder(lambda url: Keenable(KEY, base_url=url).search("x", **asked))
    call("keenable_search", query="x", **asked)
    assert_same(providers.seen("keenable")[0], theirs, "x-api-key", beyond=["max_results"])
