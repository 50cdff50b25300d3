"""The filters of a search, checked again on what a provider sends back."""

import msgspec
from ada_url import URL

from pith.net import guard, urls
from pith.providers import Provider
from pith.results import Query, Results
from pith.settings import Settings


def for_provider(query: Query) -> Query:
    """Providers filter by host, so paths are left for `apply`."""
    include = tuple(dict.fromkeys(entry.partition("/")[0] for entry in query.include))
    exclude = tuple(entry for entry in query.exclude if "/" not in entry)
    return msgspec.structs.replace(query, include=include, exclude=exclude)


def apply(found: Results, query: Query, provider: Provider, settings: Settings) -> Results:
    since = "" if provider.filters_by_date else query.since
    results = [
        result
        for result in found.results
        if is_admitted(result.url, query, settings) and (result.published or since) >= since
    ][: query.count]
    notes = list(found.notes)
    if since and not all(result.published for result in results):
        notes.append(f"The recency filter was not applied to undated results: {provider.title} has none of its own.")
    images = [image for image in found.images if is_admitted(image, Query(""), settings)]
    return msgspec.structs.replace(found, results=results, notes=notes, images=images)


def is_admitted(address: str, query: Query, settings: Settings) -> bool:
    url = urls.parse(address)
    if guard.is_denied(url, settings) or any(_covers(entry, url) for entry in query.exclude):
        return False
    return not query.include or any(_covers(entry, url) for entry in query.include)


def _covers(entry: str, url: URL) -> bool:
    domain, slash, path = entry.partition("/")
    return urls.is_within(urls.host_of(url), domain) and f"{url.pathname.lower()}/".startswith(f"{slash}{path}/")
