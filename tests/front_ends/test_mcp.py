"""`pith mcp`, with the official client."""

import asyncio
import base64
import os
import signal
import subprocess
import threading

from mcp import Client, StdioServerParameters

from tests.formats.samples import png
from tests.support.host import inside, next_offset, search_id
from tests.support.internet import Reply, hang
from tests.support.pages import ANSWER, as_html, manual
from tests.support.processes import PITH, posix_only


def with_client(use):
    async def run():
        server = StdioServerParameters(command=PITH[0], args=[*PITH[1:], "mcp"], env=dict(os.environ))
        async with Client(server) as client:
            return await use(client)

    return asyncio.run(run())


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


def test_search_then_a_question_then_the_rest_by_offset(providers, internet):
    url = internet.serve("https://docs.example/", as_html(manual()))

    async def use(client):
        found = await text_of(client, "web_search", query="timeout", numResults="3")
        assert "Guide 3" in await text_of(client, "get_search_content", searchId=search_id(found), query="timeout")
        text, parts = await text_of(client, "fetch_content", url=url, query="rotate credential"), []
        assert ANSWER in text
        while (offset := next_offset(text)) is not None:
            text = await text_of(client, "fetch_content", url=url, offset=offset)
            parts.append(inside(text).split("\n", 2)[2].partition("Outline of")[0])
        return "".join(parts)

    assert with_client(use).split() == manual().split()


def test_a_key_declares_no_more_tools_but_the_setting_does(monkeypatch):
    async def use(client):
        refused = await client.call_tool("bsearch", {})
        return [tool.name for tool in (await client.list_tools()).tools], refused.is_error, refused.content[0].text

    monkeypatch.setenv("BRAVE_API_KEY", "key")
    names, is_error, text = with_client(use)
    assert (names, is_error, "not on" in text) == (["web_search", "fetch_content", "get_search_content"], True, True)
    monkeypatch.setenv("PITH_TOOLS", "all")
    names, is_error, text = with_client(use)
    assert (len(names), is_error, "A valid call" in text) == (7, True, True)


def test_overlapping_calls_share_a_turn(internet):
    urls = [internet.serve(f"https://d.example/{n}", Reply(as_html(manual(n)), delay=1)) for n in range(8)]
    texts = with_client(lambda client: asyncio.gather(*(text_of(client, "fetch_content", url=url) for url in urls)))
    assert 40 * 1024 < len("".join(texts).encode()) <= 50 * 1024
    assert all(f"Manual {n}" in text for n, text in enumerate(texts))


def test_a_wrong_tools_setting_is_named(monkeypatch):
    monkeypatch.setenv("PITH_TOOLS", "core,tavily")
    assert "PITH_TOOLS" in with_client(lambda client: client.call_tool("web_search", {"query": "x"})).content[0].text


def test_an_image_comes_as_an_image(internet):
    url = internet.serve("https://d.example/a.png", png())
    _, image = with_client(lambda client: client.call_tool("fetch_content", {"url": url})).content
    assert (image.mime_type, base64.b64decode(image.data)) == ("image/png", png())


def test_cancelling_closes_the_connection(providers, internet):
    asked, closed = threading.Event(), threading.Event()
    url = internet.serve("https://slow.example/", lambda seen: asked.set() or hang(seen) or closed.set())

    async def use(client):
        slow = asyncio.create_task(text_of(client, "fetch_content", url=url))
        assert await asyncio.to_thread(asked.wait, 60)
        slow.cancel()
        assert await asyncio.to_thread(closed.wait, 10)
        return await text_of(client, "web_search", query="timeout")

    assert "Guide 1" in with_client(use)


@posix_only
def test_it_leaves_on_ctrl_c():
    with subprocess.Popen([*PITH, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT


def test_it_leaves_at_the_end_of_input():
    assert subprocess.run([*PITH, "mcp"], input=b"", timeout=60).returncode == 0
