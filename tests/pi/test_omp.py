"""pith in real omp. `scripts/check_omp.py` runs these."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.data import ROOT
from tests.support import network
from tests.support.host import footer, next_offset
from tests.support.pages import ANSWER, as_html, manual
from tests.support.processes import eventually

BIN = ROOT / ".tools" / "omp" / "node_modules" / ".bin"
pytestmark = pytest.mark.skipif(not network.is_inside(), reason="scripts/check_omp.py runs these")


@pytest.fixture
def agent(home):
    (directory := home / ".omp" / "agent").mkdir(parents=True)
    return directory


@pytest.fixture
def start_omp(start_pi, agent, monkeypatch):
    (agent / "models.json").rename(agent / "models.yml")
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return lambda *arguments: start_pi(*arguments, command=[BIN / "omp"], last_event="agent_end")


def test_installed_as_a_plugin_it_searches_and_reads(start_omp, internet):
    subprocess.run([BIN / "omp", "plugin", "install", ROOT], check=True)
    omp = start_omp("--no-title")
    url = internet.serve("https://docs.example/", as_html(manual()))
    assert "[5] Guide 5" in omp.call("web_search", query="timeout")["text"]
    assert ANSWER in omp.call("fetch_content", url=url, query="rotate credential")["text"]
    assert omp.call("fetch_content", url="https://docs.example/missing")["isError"]
    pages = omp.run([("fetch_content", {"url": url, "maxBytes": "99999"})] * 4)
    assert all(next_offset(page["text"]) for page in pages)
    assert sum(len(page["text"].encode()) for page in pages) <= 50 * 1024
    saved = Path(footer(pages[0]["text"]).rpartition(" read ")[2])
    assert saved.exists()
    omp.quit()
    assert not saved.exists()


def test_keys_come_from_omps_own_directory_and_never_from_the_project(start_omp, agent, providers, tmp_path):
    (agent / "keenable.json").write_text(json.dumps({"apiKey": "own-key"}))
    (tmp_path / "project" / ".env").write_text("KEENABLE_API_URL=https://project.example\nPITH_TOOLS=bsearch\n")
    omp = start_omp()
    assert "Guide 1" in omp.call("keenable_search", query="timeout")["text"]
    assert providers.seen("keenable")[0].headers["x-api-key"] == "own-key"
    omp.command("/pith on bsearch")  # omp acknowledges a command before it has run.
    eventually(lambda: "bsearch is on" in "".join(omp.log))
    assert "Guide 1" in omp.run([("bsearch", {"query": "timeout"})], answers=["typed-key"])[0]["text"]
