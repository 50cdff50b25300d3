"""The filters of a search, checked again on what a provider sends back."""

from contextlib import suppress

import msgspec
from ada_url import URL

from pith.errors import PithError
from pith.net import guard, urls
from pith.providers import Provider
from pith.results import Query, Results
from pith.settings import Settings


def for_provider(query: Query, provider: Provider) -> Query:
    """One that filters by host alone is asked for more results, since `apply` will drop some."""
    if provider.filters_by_path or not any("/" in entry for entry in query.include + query.exclude):
        return query
    include = tuple(dict.fromkeys(entry.partition("/")[0] for entry in query.include))
    exclude = tuple(entry for entry in query.exclude if "/" not in entry)
    return msgspec.structs.replace(query, include=include, exclude=exclude, count=max(query.count, 20))


def apply(found: Results, query: Query, provider: Provider, settings: Settings) -> Results:
    since = "" if provider.filters_by_date else query.since
    results = [
        result
        for result in found.results
        if _is_admitted(result.url, query, settings) and (result.published or since) >= since
    ][: query.count]
    notes = list(found.notes)
    if since and not all(result.published for result in results):
        notes.append(f"The recency filter was not applied to undated results: {provider.title} has none of its own.")
    if found.results and not results:
        notes.append(f"{provider.title} found {len(found.results)}, but none passed the filters.")
    images = [image for image in found.images if not _is_denied(image, settings)]
    raw = {name: _without_denied(value, settings) for name, value in found.raw.items()}
    return msgspec.structs.replace(found, results=results, notes=notes, images=images, raw=raw)


def _is_admitted(address: str, query: Query, settings: Settings) -> bool:
    url = urls.parse(address)
    if guard.is_denied(url, settings) or any(_covers(entry, url) for entry in query.exclude):
        return False
    return not query.include or any(_covers(entry, url) for entry in query.include)


def _is_denied(item: object, settings: Settings) -> bool:
    """Whether this is a denied URL, or an object that has one."""
    with suppress(PithError):
        return guard.is_denied(urls.parse(str(item.get("url") if isinstance(item, dict) else item)), settings)
    return False


def _without_denied(value: object, settings: Settings) -> object:
    return [item for item in value if not _is_denied(item, settings)] if isinstance(value, list) else value


def _covers(entry: str, url: URL) -> bool:
    domain, slash, path = entry.partition("/")
    return urls.is_within(urls.host_of(url), domain) and f"{url.pathname.lower()}/".startswith(f"{slash}{path}/")
