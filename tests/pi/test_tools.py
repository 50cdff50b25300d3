"""The tools in real Pi."""

import json
import os
import re
import signal
import threading
from pathlib import Path

import pytest

from tests.data import ROOT
from tests.formats.samples import png
from tests.support.host import footer, inside, next_offset, search_id
from tests.support.internet import hang
from tests.support.pages import ANSWER, as_html, manual
from tests.support.pi import MODULES, results
from tests.support.processes import eventually, have_ended, needs_proc, running
from tests.support.providers import Hit

CORE = {"web_search", "fetch_content", "get_search_content"}
RELOAD = """export default (pi) => pi.registerCommand("again", { handler: (_, context) => context.reload() });"""


def size(results):
    return sum(len(result["text"].encode()) for result in results)


def test_search_then_a_question_then_the_rest_by_offset(pi, providers, internet):
    url = internet.serve("https://docs.example/manual", as_html(manual()))
    providers.hits = [Hit(url, "Manual 0", manual()[:3000])]
    found, answer = pi.run(
        [("web_search", {"query": "socket buffer"})],
        lambda seen: [("fetch_content", {"url": re.search(r"https://\S+", seen[-1])[0], "query": "rotate credential"})],
    )
    assert found["details"]["searchId"] == search_id(found["text"])
    assert ANSWER in answer["text"]
    text, parts = answer["text"], []
    while (offset := next_offset(text)) is not None:
        text = pi.call("fetch_content", url=url, offset=offset)["text"]
        parts.append(inside(text).split("\n", 2)[2].partition("Outline of the rest")[0])
    assert "".join(parts).split() == manual().split()


def test_five_parallel_searches_all_show_their_sources(pi, providers):
    def hits(seen):
        topic = seen.json["params"]["arguments"]["query"][-1]
        return [Hit(f"https://s{topic}.example/{n}", f"Title {topic}{n}", manual(f"{topic}{n}", 8)) for n in range(5)]

    providers.hits = hits
    found = pi.run([("web_search", {"query": f"socket buffer {topic}"}) for topic in range(5)])
    assert size(found) <= 16 * 1024
    for topic, result in enumerate(found):
        assert all(f"Title {topic}{n}\nhttps://s{topic}.example/{n}" in result["text"] for n in range(5))
        assert "socket" in result["text"]


def test_eight_parallel_pages_share_a_turn_and_the_next_turn_starts_afresh(pi, internet):
    calls = [("fetch_content", {"url": internet.serve(f"https://d.example/{n}", as_html(manual(n)))}) for n in range(8)]
    *eight, alone = pi.run(calls, calls[:1])
    assert size(eight) <= 50 * 1024
    assert all(size([result]) > 4 * 1024 for result in eight)
    assert 14 * 1024 < size([alone]) <= 16 * 1024


def test_escape_returns_and_closes_the_connection(pi, internet):
    asked, closed = threading.Event(), threading.Event()
    url = internet.serve("https://slow.example/", lambda seen: asked.set() or hang(seen) or closed.set())
    pi.model.script[:] = [[("fetch_content", {"url": url})]]
    pi.send("prompt", message="go")
    assert asked.wait(60)
    pi.send("abort")
    assert results(pi.until("agent_settled"))[0]["text"] == "Cancelled."
    assert closed.wait(10)
    assert not pi.call("web_search", query="timeout")["isError"]


def test_failures_are_flagged_and_harm_no_other_call(pi, internet):
    good = internet.serve("https://d.example/", as_html(manual(1, 1)))
    *failed, fine = pi.run(
        [
            ("fetch_content", {"url": internet.serve("/private", "secret")}),
            ("fetch_content", {"url": "https://d.example/missing"}),
            ("web_search", {"query": "x", "recencyFilter": "soon"}),
            ("web_search", {}),
            ("fetch_content", {"url": good}),
        ]
    )
    assert [result["isError"] for result in [*failed, fine]] == [True] * 4 + [False]
    for result, cause in zip(failed, ("PITH_ALLOW", "404", "one of day", 'web_search(query="'), strict=True):
        assert cause in result["text"]


def test_nearly_right_arguments_get_past_the_host(pi, providers):
    given = {"query": "timeout", "numResults": "99", "domainFilter": '["site2.example"]', "recencyFilter": None}
    assert "[1] Guide 2" in pi.run([("web_search", given)])[0]["text"]
    assert providers.seen("exa")[0].json["params"]["arguments"]["numResults"] == 20


def test_an_image_reaches_the_model(pi, internet):
    result = pi.call("fetch_content", url=internet.serve("https://d.example/a.png", png()))
    assert (result["content"][1]["type"], result["content"][1]["mimeType"]) == ("image", "image/png")
    assert "data:image/png;base64," in json.dumps(pi.model.requests[-1])


def test_pith_adds_little_to_a_request(start_pi):
    def request_size(pi):
        pi.run()
        return len(json.dumps(pi.model.requests[-1], separators=(",", ":"), ensure_ascii=False).encode())

    without = request_size(start_pi("--no-extensions"))
    pi = start_pi()
    assert request_size(pi) - without <= 2200
    assert set(pi.model.tools) - {"read", "bash", "edit", "write"} == CORE


@pytest.mark.parametrize("order", [1, -1])
def test_a_taken_name_gets_a_prefix(start_pi, internet, order):
    first, second = [ROOT, MODULES / "pi-web-suite"][::order]
    pi = start_pi("-e", first, "-e", second)
    result = pi.call("pith_fetch_content", url=internet.serve("https://d.example/", as_html(manual())))
    assert "more: pith_fetch_content(" in result["text"]
    assert set(pi.model.tools) >= CORE | {f"pith_{name}" for name in CORE}


def test_files_survive_a_reload_and_go_when_pi_quits(start_pi, internet, tmp_path):
    (tmp_path / "reload.ts").write_text(RELOAD)
    pi = start_pi("-e", ROOT, "-e", tmp_path / "reload.ts")
    url = internet.serve("https://d.example/", as_html(manual()))
    text = pi.call("fetch_content", url=url)["text"]
    path = Path(footer(text).rpartition(" read ")[2])
    pi.command("/again")
    assert ANSWER in path.read_text()
    assert "afresh" not in pi.call("fetch_content", url=url, offset=next_offset(text))["text"]
    assert len(internet.seen("d.example")) == 1
    assert pi.quit() == 0
    assert not path.exists()


@needs_proc
def test_python_starts_on_demand_restarts_and_dies_with_pi(pi):
    assert not running("pith.pi", pi.process.pid)
    pi.call("web_search", query="timeout")
    (engine,) = running("pith.pi", pi.process.pid)
    os.kill(engine, signal.SIGKILL)
    eventually(lambda: not Path(f"/proc/{engine}").exists())
    assert not pi.call("web_search", query="timeout")["isError"]
    (engine,) = running("pith.pi", pi.process.pid)
    pi.process.kill()
    eventually(lambda: have_ended([engine]))


def test_the_projects_own_modules_are_not_imported(start_pi, tmp_path):
    (tmp_path / "project" / "json.py").write_text("raise SystemExit")
    assert not start_pi().call("web_search", query="timeout")["isError"]


def test_a_wrong_interpreter_is_explained(start_pi):
    result = start_pi(environment={"PITH_PYTHON": "no-such-python"}).call("web_search", query="timeout")
    assert result["isError"]
    assert "PITH_PYTHON" in result["text"]
