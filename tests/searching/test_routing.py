"""Which providers are asked, and what happens when they fail."""

import json
import threading
import time

import pytest

from tests.data import ROOT, code_blocks
from tests.support.host import footer
from tests.support.internet import Reply, hang
from tests.support.processes import pith, uv
from tests.support.providers import HOSTS, body

KEY = "key-0123456789abcdef"


def search(call, **arguments):
    return call("web_search", **{"query": "timeout option", **arguments})


def test_with_no_set_up_the_first_keyless_provider_answers_alone(call, providers):
    providers.answer("exa", lambda seen: Reply(providers.usual(seen), delay=0.2))
    assert footer(search(call).text).startswith("exa · today 20")
    assert providers.asked() == ["exa"]


@pytest.mark.parametrize("name", HOSTS)
def test_every_provider_answers(call, providers, monkeypatch, name):
    monkeypatch.setenv("PITH_PROVIDERS", name)
    monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
    monkeypatch.setenv("SEARXNG_URL", "https://searx.example/")
    assert "[2] Guide 2\nhttps://site2.example/guide" in (text := search(call).text)
    assert "takes 20 seconds" in text
    assert KEY not in providers.seen(name)[0].url


@pytest.mark.parametrize(
    "failure",
    [Reply("down", 503), Reply(b"{"), Reply([1]), Reply(b"[" * 10**5), lambda seen: body(seen, []), lambda seen: None],
)
def test_a_failure_or_an_empty_answer_moves_on(call, providers, failure):
    providers.answer("exa", failure)
    assert footer(search(call).text).startswith("anysearch")
    assert providers.asked() == ["exa", "anysearch"]


def test_no_results_is_not_an_error(call, providers):
    providers.hits = []
    reply = search(call)
    assert not reply.is_error
    assert "No results" in reply.text


def test_a_provider_that_hangs_gets_company_and_then_moves_to_the_back(call, providers):
    providers.answer("exa", hang)
    assert all(footer(search(call).text).startswith("anysearch") for _ in range(3))
    assert providers.asked() == ["exa", "anysearch", "exa", "anysearch", "anysearch"]


def test_a_deep_search_is_given_longer(call, providers, monkeypatch):
    monkeypatch.setenv("PITH_PROVIDERS", "tavily,exa")
    monkeypatch.setenv("TAVILY_SEARCH_DEPTH", "advanced")
    providers.answer("tavily", lambda seen: Reply(providers.usual(seen), delay=2.5))
    search(call)
    assert providers.asked() == ["tavily"]


def test_one_error_lists_every_cause_and_remedy(call, providers, monkeypatch):
    monkeypatch.setenv("PITH_PROVIDERS", "tavily, Brave, anysearch, keenable, exa")
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    monkeypatch.setenv("PITH_TIMEOUT", "5")
    providers.answer("tavily", "their words", status=401)
    providers.answer("anysearch", "their words", status=402)
    providers.answer("keenable", "their words")
    providers.answer("exa", hang)
    reply = search(call)
    assert reply.is_error
    assert reply.text.splitlines()[1:] == [
        "Tavily: bad key (HTTP 401). Replace the key in TAVILY_API_KEY.",
        "Brave: no key. To add one, set BRAVE_API_KEY or run: pith login brave",
        "AnySearch: quota spent (HTTP 402). Try again in 60 min, or set ANYSEARCH_API_KEY or run: pith login anysearch",
        "Keenable: malformed reply. Try again.",
        "Exa: timeout after 5 s. Try again.",
    ]


def test_a_user_with_a_key_gets_no_keyless_cascade_unless_they_ask(call, providers, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    providers.answer("brave", {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, status=422)
    assert "PITH_PROVIDERS=auto,keyless" in search(call).text
    assert providers.asked() == ["brave"]
    monkeypatch.setenv("PITH_PROVIDERS", "auto,keyless")
    reply = search(call)
    assert not reply.is_error
    assert "Brave: bad key" in footer(reply.text)


def test_a_spent_quota_is_shared_by_processes_until_the_key_changes(call, providers, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    providers.answer("tavily", {}, status=432)
    assert "quota spent" in search(call).text
    providers.answer("tavily", providers.usual)
    assert "quota spent" in pith("search", "timeout").stderr
    assert len(providers.seen("tavily")) == 1
    monkeypatch.setenv("TAVILY_API_KEY", "another-key")
    assert not search(call).is_error


@pytest.mark.parametrize(("retry_after", "requests"), [("1", 2), ("soon", 2), ("-5", 2), ("nan", 2), ("900", 1)])
def test_a_short_retry_after_is_obeyed_and_a_long_one_remembered(call, providers, monkeypatch, retry_after, requests):
    monkeypatch.setenv("PITH_PROVIDERS", "tavily")
    replies = [Reply({}, 429, {"Retry-After": retry_after})]
    providers.answer("tavily", lambda seen: replies.pop() if replies else providers.usual(seen))
    reply = search(call)
    assert len(providers.seen("tavily")) == requests
    if requests == 1:
        assert "rate limit (HTTP 429). Try again in 15 min" in reply.text
        assert search(call).is_error
        assert len(providers.seen("tavily")) == 1


def test_four_parallel_searches_at_one_a_second_all_succeed(call, providers, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    served, lock = [0], threading.Lock()

    def limited(seen):
        with lock:
            if time.monotonic() - served[-1] < 1:
                return Reply({"error": {"code": "RATE_LIMITED"}}, 429)
            served.append(time.monotonic())
        return Reply(providers.usual(seen), headers={"X-RateLimit-Limit": "1, 2000"})

    providers.answer("brave", limited)
    assert not any(reply.is_error for reply in call.turn(*[("web_search", {"query": "timeout"})] * 4))
    assert len(served) == 5


def test_a_missing_feature_is_done_without_and_remembered(call, providers, internet, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    refusal = {"error": {"code": "OPTION_NOT_IN_PLAN"}}
    internet.serve("https://api.search.brave.com/res/v1/llm/context", refusal, status=400)
    assert all("Guide 1" in search(call).text for _ in range(2))
    assert ["/web/" in seen.url for seen in providers.seen("brave")] == [False, True, True]


def test_a_key_follows_no_redirect(call, providers, internet, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    providers.answer("tavily", status=307, answer=b"", headers={"Location": "https://elsewhere.example/"})
    assert search(call).is_error
    assert not internet.seen("elsewhere.example")


def test_a_configured_address_is_trusted_for_its_provider_alone(call, providers, internet, monkeypatch):
    monkeypatch.setenv("SEARXNG_URL", internet.url)
    url = internet.serve("/search", providers.usual)
    assert footer(search(call).text).startswith("searxng")
    assert "Refused address" in call("fetch_content", url=url).text


def test_another_package_adds_a_provider(internet, tmp_path, monkeypatch):
    (source,) = [code for code in code_blocks(ROOT / "docs" / "providers.md", "python") if "(Provider)" in code]
    (project,) = code_blocks(ROOT / "docs" / "providers.md", "toml")
    (package := tmp_path / "package").mkdir()
    (package / "pith_wikipedia.py").write_text(source)
    (package / "pyproject.toml").write_text(project)
    uv("pip", "install", "--no-deps", "--target", tmp_path / "site", package)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    page = {"key": "Pith", "title": "Pith", "excerpt": 'The <span class="searchmatch">pith</span> of a stem'}
    internet.serve("https://en.wikipedia.org/*", {"pages": [page]})
    (result,) = json.loads(pith("search", "pith", "--provider", "wikipedia", "--json").stdout)["results"]
    assert (result["url"], result["snippet"]) == ("https://en.wikipedia.org/wiki/Pith", "The pith of a stem")
