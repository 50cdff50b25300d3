"""The tools, commands and skill of the five packages, in real Pi."""

import json
import stat
from pathlib import Path

import pytest

from tests.support.host import footer
from tests.support.processes import posix_only

KEY = "secret-key-0123456789abcd"
OWN_TOOLS = {"tavily_search", "bsearch", "keenable_search", "keenable_fetch"}


def own_tools(pi):
    pi.run()
    return set(pi.model.tools) & OWN_TOOLS


def stored(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize(
    ("place", "content", "expected"),
    [
        ("TAVILY_API_KEY", KEY, {"tavily_search"}),
        ("BRAVE_SEARCH_API_KEY", KEY, {"bsearch"}),
        ("PITH_TOOLS", "all", OWN_TOOLS),
        (".pi/agent/auth.json", '{"tavily": {"type": "api_key", "key": "!exit 1"}}', {"tavily_search"}),
        (".pi/agent/tavily-search.json", '{"search_depth": "fast"}', {"tavily_search"}),
        (".pi/agent/settings.json", '{"bsearch": {"defaultMode": "web"}}', {"bsearch"}),
        (".pi/agent/keenable.json", "{}", {"keenable_search", "keenable_fetch"}),
        (".pi/web-search.json", f'\ufeff{{"TavilyApiKey": "{KEY}"}}', {"tavily_search"}),
        ("pith/keys.json", f'{{"brave": "{KEY}"}}', {"bsearch"}),
    ],
)
def test_a_packages_own_tools_are_declared_for_its_users(start_pi, home, monkeypatch, place, content, expected):
    if place.isupper():
        monkeypatch.setenv(place, content)
    else:
        (home / place).parent.mkdir(exist_ok=True)
        (home / place).write_text(content, encoding="utf-8")
    pi = start_pi()
    assert own_tools(pi) == expected
    has_keenable = "keenable_search" in expected
    assert ("keenable-web-search" in pi.model.instructions) == has_keenable
    assert ("open a promising result" in pi.model.instructions) == has_keenable
    assert "pith-shell" not in pi.model.instructions


def test_the_tools_setting_can_leave_out_any_tool(start_pi):
    pi = start_pi(environment={"PITH_TOOLS": "fetch_content", "KEENABLE_API_KEY": KEY})
    pi.run()
    assert set(pi.model.tools) - {"read", "bash", "edit", "write"} == {"fetch_content"}
    assert "keenable" not in pi.model.instructions


def test_each_own_tool_asks_its_provider_alone(start_pi, providers, internet):
    page = {"url": "https://d.example/", "title": "Doc", "content": "The whole page.", "author": "Ada"}
    internet.serve("https://api.keenable.ai/v1/fetch/public", page)
    pi = start_pi(environment={"PITH_TOOLS": "all", "BRAVE_API_KEY": KEY})
    tavily, brave, keenable, fetched = pi.run(
        [("tavily_search", {"query": "timeout", "include_raw_content": True})],
        [("bsearch", {"query": "timeout", "count": 3})],
        [("keenable_search", {"query": "timeout"})],
        [("keenable_fetch", {"url": "https://d.example/"})],
    )
    assert providers.asked() == ["tavily", "brave", "keenable", "keenable"]
    assert all("[5] Guide 5" in result["text"] for result in (tavily, brave, keenable))
    assert "The whole page." in fetched["text"]
    assert "raw_content" not in tavily["details"]["raw"]["results"][0]
    saved = Path(footer(tavily["text"]).rpartition(" or ")[2])
    assert saved.name == "result.json"
    assert "Deleted 2 stored files" in pi.command("/tavily-clean")
    assert not saved.exists()


def test_tavily_status_and_depth(pi, agent, providers):
    assert "not set" in (status := pi.command("/tavily-status"))
    assert "Default depth: basic" in status
    assert "tavily_search is off" in status
    assert "Use: /tavily-depth" in pi.command("/tavily-depth deepest")
    (agent / "tavily-search.json").write_text('{"other": 1}')
    assert "tavily_search is on" in pi.command("/tavily-depth Advanced")
    assert stored(agent / "tavily-search.json") == {"other": 1, "search_depth": "advanced"}
    assert "Default depth: advanced" in pi.command("/tavily-depth")
    pi.call("tavily_search", query="timeout")
    assert providers.seen("tavily")[0].json["search_depth"] == "advanced"


def test_commands_say_when_a_variable_overrides_them(start_pi):
    variables = {"TAVILY_SEARCH_DEPTH": "fast", "KEENABLE_API_KEY": KEY, "KEENABLE_API_URL": "https://k.example"}
    pi = start_pi(environment={**variables, "PITH_TOOLS": "core", "EXA_API_KEY": KEY})
    assert "TAVILY_SEARCH_DEPTH is set, and overrides" in pi.command("/tavily-depth basic")
    assert "KEENABLE_API_URL is set, and overrides" in pi.command("/keenable base-url https://other.example")
    assert "still in use: ****abcd from KEENABLE_API_KEY" in pi.command("/keenable logout")
    assert "from EXA_API_KEY, which overrides" in pi.command("/web-search-config", "another-key")
    assert "PITH_TOOLS is set, and overrides" in pi.command("/pith on bsearch")


@posix_only
def test_web_search_config_saves_to_the_file_in_use(pi, home):
    (in_use := home / ".pi" / "config" / "web-search.json").parent.mkdir()
    in_use.write_text('{"provider": "other", "anySearchApiKey": "kept-key"}')
    assert KEY not in pi.command("/web-search-config", f' "{KEY}" ', "")
    assert stored(in_use) == {"provider": "other", "anySearchApiKey": "kept-key", "exaApiKey": KEY}
    assert stat.S_IMODE(in_use.stat().st_mode) == 0o600
    assert not (home / ".pi" / "web-search.json").exists()
    assert f"Exa key: ****abcd from {in_use}" in pi.command("/web-search-config --show")
    in_use.write_text("{broken")
    assert f"{in_use} is not valid JSON" in pi.command("/web-search-config", KEY)
    assert in_use.read_text() == "{broken"


def test_bsearch_offers_itself_asks_once_for_a_key_and_clears_it(pi, agent, providers):
    (agent / "settings.json").write_text('{"theme": "dark"}')
    assert "bsearch is off" in pi.command("/bsearch", False)
    assert not own_tools(pi)
    assert "bsearch is on" in pi.command("/bsearch", True)
    found = pi.run([("bsearch", {"query": "timeout"})] * 2, answers=[KEY])
    assert not any(result["isError"] for result in found)
    assert providers.seen("brave")[0].headers["x-subscription-token"] == KEY
    assert stored(agent / "settings.json") == {"theme": "dark", "bsearch": {"apiKey": KEY}}
    assert "****abcd" in pi.command("/bsearch reload")
    assert "Removed" in pi.command("/bsearch clear-key")
    assert stored(agent / "settings.json") == {"theme": "dark", "bsearch": {}}
    assert "no key" in pi.call("bsearch", query="timeout")["text"]


def test_keenable_login_base_url_and_logout(pi, agent):
    assert "keenable_fetch is on" in pi.command("/keenable", True)
    assert KEY not in pi.command(f"/keenable login {KEY}")
    assert "must be https" in pi.command("/keenable base-url http://k.example")
    pi.command("/keenable base-url http://localhost:9/")
    assert stored(agent / "keenable.json") == {"apiKey": KEY, "baseUrl": "http://localhost:9"}
    pi.command("/keenable logout")
    assert "Base URL: http://localhost:9" in pi.command("/keenable base-url")
    pi.command("/keenable base-url clear")
    pi.command("/keenable login", "typed-key")
    assert stored(agent / "keenable.json") == {"apiKey": "typed-key"}


def test_pith_shows_status_and_switches_tools(pi):
    assert "searches with Exa, AnySearch, Tavily, Keenable" in pi.command("/pith")
    pi.command("/pith on tavily_search")
    assert own_tools(pi) == {"tavily_search"}
    pi.command("/pith off tavily_search web_search")
    assert not own_tools(pi)
    assert "web_search" not in pi.model.tools
    pi.command("/pith on web_search")
    pi.command("/pith login brave", KEY)
    assert own_tools(pi) == {"bsearch"}
    assert "web_search" in pi.model.tools
    assert "ok   brave: answered" in pi.command("/pith doctor")
