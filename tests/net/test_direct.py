"""Direct connections and real proxies, with real DNS, in a network namespace that has no way out."""

import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress

import pytest

from tests.data import ROOT
from tests.support import network as namespace
from tests.support.internet import Internet, authority, redirect
from tests.support.pages import ANSWER, as_html, manual
from tests.support.processes import eventually, pith

PUBLIC, OTHER = "93.184.216.34", "93.184.216.35"
PAGE = "<h1>Welcome</h1><p>You have reached the page that you asked for."

inside = pytest.mark.skipif(not namespace.is_inside(), reason="runs from test_in_a_namespace")


@pytest.mark.skipif(namespace.is_inside() or not namespace.is_possible(), reason="needs unshare and ip")
def test_in_a_namespace():
    done = namespace.run_inside(
        "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert " passed" in done.stdout


@pytest.fixture(scope="module")
def own_network(tmp_path_factory):
    return namespace.Network(tmp_path_factory.mktemp("network"))


@pytest.fixture
def network(own_network, home, monkeypatch):
    own_network.names.clear()
    own_network.asked.clear()
    authority().cert_pem.write_to_path(home / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(home / "authority.pem"))
    monkeypatch.delenv("ALL_PROXY")
    return own_network


@pytest.fixture
def site(network):
    """Starts an https server on an address, and points `site.example` at it."""
    with ExitStack() as servers:

        def start(address):
            server = servers.enter_context(Internet(network.add(address), 443, tls=True))
            server.serve("https://*", PAGE)
            network.names["site.example"] = [address]
            return server

        yield start


def fetch(call, url="https://site.example/"):
    return call("fetch_content", url=url).text


@inside
@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", "198.18.0.7"])
def test_public_ipv6_and_fake_ip_answers_are_read(call, site, address):
    site(address)
    assert "Welcome" in fetch(call)


@inside
@pytest.mark.parametrize("address", ["10.1.2.3", "192.168.0.9", "100.64.0.1", "fd00::9"])
def test_a_name_for_a_private_address_is_refused_until_allowed(call, site, monkeypatch, address):
    server = site(address)
    assert "PITH_ALLOW=site.example:443" in fetch(call)
    assert not server.requests
    monkeypatch.setenv("PITH_ALLOW", f"{address}/16")
    assert "Welcome" in fetch(call)


@inside
def test_a_fake_ip_is_refused_as_a_literal(call, site):
    server = site("198.18.0.7")
    assert "Refused address" in fetch(call, "https://198.18.0.7/")
    assert not server.requests


@inside
@pytest.mark.parametrize("url", ["https://site.example/", "https://SITE.example.:443/"])
def test_the_address_that_was_checked_is_the_one_connected_to(call, site, network, url):
    private, public, answers = site("10.1.2.3"), site(PUBLIC), [PUBLIC]
    network.names["site.example"] = lambda is_ipv4: [answers.pop() if answers else "10.1.2.3"] if is_ipv4 else []
    assert "Welcome" in fetch(call, url)
    assert "Refused address" in fetch(call, url)
    assert (len(public.requests), private.requests) == (1, [])


@inside
def test_a_redirect_to_a_private_name_is_refused(call, site, network):
    private = site("10.1.2.3")
    site(PUBLIC).serve("https://site.example/", redirect("https://inner.example/"))
    network.names["inner.example"] = ["10.1.2.3"]
    assert "Refused address" in fetch(call)
    assert not private.requests


@inside
def test_a_first_address_that_stalls_is_passed_over(call, site, network, monkeypatch):
    monkeypatch.setenv("PITH_TIMEOUT", "8")
    site(OTHER)
    with socket.create_server((network.add(PUBLIC), 443), backlog=0), socket.create_connection((PUBLIC, 443)):
        network.names["site.example"] = [PUBLIC, OTHER]  # The first one's queue is full, so it answers nothing.
        assert "Welcome" in fetch(call)


@inside
def test_the_systems_trust_store_is_used(call, site, home, monkeypatch):
    site(PUBLIC)
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate of site.example is not trusted" in fetch(call)
    system = ssl.get_default_verify_paths().openssl_cafile
    subprocess.run(["mount", "--bind", home / "authority.pem", system], check=True)
    try:
        assert "Welcome" in pith("read", "https://site.example/").stdout
    finally:
        subprocess.run(["umount", system], check=True)


@inside
def test_doctor_tells_dns_from_certificates(site, network, monkeypatch):
    assert "FAIL DNS: No address for mcp.exa.ai" in pith("doctor").stdout
    site(PUBLIC)
    network.names["mcp.exa.ai"] = [PUBLIC]
    monkeypatch.delenv("SSL_CERT_FILE")
    report = pith("doctor").stdout
    assert f"ok   DNS: mcp.exa.ai is {PUBLIC}" in report
    assert "FAIL connection and certificates: The certificate" in report


@pytest.fixture
def proxies(network, tmp_path):
    """tinyproxy on port 3128 and microsocks on 1080, with passwords."""
    if not (shutil.which("tinyproxy") and shutil.which("microsocks")):
        pytest.skip("needs tinyproxy and microsocks")
    (tmp_path / "proxy.conf").write_text("Port 3128\nListen 127.0.0.1\nBasicAuth me pass.word\nLogLevel Critical\n")
    commands = (
        ["tinyproxy", "-d", "-c", tmp_path / "proxy.conf"],
        ["microsocks", "-i", "127.0.0.1", "-u", "me", "-P", "p@ss#1"],
    )
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for command in commands]

    def are_listening():
        with (
            suppress(OSError),
            socket.create_connection(("127.0.0.1", 3128)),
            socket.create_connection(("127.0.0.1", 1080)),
        ):
            return True

    eventually(are_listening)
    yield
    for process in running:
        process.kill()
        process.wait()


@inside
@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("HTTPS_PROXY", "http://me:pass.word@127.0.0.1:3128/"),
        ("https_proxy", ' "me:pass.word@localhost:3128" '),
        ("PITH_PROXY", "HTTP://me:pass%2Eword@127.0.0.1:3128"),
        ("ALL_PROXY", "socks://me:p@ss#1@127.0.0.1:1080"),
        ("all_proxy", "socks5://me:p%40ss%231@127.0.0.1:1080"),
    ],
)
def test_real_proxies_resolve_the_name_themselves(call, site, network, proxies, monkeypatch, variable, value):
    site("10.1.2.3")  # Had pith looked the name up, it would have refused this address.
    monkeypatch.setenv(variable, value)
    assert "Welcome" in fetch(call)


@inside
@pytest.mark.parametrize(
    "proxy", ["http://me:wrong-word@127.0.0.1:3128", "socks5://me:wrong-word@127.0.0.1:1080", "127.0.0.1:9"]
)
def test_a_failing_proxy_is_named_and_never_bypassed(call, site, proxies, monkeypatch, proxy):
    server = site(PUBLIC)
    monkeypatch.setenv("HTTPS_PROXY", proxy)
    assert "The proxy 127.0.0.1:" in (text := fetch(call))
    assert "wrong-word" not in text
    assert not server.requests


@inside
@pytest.mark.parametrize("bypass", ["*", "site.example", "localhost, [::1];.EXAMPLE", "*.example:443"])
def test_no_proxy(call, site, monkeypatch, bypass):
    site(PUBLIC)
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", bypass)
    assert "Welcome" in fetch(call)


@inside
def test_a_full_or_read_only_home_fails_nothing(call, site, home):
    site(PUBLIC).serve("https://site.example/", as_html(manual()))
    (home / "pith").mkdir()
    for options in ("size=16k", "ro"):
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "none", home / "pith"], check=True)
        assert ANSWER in call("fetch_content", url="https://site.example/", query="rotate credential").text
        subprocess.run(["umount", home / "pith"], check=True)
