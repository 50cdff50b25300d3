"""Rendering, in a real Chromium."""

import re
import select
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from pith.reading.browser import chromium
from tests.reading.pages import SHELL, WALL, WORDS
from tests.support.host import footer
from tests.support.internet import Internet, Reply, hang, redirect
from tests.support.processes import descendants, eventually, have_ended, needs_proc

URL = "https://app.example/"
SHOW = f"root.innerHTML = '<h1>Timeouts</h1>' + '<p>{WORDS}</p>'.repeat(5);"

needs_browser = pytest.mark.skipif(not (chromium.find() and find_spec("websockets")), reason="needs Chromium")


@pytest.fixture
def app(internet):
    """Serve a shell that runs this script."""

    def serve(script):
        internet.serve(URL + "app.js", script, type="text/javascript")
        return internet.serve(URL, SHELL + "<noscript>Please enable JavaScript.</noscript>")

    return serve


@needs_browser
def test_a_page_is_rendered_with_its_route_cookies_and_posts(internet, call, app):
    internet.serve(URL + "login", redirect("/done", **{"Set-Cookie": "user=ann"}))
    internet.serve(URL + "done", "")
    internet.serve(
        URL + "data", lambda seen: Reply(f"{seen.headers['cookie']} asked for {seen.body.decode()}", delay=0.6)
    )
    script = f"""alert('Welcome');
        fetch('/login').then(() => fetch('/data', {{method: 'POST', body: location.hash}}))
        .then(r => r.text()).then(text => {{
          {SHOW}
          const shadow = root.appendChild(document.createElement('div')).attachShadow({{mode: 'open'}});
          shadow.innerHTML = `<p>${{text}}.</p>`;
        }})"""
    text = call("fetch_content", url=app(script) + "#/guide").text
    assert WORDS in text
    assert "user=ann asked for #/guide" in text
    assert "rendered in a browser" in footer(text)
    assert {seen.host for seen in internet.requests} == {"app.example"}
    eventually(lambda: not descendants())


@needs_browser
@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_script_reaches_no_private_address_by_any_means(internet, call, app, monkeypatch, is_allowed):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        place, stun = (f"127.0.0.1:{server.getsockname()[1]}" for server in (tcp, udp))
        monkeypatch.setenv("PITH_ALLOW", place if is_allowed else "")
        internet.serve("http://app.example/bounce", redirect(f"http://{place}/"))
        script = f"""
          fetch('http://{place}/'); fetch('/bounce'); navigator.sendBeacon('http://{place}/');
          new WebSocket('ws://{place}/'); new WebSocket('ws://localhost:{tcp.getsockname()[1]}/');
          new Worker(URL.createObjectURL(new Blob([`fetch('http://{place}/')`])));
          open('http://{place}/');
          document.body.insertAdjacentHTML('beforeend', `<iframe src="http://{place}/"></iframe>
            <link rel=preconnect href="http://{place}"><link rel=prefetch href="http://{place}/">`);
          const peer = new RTCPeerConnection({{iceServers: [
            {{urls: 'stun:{stun}'}}, {{urls: 'turn:{place}?transport=tcp', username: 'a', credential: 'b'}}]}});
          peer.createDataChannel(''); peer.setLocalDescription();
          setTimeout(() => {{ {SHOW} }}, 1000)"""
        url = internet.serve("http://app.example/", f'<div id="root"></div><script>{script}</script>')
        assert WORDS in call("fetch_content", url=url).text
        assert select.select([tcp, udp], [], [], 0)[0] == []


@needs_browser
def test_a_development_server_is_rendered_once_allowed(call, monkeypatch):
    with Internet() as server:
        monkeypatch.setenv("PITH_ALLOW", server.address)
        server.serve("/app.js", SHOW, type="text/javascript")
        assert WORDS in call("fetch_content", url=server.serve("/", SHELL)).text


@needs_browser
@pytest.mark.parametrize(("target", "cause"), [("private", "Refused address"), ("/wall?token=1", "Blocked")])
def test_where_a_script_leads_is_guarded_and_kept_from_readers(internet, call, app, monkeypatch, target, cause):
    monkeypatch.setenv("PITH_READERS", "public")
    internet.serve(URL + "wall", WALL.partition("<noscript>")[0])
    with Internet() as private:
        reply = call("fetch_content", url=app(f"location = '{private.url if target == 'private' else target}'"))
        assert cause in reply.text
        assert not private.requests
    assert not internet.seen("r.jina.ai")


@needs_browser
@pytest.mark.parametrize("script", ["", "for (;;);"])
def test_a_page_that_never_fills_needs_javascript(call, app, monkeypatch, script):
    monkeypatch.setenv("PITH_TIMEOUT", "4")
    assert "needs JavaScript" in call("fetch_content", url=app(script)).text
    eventually(lambda: not descendants())


@needs_browser
@needs_proc
def test_the_browser_and_its_profile_go_when_the_host_is_killed(internet, app):
    internet.serve(URL + "never", hang)
    script = f"import pith; pith.read({app('fetch(`/never`)')!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as host:
        eventually(lambda: any(seen.url.endswith("never") for seen in internet.requests))
        processes = descendants(host.pid)
        profile = Path(re.search(r"--user-data-dir=([^\0 ]+)", " ".join(processes.values()))[1])
        assert profile.is_dir()
        host.kill()
    eventually(lambda: have_ended(processes))
    assert not profile.exists()


@pytest.mark.parametrize(("program", "advice"), [("no-such-browser", "No Chromium"), (sys.executable, "did not start")])
def test_a_browser_that_cannot_run_is_named(call, app, monkeypatch, program, advice):
    pytest.importorskip("websockets")
    monkeypatch.setenv("PITH_BROWSER", program)
    assert advice in call("fetch_content", url=app(SHOW)).text


def test_without_the_browser_extra_the_error_names_it(call, app, monkeypatch):
    monkeypatch.setitem(sys.modules, "websockets", None)
    assert "pith-web[browser]" in call("fetch_content", url=app(SHOW)).text
