import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.samples import pdf
from tests.reading.pages import ARTICLE, WORDS
from tests.support.processes import eventually, have_ended, needs_proc, running

pytestmark = needs_proc


@pytest.fixture
def slow(internet):
    """A page that takes many seconds to parse."""
    return internet.serve("https://site.example/slow", "<p>a" * 1_000_000)


def workers(parent=None):
    return running("worker.py", parent)


def test_a_slow_page_holds_up_nothing_and_cancelling_kills_its_worker(internet, call, slow):
    (pending,) = call.start(("fetch_content", {"url": slow}))
    pids = eventually(workers)
    assert WORDS in call("fetch_content", url=internet.serve("https://site.example/quick", ARTICLE)).text
    assert pending.cancel()
    eventually(lambda: have_ended(pids))


def test_the_deadline_covers_parsing(call, slow, monkeypatch):
    monkeypatch.setenv("PITH_TIMEOUT", "1")
    assert "Timeout" in call("fetch_content", url=slow).text
    eventually(lambda: not workers())


def test_a_crash_costs_that_call_alone(internet, call, slow):
    (pending,) = call.start(("fetch_content", {"url": slow}))
    os.kill(eventually(workers)[0], signal.SIGSEGV)
    assert "crashed its parser" in pending.result(30).text
    assert WORDS in call("fetch_content", url=internet.serve("https://site.example/a.pdf", pdf([[WORDS]]))).text


def test_a_worker_is_used_again_unless_it_has_died(internet, call):
    url = internet.serve("https://site.example/a.pdf", pdf([[WORDS]]))
    call("fetch_content", url=url)
    pids = workers()
    assert WORDS in call("fetch_content", url=url).text
    assert workers() == pids
    os.kill(pids[0], signal.SIGKILL)
    eventually(lambda: not Path(f"/proc/{pids[0]}").exists())
    assert WORDS in call("fetch_content", url=url).text


def test_a_worker_dies_with_its_host(slow):
    with subprocess.Popen([sys.executable, "-c", f"import pith; pith.read({slow!r})"]) as host:
        pids = eventually(lambda: workers(host.pid))
        eventually(lambda: len(list(Path(f"/proc/{pids[0]}/task").iterdir())) > 1)  # It has begun to parse.
        host.kill()
    eventually(lambda: have_ended(pids))


def test_a_worker_imports_nothing_from_the_users_project(internet, call, tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert WORDS in call("fetch_content", url=internet.serve("https://site.example/a.pdf", pdf([[WORDS]]))).text


def test_more_files_than_workers_each_get_their_own_text(internet, call):
    urls = [internet.serve(f"https://site.example/{n}.pdf", pdf([[f"File number {n}."]])) for n in range(6)]
    replies = call.turn(*(("fetch_content", {"url": url}) for url in urls))
    assert [f"File number {n}." in reply.text for n, reply in enumerate(replies)] == [True] * 6
