import stat
import time

import pytest

from pith import settings, tools
from pith.errors import BadSettings
from pith.store import LIFETIME, Store
from tests.support.processes import posix_only


@pytest.fixture
def config(home):
    (home / "pith").mkdir()
    return home / "pith" / "config.json"


def test_an_argument_beats_a_variable_which_beats_the_file(config, monkeypatch):
    config.write_text('{"timeout": 1, "readers": "off", "deny": ["a.example"]}')
    monkeypatch.setenv("PITH_TIMEOUT", "2")
    monkeypatch.setenv("PITH_READERS", "public")
    monkeypatch.setenv("PITH_DENY", "")
    assert settings.load({"timeout": 3}) == settings.Settings(timeout=3, readers="public", deny=("a.example",))


def test_settings_as_people_write_them(config):
    written = '{"PITH_Providers": " Exa， tavily ", "searchBudget": "4 KB", "Readers": " OFF", "timeout": "7"}\r\n'
    config.write_text(written, encoding="utf-8-sig")
    assert settings.load() == settings.Settings(("exa", "tavily"), timeout=7, readers="off", search_budget=4096)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"timout": 1}', 'Did you mean "timeout"'),
        ('{"timeout": -1}', "It takes: Seconds"),
        ('{"deny": "a", "Deny": "b"}', "two ways"),
        ('{"deny": "a.example:http"}', "PITH_DENY is not a host"),
        ('{"providers": "bing"}', 'no provider "bing"'),
    ],
)
def test_a_wrong_setting_is_named(config, call, content, message):
    config.write_text(content)
    assert message in call("web_search", query="x").text


def test_budgets_are_settings(call, providers, monkeypatch):
    providers.hits = [type(hit)(hit.url, hit.title, hit.text * 99) for hit in providers.hits]
    monkeypatch.setenv("PITH_SEARCH_BUDGET", "1k")
    assert len(call("web_search", query="timeout").text.encode()) <= 1024


@pytest.mark.parametrize(
    ("entries", "in_pi", "count"),
    [(("auto",), True, 4), (("auto",), False, 3), (("core",), True, 3), (("all",), False, 7), (("-bsearch",), True, 3)],
)
def test_which_tools_are_declared(monkeypatch, entries, in_pi, count):
    monkeypatch.setenv("BRAVE_API_KEY", "key")
    assert len(tools.declared(entries, in_pi=in_pi)) == count
    with pytest.raises(BadSettings, match="Choose from"):
        tools.declared(("search",), in_pi=in_pi)


@posix_only
def test_the_store_is_private_and_bounded(home):
    store = Store(home / "store", 400_000)
    for number in range(200):
        store.save(str(number), b"x" * 10_000)
    paths = list(store.directory.rglob("*"))
    assert sum(path.stat().st_size for path in paths) <= 400_000
    assert {stat.S_IMODE(path.stat().st_mode) for path in [store.directory, *paths]} == {0o600, 0o700}
    assert (store.load("0", bytes), store.load("199", bytes)) == (None, b"x" * 10_000)


def test_everything_goes_after_a_day(home, monkeypatch):
    store, now = Store(home / "store", 10**6), time.time
    store.save("old", 1)
    store.publish(path := store.folder("conversation") / "page.md", lambda: "text")
    monkeypatch.setattr(time, "time", lambda: now() + LIFETIME + 1)
    assert store.load("old", int) is None
    store.save("new", 2)
    assert not path.parent.exists()
