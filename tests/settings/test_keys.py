"""Where keys come from, and how the files that hold them are changed."""

import json
import stat
import subprocess
import sys

import pytest

from pith.errors import BadSettings
from pith.settings import files, keys
from tests.support.processes import pith, posix_only

ORDER = {
    "tavily": [
        (".pi/agent/auth.json", '{"tavily": {"type": "api_key", "key": "@"}}'),
        ("TAVILY_API_KEY", "@"),
        ("pith/keys.json", '{"tavily": "@"}'),
        (".pi/agent/tavily-api-key", "@"),
        (".tavily-api-key", "@"),
        (".pi/web-search.json", '{"tavilyApiKey": "@"}'),
        (".pi/config/web-search.json", '{"tavilyApiKey": "@"}'),
    ],
    "brave": [
        (".pi/agent/settings.json", '{"bsearch": {"apiKey": "@"}}'),
        ("BRAVE_API_KEY", "@"),
        ("BRAVE_SEARCH_API_KEY", "@"),
        ("pith/keys.json", '{"brave": "@"}'),
        (".bsearch-env", "BRAVE_API_KEY=@"),
    ],
    "keenable": [
        (".pi/agent/keenable.json", '{"apiKey": "@"}'),
        ("KEENABLE_API_KEY", "@"),
        ("pith/keys.json", '{"keenable": "@"}'),
    ],
    "exa": [("EXA_API_KEY", "@"), ("pith/keys.json", '{"exa": "@"}'), (".pi/web-search.json", '{"exaApiKey": "@"}')],
    "anysearch": [
        ("ANYSEARCH_API_KEY", "@"),
        ("pith/keys.json", '{"anysearch": "@"}'),
        (".pi/web-search.json", '{"anySearchApiKey": "@"}'),
    ],
}


@pytest.fixture
def plant(home, monkeypatch):
    def plant(place, content, encoding="utf-8"):
        if place.isupper():
            return monkeypatch.setenv(place, content)
        (home / place).parent.mkdir(parents=True, exist_ok=True)
        (home / place).write_bytes(content.encode(encoding))
        return home / place

    return plant


@pytest.mark.parametrize("provider", ORDER)
def test_the_first_source_wins(plant, provider):
    for rank, (place, content) in reversed(list(enumerate(ORDER[provider]))):
        plant(place, content.replace("@", f"key{rank}"))
        assert keys.find(provider)[0].value == f"key{rank}"


@pytest.mark.parametrize(
    ("place", "content", "encoding"),
    [
        (".tavily-api-key", ' "the-key" \r\n', "utf-8-sig"),
        (".tavily-api-key", "the-key\r\n", "utf-16"),
        (".tavily-api-key", "# Mine\nexport TAVILY_API_KEY = 'the-key';  # Paid\n", "utf-8"),
        ("pith/keys.json", '{\r\n " Tavily ": " “the-key” "\r\n}\r\n', "utf-8-sig"),
        (".pi/web-search.json", '{"tavily_api_key": "the-key"}', "utf-16"),
        ("TAVILY_API_KEY", " 'the-key'\r", "utf-8"),
    ],
)
def test_keys_as_people_save_them(plant, place, content, encoding):
    plant(place, content, encoding)
    assert [key.value for key in keys.find("tavily")] == ["the-key"]


@pytest.mark.parametrize(
    ("written", "found"),
    [("a-${OWN}-$OUTER", ["a-1-2"]), ("$UNSET_NAME", []), ("$$a$!", ["$a!"]), ("OUTER", ["OUTER"])],
)
def test_auth_json_may_name_variables(plant, written, found):
    plant("OUTER", "2")
    plant(".pi/agent/auth.json", json.dumps({"tavily": {"key": written, "env": {"OWN": "1"}}}))
    assert [key.value for key in keys.find("tavily")] == found


def test_the_agent_directory_can_move_and_a_projects_files_count_for_nothing(plant, home, monkeypatch):
    plant("project/.pi/settings.json", '{"bsearch": {"apiKey": "project"}}')
    monkeypatch.chdir(home / "project")
    assert not keys.find("brave")
    plant("PI_CODING_AGENT_DIR", str(plant("moved/settings.json", '{"bsearch": {"apiKey": "moved"}}').parent))
    assert keys.find("brave")[0].value == "moved"


@posix_only
def test_a_key_command_runs_once_and_only_when_needed(plant, call, providers, home):
    plant(".pi/agent/auth.json", json.dumps({"tavily": {"key": f"!echo ran >> {home}/runs; echo printed-key"}}))
    plant("EXA_API_KEY", "exa-key")
    call("web_search", query="timeout")
    assert "a command in" in str(keys.find("tavily")[0])
    assert not (home / "runs").exists()
    call.turn(*[("tavily_search", {"query": "timeout"})] * 3)
    assert (home / "runs").read_text() == "ran\n"
    assert providers.seen("tavily")[0].headers["authorization"] == "Bearer printed-key"


def test_a_failing_key_command_gives_way_and_is_mentioned(plant, call, providers):
    plant(".pi/agent/auth.json", '{"tavily": {"key": "!exit 3"}}')
    plant("TAVILY_API_KEY", "second")
    assert "printed no key" in call("web_search", query="timeout").text
    assert providers.seen("tavily")[0].headers["authorization"] == "Bearer second"


def test_a_damaged_file_is_named_and_left_alone(plant, call, providers):
    path = plant("pith/keys.json", '{"brave": "key",')
    assert f"{path} is not valid JSON" in call("web_search", query="timeout").text
    assert not providers.asked()
    assert str(path) in pith("login", "brave", stdin="key").stderr
    assert path.read_text() == '{"brave": "key",'


@posix_only
def test_a_write_keeps_other_entries_follows_a_link_and_is_private(plant, home):
    real = plant("dotfiles/settings.json", '{"theme": "暗", "BSearch": {"defaultMode": "web"}}', "utf-8-sig")
    (link := home / "settings.json").symlink_to(real)
    files.save(link, ["bsearch", "apiKey"], "key")
    assert link.is_symlink()
    assert json.loads(real.read_text()) == {"theme": "暗", "BSearch": {"defaultMode": "web", "apiKey": "key"}}
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def writer(path, prelude, name):
    code = f"import os, pathlib\nfrom pith.settings import files\n{prelude}\n"
    code += f"for n in range(20): files.save(pathlib.Path({str(path)!r}), [f'{name}{{n}}'], 'x' * 200)"
    return subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL)


def test_racing_writers_lose_nothing(home):
    writers = [writer(home / "keys.json", "", name) for name in "abcd"]
    assert [process.wait() for process in writers] == [0] * 4
    assert len(files.read(home / "keys.json")) == 80


@posix_only
@pytest.mark.parametrize(
    "mishap",
    [
        "os.fsync = lambda _: os.kill(os.getpid(), 9)",
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))",
    ],
    ids=["killed", "disk full"],
)
def test_a_write_that_stops_half_way_loses_nothing(plant, mishap):
    path = plant("keys.json", '{"kept": 1}')
    assert writer(path, mishap, "new").wait()
    assert files.save(path, ["later"], 2)
    assert files.read(path) == {"kept": 1, "later": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[1]", "JSON object"), ("[" * 10**5, "nests too deeply"), (" " * 5 * 10**6, "4 MB")],
    ids=list("abc"),
)
def test_files_past_reason_are_refused(plant, content, cause):
    with pytest.raises(BadSettings, match=cause):
        files.read(plant("config.json", content))
