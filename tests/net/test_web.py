"""The guard, the limits and bad replies, against servers on loopback."""

import gzip
import sys
import zlib
from ipaddress import ip_address

import brotli
import pytest

from pith.net import hosts, urls
from pith.net.compression import zstd
from tests.support.internet import Reply, redirect
from tests.support.processes import pith

TEXT = b"A whole sentence of plain text.\n" * 50
URL = "https://site.example/"
CODINGS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda body: brotli.compress(body, quality=1),
    "zstd": zstd.compress,
}


LOOPBACK = """127.0.0.1 localhost LOCALHOST. app.localhost 2130706433 0x7f.1 0177.0.0.1 127.1 0.0.0.0 [::ffff:7f00:1]
%6cocalhost ①②⑦.0.0.1 site.example@127.0.0.1"""
NOT_PUBLIC = """10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
:: fe80::1 fd00::1 64:ff9b::a00:1 2002:a00:1::"""


@pytest.mark.parametrize("host", LOOPBACK.split())
def test_loopback_is_refused_in_every_spelling_and_after_a_redirect(call, internet, host):
    url = f"http://{host}:{internet.server_address[1]}/"
    assert "Refused address" in call("fetch_content", url=url).text
    assert not internet.requests
    if host.isascii():
        assert "Refused address" in call("fetch_content", url=internet.serve(URL, redirect(url))).text
        assert {seen.host for seen in internet.requests} == {"site.example"}


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_which_addresses_are_not_public(address):
    assert not hosts.is_public_address(ip_address(address))


@pytest.mark.parametrize(
    "entry", ["127.0.0.1", "127.0.0.1:{port}", "127.0.0.0/8", "other.example, http://127.0.0.1:{port}/"]
)
def test_a_development_server_is_read_once_allowed(call, internet, monkeypatch, entry):
    internet.serve("/", TEXT)
    monkeypatch.setenv("PITH_ALLOW", "127.0.0.1:1")
    assert f"PITH_ALLOW={internet.address}" in call("fetch_content", url=internet.address).text
    monkeypatch.setenv("PITH_ALLOW", entry.format(port=internet.server_address[1]))
    assert "whole sentence" in call("fetch_content", url=internet.address).text


def test_a_denied_domain_is_not_read_even_by_redirect(call, internet, monkeypatch):
    monkeypatch.setenv("PITH_DENY", "denied.example")
    assert "PITH_DENY" in call("fetch_content", url=internet.serve(URL, redirect("https://www.denied.example./"))).text
    assert {seen.host for seen in internet.requests} == {"site.example"}


def test_a_redirect_cannot_leave_the_web(call, internet, tmp_path):
    (file := tmp_path / "private.txt").write_bytes(TEXT)
    assert "only http and https" in call("fetch_content", url=internet.serve(URL, redirect(file.as_uri()))).text


def test_cookies_last_for_one_call(call, internet):
    internet.serve(URL, lambda seen: TEXT if "cookie" in seen.headers else redirect(URL, **{"Set-Cookie": "a=1"}))
    assert all("whole sentence" in call("fetch_content", url=URL).text for _ in range(2))
    assert ["cookie" in seen.headers for seen in internet.requests] == [False, True, False, True]


def test_the_user_agent_is_a_setting(call, internet, monkeypatch):
    monkeypatch.setenv("PITH_USER_AGENT", "mine/1")
    call("fetch_content", url=internet.serve(URL, TEXT))
    assert internet.requests[0].headers["user-agent"] == "mine/1"


@pytest.mark.parametrize("coding", CODINGS)
def test_compressed_bodies_are_whole_or_refused(call, internet, coding):
    packed, headers = CODINGS[coding](TEXT), {"Content-Encoding": coding}
    assert call("fetch_content", url=internet.serve(URL, packed, headers=headers)).text.count("whole sentence") == 50
    assert "cut short" in call("fetch_content", url=internet.serve(URL, packed[:-9], headers=headers)).text


@pytest.mark.parametrize(
    "sent", [b"Content-Length: 999\r\n\r\nThe start", b"Transfer-Encoding: chunked\r\n\r\n9\r\nThe start\r\n"]
)
def test_a_body_cut_short_is_not_passed_off_as_whole(call, internet, sent):
    internet.serve(URL, lambda seen: seen.connection.wfile.write(b"HTTP/1.1 200 OK\r\n" + sent) and None)
    reply = call("fetch_content", url=URL)
    assert reply.is_error
    assert "cut short" in reply.text


def endless(seen):
    seen.connection.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while True:
        seen.connection.wfile.write(b"x" * 2**20)


def bomb(seen):
    return Reply(gzip.compress(bytes(2**24)) * 64, headers={"Content-Encoding": "gzip"})


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize(
    ("answer", "limit"),
    [
        (endless, "32 MB"),
        (bomb, "32 MB"),
        (Reply(headers={"Content-Length": 10**12}), "32 MB"),
        (Reply(headers={"X": "x" * 200_000}), "100 KB"),
        (redirect(URL), "20 times"),
    ],
)
def test_limits_are_named_under_a_memory_cap(internet, answer, limit):
    import resource

    done = pith(
        "read",
        internet.serve(URL, answer),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (300 << 20,) * 2),
    )
    assert done.returncode == 1
    assert limit in done.stderr


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com/a", "https://example.com/a"),
        (" <docs.rs> ", "https://docs.rs"),
        ("localhost:3000", "http://localhost:3000"),
        ("README.md", "README.md"),
        ("README.md#install", "README.md#install"),
        ("config.yaml:12", "config.yaml:12"),
        ("docs.json", "docs.json"),
        ("example.md/page", "https://example.md/page"),
        ("src/main.py", "src/main.py"),
    ],
)
def test_a_scheme_is_added_unless_it_could_be_a_file(typed, url):
    assert urls.complete(typed) == url
