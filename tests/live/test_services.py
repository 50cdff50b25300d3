"""The real services, with whatever keys are set. Run with `pytest -m live`; each test spends one request."""

import pytest

import pith
from pith import providers
from pith.settings import keys, load

pytestmark = pytest.mark.live


@pytest.mark.parametrize("name", providers.BUILT_IN)
def test_search(name):
    if (providers.named(name).needs_key and not keys.find(name)) or (name == "searxng" and not load().searxng_url):
        pytest.skip(f"{name} is not configured")
    found = pith.search("python asyncio timeout", provider=name, domains=["python.org"] * (name != "anysearch"))
    assert any("timeout" in result.document().text.lower() for result in found.results)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("https://docs.python.org/3/library/asyncio-task.html", "asyncio.timeout"),
        ("https://github.com/python/cpython", "Python"),
        ("https://stackoverflow.com/questions/231767", "generator"),
        ("https://arxiv.org/pdf/1706.03762", "attention"),
        ("https://news.ycombinator.com/item?id=8863", "Dropbox"),
    ],
)
def test_read(url, words):
    assert words in pith.read(url).text


def test_keenable_fetch(call):
    assert "Example Domain" in call("keenable_fetch", url="https://example.com/").text
