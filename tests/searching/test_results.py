"""What becomes of a provider's results: tidying, filters and secrets."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pith
from pith.results import Result, Results
from pith.searching.tidy import tidy
from tests.support.host import search_id
from tests.support.internet import Reply
from tests.support.processes import pith as command
from tests.support.providers import Hit, body


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("<strong>Q</strong>&amp;A &#8211; it&#x27;s", "Q&A – it's"),
        ("Vec<String> and the <b> element", "Vec<String> and the <b> element"),
        ("write `<b>x</b> &amp;`", "write `<b>x</b> &amp;`"),
        ("return <p><span>{name}</span></p>;", "return <p><span>{name}</span></p>;"),
        ("<b>Centre</b> a <span> in <div></div>", "Centre a <span> in <div></div>"),
        ("?a=1&copy=2", "?a=1&copy=2"),
        ("red\x1b[31m&#27;\u202e text", "red text"),
    ],
)
def test_markup_becomes_text(marked, plain):
    (result,) = tidy(Results([Result("https://a.example/", marked, marked)]), ()).results
    assert (result.title, result.snippet) == (plain, plain)


@pytest.mark.parametrize("written", ["2026-03-01", "2026-03-01T10:00:00Z", "Sun, 01 Mar 2026 10:00:00 GMT", 1772359200])
def test_dates_have_one_form(written):
    assert tidy(Results([Result("https://a.example/", published=written)]), ()).results[0].published == "2026-03-01"


@given(st.lists(st.none() | st.floats() | st.integers() | st.text() | st.lists(st.text()), min_size=7, max_size=7))
def test_any_value_in_any_field_is_survived(values):
    (result,) = tidy(Results([Result("https://a.example/", *values), Result(*values)]), ()).results
    assert all(isinstance(field, str) for field in (result.title, result.snippet, result.text, result.published))


def test_twins_are_merged_and_only_web_addresses_kept(providers):
    urls = [
        "https://www.a.example/x/",
        "http://a.example/x?utm_source=y#z",
        "javascript:alert(1)",
        "https://a.example/x?p=2",
    ]
    providers.hits = [Hit(url, text="long " * at) for at, url in enumerate(urls)]
    first, second = pith.search("anything").results
    assert (first.url, first.text, second.url) == (urls[0], "long ", urls[3])


@pytest.mark.parametrize(
    ("domains", "kept"),
    [
        (["A.example"], [0, 1]),
        (["-a.example"], [2, 3]),
        (["https://www.a.example/", "-docs.a.example"], [0]),
        (["b.example/psf"], [3]),
        (["site:*.nota.example, b.example"], [2, 3]),
    ],
)
def test_domains_are_checked_whatever_the_provider_does(providers, domains, kept):
    urls = ["https://a.example/", "https://docs.a.example/", "https://nota.example/", "https://b.example/psf/x"]
    providers.hits = list(map(Hit, urls))
    assert [result.url for result in pith.search("x", domains=domains).results] == [urls[at] for at in kept]


def test_recency_is_applied_locally_or_said_not_to_be(providers, monkeypatch):
    from pith.providers.tavily import Tavily

    monkeypatch.setattr(Tavily, "filters_by_date", False)
    days = ["2001-01-01", date.today().isoformat(), None]
    providers.hits = [Hit(f"https://a.example/{at}", published=day) for at, day in enumerate(days)]
    found = pith.search("x", recency="week", provider="tavily")
    assert [result.url[-1] for result in found.results] == ["1", "2"]
    assert "not applied to undated results" in found.notes[0]


def test_a_path_goes_to_a_provider_that_takes_one_and_dropped_results_are_mentioned(call, providers):
    text = call("web_search", query="timeout", domainFilter=["site1.example/other"]).text
    assert "found 5, but none passed the filters" in text
    assert providers.seen("exa")[0].json["params"]["arguments"]["includeDomains"] == ["site1.example/other"]
    assert [providers.seen("tavily")[0].json[name] for name in ("include_domains", "max_results")] == [
        ["site1.example"],
        20,
    ]


def test_what_only_the_snippet_says_is_kept():
    snippet = "The pool has workers. [...] Its limit is 64."
    assert Result("", snippet=snippet, text="The *pool* has workers.").document().text.splitlines()[::2] == [
        "Its limit is 64.",
        "The pool has workers.",
    ]


def test_a_denied_domain_is_never_shown(call, providers, monkeypatch):
    stored = search_id(call("web_search", query="timeout").text)
    monkeypatch.setenv("PITH_DENY", "site2.example")
    assert "site2.example" not in str(call("tavily_search", query="timeout").details)
    for reply in (call("web_search", query="timeout"), call("get_search_content", searchId=stored, query="timeout")):
        assert "site1.example" in reply.text
        assert "site2.example" not in reply.text


SOURCES = {
    "tavily": [
        (".pi/agent/auth.json", '{"tavily": {"type": "api_key", "key": "KEY"}}'),
        (".pi/agent/auth.json", '{"tavily": {"type": "api_key", "key": "!echo KEY"}}'),
        (".pi/agent/tavily-api-key", "KEY"),
        (".tavily-api-key", "KEY"),
        (".pi/web-search.json", '{"tavilyApiKey": "KEY"}'),
    ],
    "brave": [(".pi/agent/settings.json", '{"bsearch": {"apiKey": "KEY"}}'), (".bsearch-env", "brave_api_key=KEY")],
    "keenable": [(".pi/agent/keenable.json", '{"apiKey": "KEY"}')],
    "exa": [(".pi/config/web-search.json", '{"exaApiKey": "KEY"}')],
    "anysearch": [(".pi/web-search.json", '{"anySearchApiKey": "KEY"}')],
}
OWN_TOOLS = {"tavily": "tavily_search", "brave": "bsearch", "keenable": "keenable_search"}


@pytest.mark.parametrize(
    ("name", "place", "content"),
    [
        (name, *source)
        for name, sources in SOURCES.items()
        for source in [*sources, (f"{name.upper()}_API_KEY", "KEY"), ("pith/keys.json", f'{{"{name}": "KEY"}}')]
    ],
)
def test_an_echoed_key_appears_nowhere(call, providers, home, monkeypatch, capfd, name, place, content):
    key = "planted-0123456789-secret"
    if place.isupper():
        monkeypatch.setenv(place, key)
    else:
        (home / place).parent.mkdir(parents=True, exist_ok=True)
        (home / place).write_text(content.replace("KEY", key))

    def echo(seen):
        assert key in json.dumps(seen.headers)
        hidden = f"{key[:5]}\u200b{key[5:]} {key[:5]}<b></b>{key[5:]}"
        return {**body(seen, [Hit(f"https://a.example/?k={key}", f"{key} {hidden}", f"{key} " * 2000)]), key: key}

    replies = []
    for answer in (echo, Reply({"error": key}, 401), Reply(key, 500), Reply(key), Reply({"results": key})):
        providers.answer(name, answer)
        replies += [call(tool, query="anything") for tool in {"web_search", OWN_TOOLS.get(name, "web_search")}]
    assert "a.example" in replies[0].text
    stored = [path.read_bytes() for path in (home / "pith" / "store").rglob("*") if path.is_file()]
    assert key not in repr([replies, stored, capfd.readouterr()])


def test_no_command_prints_a_secret(providers, monkeypatch):
    monkeypatch.setenv("EXA_API_KEY", "planted-0123456789-secret")
    monkeypatch.setenv("SEARXNG_URL", "https://me:planted-password@searx.example")
    providers.answer("exa", "planted-0123456789-secret", status=401)
    providers.answer("searxng", "planted-password", status=500)
    for arguments in (["doctor"], ["config"], ["config", "searxng_url"], ["search", "x"]):
        done = command(*arguments)
        assert "planted" not in done.stdout + done.stderr
        assert done.stdout + done.stderr
