import asyncio

import pytest

import pith
from pith import errors
from tests.support.pages import ANSWER, as_html, manual


def test_the_public_names():
    names = ["Block", "Client", "Document", "PithError", "Result", "Results", "excerpt", "extract", "read", "search"]
    assert dir(pith) == names
    assert all(getattr(pith, name).__name__ == name for name in names)


def test_a_client_takes_settings_and_gives_typed_results(providers, internet):
    internet.serve(providers.hits[0].url, as_html(manual()))
    local = internet.serve("/", as_html(manual(1)))

    async def use():
        async with pith.Client(providers=["tavily"], allow=internet.address) as web:
            return await web.search("timeout", count=2, read=True), await web.read(local)

    found, page = asyncio.run(use())
    assert (found.provider, found.results[0].score, found.results[0].page.title) == ("tavily", 0.9, "Manual 0")
    assert (found.results[1].page, page.markdown) == (None, manual(1))
    with pytest.raises(errors.Refused):
        pith.read(local)


def test_blocking_shortcuts_work_inside_a_running_loop(tmp_path):
    (path := tmp_path / "notes.md").write_text("# Notes\n\nSee [this](https://a.example/).")

    async def notebook():
        return pith.read(path), pith.read(str(path))

    assert [page.text for page in asyncio.run(notebook())] == ["Notes\n\nSee this."] * 2


def test_extract_and_excerpt_need_no_network():
    page = pith.extract(as_html(manual()).encode(), url="https://a.example/", media_type="text/html")
    text = pith.excerpt([page], "how do I rotate the credential?", max_bytes=1024)
    assert "[1] Manual 0\nhttps://a.example/" in text
    assert ANSWER in text
    assert len(text.encode()) <= 1024
