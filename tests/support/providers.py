"""Search services on the test's own internet, each answering in its own wire format."""

import json
from dataclasses import dataclass
from html import escape

HOSTS = {
    "exa": ("mcp.exa.ai", "api.exa.ai"),
    "anysearch": ("api.anysearch.com",),
    "tavily": ("api.tavily.com",),
    "brave": ("api.search.brave.com",),
    "keenable": ("api.keenable.ai",),
    "searxng": ("searx.example",),
    "duckduckgo": ("html.duckduckgo.com",),
}


@dataclass
class Hit:
    url: str
    title: str = "A page"
    text: str = "Timeouts are set with the timeout option."
    published: str | None = None


HITS = [
    Hit(f"https://site{n}.example/guide", f"Guide {n}", f"Guide {n} says that the timeout option takes {n}0 seconds.")
    for n in range(1, 6)
]


def body(seen, hits):
    """The reply that the service which got `seen` would give for these hits."""

    def listed(**names):
        return [{name: getattr(hit, field) for name, field in names.items()} for hit in hits]

    exa = {"results": listed(url="url", title="title", text="text", publishedDate="published")}
    match seen.host:
        case "api.exa.ai":
            return exa
        case "mcp.exa.ai":
            message = {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": json.dumps(exa)}]}}
            return f"event: message\ndata: {json.dumps(message)}\n\n".encode()
        case "api.anysearch.com":
            return {"code": 0, "data": {"results": listed(url="url", title="title", content="text")}}
        case "api.tavily.com":
            asked = seen.json
            results = [
                {
                    "url": hit.url,
                    "title": hit.title,
                    "content": hit.text[:300],
                    "raw_content": hit.text if asked.get("include_raw_content") else None,
                    "published_date": hit.published,
                    "score": 0.9 - at / 100,
                }
                for at, hit in enumerate(hits)
            ]
            answer = "Use the timeout option." if asked.get("include_answer") else None
            images = ["https://site1.example/figure.png"] if asked.get("include_images") else []
            return {"query": asked["query"], "answer": answer, "images": images, "results": results}
        case "api.search.brave.com" if "/llm/context" in seen.url:
            generic = [{"url": hit.url, "title": hit.title, "snippets": hit.text.split("\n\n")} for hit in hits]
            return {"grounding": {"generic": generic}, "sources": {}}
        case "api.search.brave.com":
            return {"web": {"results": listed(url="url", title="title", description="text", page_age="published")}}
        case "html.duckduckgo.com":
            entry = '<div class="result"><a class="result__a" href="{}">{}</a><a class="result__snippet">{}</a></div>'
            entries = [entry.format(*map(escape, (hit.url, hit.title, hit.text))) for hit in hits]
            return "".join(entries) or '<div class="no-results__message">No results.</div>'
        case _ if "/v1/search" in seen.url:
            return {"results": listed(url="url", title="title", snippet="text", published_at="published")}
    return {"results": listed(url="url", title="title", content="text", publishedDate="published")}


class Providers:
    """Every service finds `hits`, until `answer` gives one something else to say."""

    def __init__(self, internet):
        self.internet = internet
        self.hits = HITS
        for name in HOSTS:
            self.answer(name, self.usual)

    def usual(self, seen):
        return body(seen, self.hits(seen) if callable(self.hits) else self.hits)

    def answer(self, name, answer, **options):
        for host in HOSTS[name]:
            self.internet.serve(f"https://{host}/*", answer, **options)

    def seen(self, name):
        return [request for request in self.internet.requests if request.host in HOSTS[name]]

    def asked(self):
        """The services that were asked, in order."""
        return [name for request in self.internet.requests for name in HOSTS if request.host in HOSTS[name]]
