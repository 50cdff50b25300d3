"""The files and variables of the five Pi packages that pith replaces, which keep their meaning."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, get_args

from pith.errors import BadSettings
from pith.settings.sources import Entry, Source, Variable

Depth = Literal["basic", "advanced", "fast", "ultra-fast"]

WEB_SEARCH_FILES = ("~/.pi/web-search.json", "~/.pi/config/web-search.json")
WEB_SEARCH_KEYS = {"exa": "exaApiKey", "anysearch": "anySearchApiKey", "tavily": "tavilyApiKey"}

TAVILY_DEPTH = Entry("$AGENT/tavily-search.json", ("search_depth",))
TAVILY_TIMEOUT = Variable("TAVILY_REQUEST_TIMEOUT_MS")
BSEARCH = Entry("$AGENT/settings.json", ("bsearch",))
BSEARCH_KEY, BSEARCH_MODE, BSEARCH_MAX_URLS = (
    Entry(BSEARCH.place, ("bsearch", name)) for name in ("apiKey", "defaultMode", "defaultMaxUrls")
)
KEENABLE_KEY, KEENABLE_URL = (Entry("$AGENT/keenable.json", (name,)) for name in ("apiKey", "baseUrl"))

SETTINGS_FILES = {
    "tavily": Entry(TAVILY_DEPTH.place, ()),
    "brave": BSEARCH,
    "keenable": Entry(KEENABLE_KEY.place, ()),
}
"""What shows that someone used a provider's own package."""


def values(sources: tuple[Source, ...], report: Callable[[str], object]) -> Iterator[tuple[str, Source]]:
    """What each source holds. A damaged file is reported and passed over: it may be another program's trouble."""
    for source in sources:
        try:
            if value := source.read():
                yield value, source
        except BadSettings as error:
            report(str(error))


def tavily_depth(report: Callable[[str], object]) -> tuple[str, Source | None]:
    for value, source in values((Variable("TAVILY_SEARCH_DEPTH"), TAVILY_DEPTH), report):
        if value.lower() in get_args(Depth):
            return value.lower(), source
        report(f"The search depth in {source} is ignored: it is not one of {', '.join(get_args(Depth))}.")
    return "basic", None


def tavily_timeout() -> float | None:
    with suppress(ValueError, OverflowError):
        return min(max(int(float(TAVILY_TIMEOUT.read())), 100), 120_000) / 1000
    return None


def bsearch_defaults(report: Callable[[str], object]) -> tuple[str, int]:
    """The default mode and number of URLs."""
    found = {source: value.lower() for value, source in values((BSEARCH_MODE, BSEARCH_MAX_URLS), report)}
    max_urls = found.get(BSEARCH_MAX_URLS, "")
    mode = "web" if found.get(BSEARCH_MODE) == "web" else "llm"
    return mode, min(max(int(max_urls), 1), 50) if max_urls.isdecimal() else 20


def keenable_url(report: Callable[[str], object]) -> tuple[str, Source | None]:
    return next(values((Variable("KEENABLE_API_URL"), KEENABLE_URL), report), ("", None))


def has_settings(provider: str) -> bool:
    entry = SETTINGS_FILES[provider]
    with suppress(BadSettings):
        return entry.path.exists() and (not entry.names or entry.value() is not None)
    return False
