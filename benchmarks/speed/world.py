"""The web that the benchmark sees: real pages, PDFs, GitHub and Exa, over TLS, under their public names."""

import gzip
import itertools
import json
import os
import random
from dataclasses import dataclass
from pathlib import Path

import pith
from tests.data import DATA
from tests.formats.samples import pdf
from tests.support.internet import Internet, Reply, authority
from tests.support.network import Network
from tests.support.pages import prose
from tests.support.providers import Hit, body

ADDRESS = "93.184.216.34"
HOSTS = ("site.example", "mcp.exa.ai", "github.com", "api.github.com", "raw.githubusercontent.com")
QUESTION = "what does it cost and how is it set up?"
_TENFOLD = 9
"""A query ends in a digit that picks its results. This one picks long ones."""


@dataclass
class Job:
    kind: str
    """`fetch`, `ask`, `ask again`, `offset`, `search` or `search and read`."""
    subjects: list[str]


class World:
    def __init__(self, directory):
        self.directory, self._serial = directory, itertools.count()
        network = Network(directory)
        network.names.update(dict.fromkeys(HOSTS, (network.add(ADDRESS),)))
        self.server = Internet(ADDRESS, 443, tls=True)
        self.server.requests = _Forgetful()
        authority().cert_pem.write_to_path(directory / "authority.pem")
        trust = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE")
        os.environ.update(dict.fromkeys(trust, str(directory / "authority.pem")))

        pages = sorted((gzip.decompress(path.read_bytes()) for path in (DATA / "wcxb" / "html").iterdir()), key=len)
        median, rng = len(pages[len(pages) // 2]), random.Random(7)
        bands = {"ordinary": (0.7, 1.4), "large": (3, 5), "huge": (9, 13)}
        self.pages, sizes = {}, []
        for name, (least, most) in bands.items():
            fitting = [page for page in pages if least <= len(page) / median <= most and len(_markdown(page)) > 2000]
            chosen = rng.sample(fitting, min(len(fitting), 30))
            self.pages[name] = [self._serve(f"{name}/{at}", page, "text/html") for at, page in enumerate(chosen)]
            sizes.append(f"{name} {sum(map(len, chosen)) // len(chosen) // 1024} KB")
        self.long = self._serve("long", max(pages[:1000], key=lambda page: len(_markdown(page))), "text/html")
        self.texts = texts = [text[:25_000] for text in map(_markdown, pages[700:1100]) if len(text) > 20_000]
        self.hits = [
            Hit(url, f"Result {at}", text)
            for at, (url, text) in enumerate(zip(self.pages["ordinary"], texts, strict=False))
        ]
        self.description = f"Mean page sizes: {', '.join(sizes)}. A search returns five texts of 20 to 25 KB."

        for count in (20, 200):
            sheets = [[prose(f"{page} {line}", 1) for line in range(40)] for page in range(count)]
            self._serve(f"{count}.pdf", pdf(sheets), "application/pdf")
        source = Path(json.__file__).with_name("decoder.py").read_bytes()
        raw = "https://raw.githubusercontent.com/owner/repo/main/decoder.py"
        self.server.serve("https://raw.githubusercontent.com/*", source, type="text/plain")
        self.server.serve("https://api.github.com/repos/*", {"type": "file", "name": "decoder.py", "download_url": raw})
        self.server.serve("https://mcp.exa.ai/*", self._exa)

    def jobs(self):
        """Each makes its nth job. No URL is used twice, so nothing is served from a cache unless the job says so."""

        def pages(kind, size, count=1):
            urls = self.pages[size]
            return lambda n: Job(kind, [self.fresh(urls[(n * count + at) % len(urls)]) for at in range(count)])

        return {
            "An ordinary page": pages("fetch", "ordinary"),
            "A large page": pages("fetch", "large"),
            "Five large pages at once": pages("fetch", "large", 5),
            "A page of ten times the usual size": pages("fetch", "huge"),
            "An ordinary page, with a question": pages("ask", "ordinary"),
            "A follow-up by question": pages("ask again", "large"),
            "The same, on a page of ten times the usual size": pages("ask again", "huge"),
            "A follow-up by offset": lambda n: Job("offset", [self.fresh(self.long)]),
            "A search": lambda n: Job("search", [f"{QUESTION} {n % 7}"]),
            "A search of ten times the usual size": lambda n: Job("search", [f"{QUESTION} {_TENFOLD}"]),
            "A search that reads its results": lambda n: Job("search and read", [f"{QUESTION} {n % 7}"]),
            "A file on GitHub": lambda n: Job(
                "fetch", [f"https://github.com/o/r{next(self._serial)}/blob/main/decoder.py"]
            ),
            "A PDF of 20 pages": lambda n: Job("fetch", [self.fresh("https://site.example/20.pdf")]),
            "A PDF of 200 pages": lambda n: Job("fetch", [self.fresh("https://site.example/200.pdf")]),
        }

    def fresh(self, url):
        return f"{url}?n={next(self._serial)}"

    def _serve(self, path, content, kind):
        return self.server.serve(f"https://site.example/{path}", content, type=kind)

    def _exa(self, seen):
        call = seen.json["params"]
        first = int(call["arguments"]["query"][-1]) * 3
        hits = [Hit(self.fresh(hit.url), hit.title, hit.text) for hit in self.hits[first : first + 5]]
        if first == _TENFOLD * 3:
            tenfold = ("\n\n".join(self.texts[at::5][:10]) for at in range(5))
            hits = [Hit(self.fresh(self.long), "Long", text) for text in tenfold]
        if "advanced" in call["name"]:
            return Reply(body(seen, hits), type="text/event-stream")
        text = "\n\n---\n\n".join(f"Title: {hit.title}\nURL: {hit.url}\nText: {hit.text}" for hit in hits)
        message = {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}]}}
        return Reply(f"event: message\ndata: {json.dumps(message)}\n\n".encode(), type="text/event-stream")


class _Forgetful(list):
    def append(self, _):
        pass


def _markdown(page):
    return pith.extract(page, media_type="text/html").markdown
