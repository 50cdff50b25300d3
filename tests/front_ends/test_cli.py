import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.host import footer, inside, next_offset, search_id
from tests.support.internet import hang
from tests.support.pages import ANSWER, as_html, manual
from tests.support.processes import PITH, pith, posix_only
from tests.support.providers import Hit


@pytest.fixture
def page(tmp_path):
    (path := tmp_path / "my manual.html").write_text(as_html(manual()))
    return path


def test_search_then_show(providers):
    providers.hits = [Hit("https://a.example/", "Manual", manual()), Hit("https://b.example/")]
    text = pith(
        "search", "socket", "buffer", "-n", "2", "--domain", "-b.example", "--recency", "Week", "--budget", 2000
    ).stdout
    assert len(text.encode()) <= 2000
    assert "b.example" not in text
    assert ANSWER in pith("show", search_id(text), "-q", "rotate credential").stdout
    assert json.loads(pith("show", search_id(text), "--json").stdout)["results"][0]["text"] == manual()


def test_the_next_command_is_spelled_out(page):
    text, parts = pith("read", page).stdout, []
    while next_offset(text):
        parts.append(inside(text).split("\n", 2)[2].partition("Outline of")[0])
        text = pith(*shlex.split(re.search(r"more: pith (.*) or read", footer(text))[1])).stdout
    assert "".join([*parts, inside(text).split("\n", 2)[2]]).split() == manual().split()


def test_files_standard_input_and_urls_share_one_budget(page, internet):
    sources = (page, "-", internet.serve("https://a.example/", as_html(manual(2))))
    text = pith("read", *sources, "--budget", 6000, stdin="# Piped\n\n中文 note.").stdout
    assert len(text.encode()) <= 6000
    assert all(title in text for title in ("Manual 0", "中文 note.", "Manual 2"))
    answered = pith("read", *sources, "-q", "rotate credential", stdin="Nothing.").stdout
    assert answered.count(ANSWER) == 1
    assert "[3] Manual 2" in answered


def test_whole_pages(page, tmp_path):
    assert manual() in pith("read", page, "--budget", 0).stdout
    (tmp_path / "notes.org").write_text("one\ntwo\nthree\n")
    assert "from line 2\ntwo\n<" in pith("read", "notes.org#L2-L2", cwd=tmp_path).stdout
    assert "## Section 30" in pith("read", f"{page}#section-30", "--budget", 1500).stdout
    document = json.loads(pith("read", page, "--json").stdout)
    assert (document["title"], document["markdown"], document["blocks"][0]["main"]) == ("Manual 0", manual(), True)
    for mode, expected in (("readable", manual()), ("raw", page.read_text())):
        assert pith("read", page, "--mode", mode, "-o", tmp_path / "out").stdout == ""
        assert (tmp_path / "out").read_text() == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["read", "missing.md"], "no file missing.md"),
        (["read", "."], "cannot be read"),
        (["read", "https://a.example/"], "404"),
        (["search", "x", "--provider", "bing"], "Choose from"),
        (["read", __file__, "--budget", "200"], "Raise --budget"),
        (["show", "sr_0"], "Search again"),
        (["login", "searxng"], "takes no key"),
        (["login", "exa"], "not a key"),
        (["config", "timeout", "soon"], "Seconds"),
    ],
)
def test_failures_go_to_standard_error(internet, arguments, cause):
    done = pith(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_one_failed_source_leaves_the_others(page):
    done = pith("read", page, "missing.md")
    assert (done.returncode, "Manual 0" in done.stdout, done.stderr.startswith("missing.md: ")) == (1, True, True)


def test_login_config_clean_and_logout(providers, home):
    assert "Saved the Brave key" in pith("login", "Brave", stdin='\ufeff"brave-key"\r\n').stdout
    pith("config", "PITH_SEARCH_BUDGET", "2k")
    assert pith("config", "search_budget").stdout == "2048\n"
    assert re.search(r"search_budget = 2048 .*config.json", pith("config").stdout)
    stored = search_id(pith("search", "timeout").stdout)
    assert providers.seen("brave")[0].headers["x-subscription-token"] == "brave-key"
    pith("clean")
    assert pith("show", stored).returncode == 1
    assert "Removed" in pith("logout", "brave").stdout
    pith("config", "search_budget", "--unset")
    assert [json.loads((home / "pith" / name).read_text()) for name in ("keys.json", "config.json")] == [{}, {}]


def test_doctor(providers, monkeypatch):
    assert pith("doctor").returncode == 0
    monkeypatch.setenv("EXA_API_KEY", "key")
    monkeypatch.setenv("TAVILY_API_KEY", "key")
    providers.answer("exa", {}, status=401)
    providers.answer("tavily", {}, status=432)
    done = pith("doctor")
    assert done.returncode == 1
    assert "FAIL exa: bad key (HTTP 401). Replace the key in EXA_API_KEY." in done.stdout
    assert "FAIL tavily: quota spent" in done.stdout
    providers.answer("tavily", providers.usual)
    assert "ok   tavily" in pith("doctor").stdout
    providers.internet.__exit__()
    assert "FAIL proxy: Nothing answers" in pith("doctor").stdout


def test_help_imports_nothing_heavy():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pith", "--help"], capture_output=True, text=True
    )
    assert "Search the web" in imported.stdout
    assert not re.search(r"\b(asyncio|curl_cffi|numpy|rich|mcp|msgspec)$", imported.stderr, re.MULTILINE)


def test_completion():
    assert "_PITH_COMPLETE" in pith("completion", "zsh").stdout
    asked = {"_PITH_COMPLETE": "bash_complete", "COMP_WORDS": "pith se", "COMP_CWORD": "1"}
    assert "search" in pith(env={**os.environ, **asked}).stdout


@posix_only
def test_a_terminal_gets_colour_and_links_but_no_escape_from_the_page(internet):
    import pty

    url = internet.serve("https://a.example/", "# Title\n\nA Vec<T> &#27;[2J \x1b[2J **bold**", type="text/markdown")
    screen, terminal = pty.openpty()
    subprocess.run([*PITH, "read", url], stdout=terminal, env={**os.environ, "TERM": "xterm-256color"}, check=True)
    shown = os.read(screen, 10**5).decode()
    assert all(part in shown for part in ("Vec<T>", "\x1b[1mbold", f";{url}\x1b"))
    assert "\x1b[2J" not in shown


@posix_only
def test_ctrl_c_leaves_quietly(internet):
    asked = threading.Event()
    url = internet.serve("https://a.example/", lambda seen: asked.set() or hang(seen))
    with subprocess.Popen([*PITH, "read", url], stderr=subprocess.PIPE, text=True) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode
