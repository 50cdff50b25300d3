"""Search services. Another package adds one by naming a `Provider` class in the entry point group `pith.providers`."""

from functools import cache

from pith.errors import BadSettings
from pith.net.messages import Request, Response
from pith.providers.anysearch import AnySearch
from pith.providers.base import Access, Provider, Unsupported
from pith.providers.brave import Brave
from pith.providers.duckduckgo import DuckDuckGo
from pith.providers.exa import Exa
from pith.providers.keenable import Keenable
from pith.providers.searxng import SearXNG
from pith.providers.tavily import Tavily
from pith.results import Query
from pith.text import one_line, shorten

__all__ = ["Access", "Provider", "Query", "Request", "Response", "Unsupported"]

AUTOMATIC: tuple[Provider, ...] = (SearXNG(), Exa(), AnySearch(), Tavily(), Brave(), Keenable())
BUILT_IN = {provider.name: provider for provider in (*AUTOMATIC, DuckDuckGo())}


@cache
def named(name: str) -> Provider:
    if name in BUILT_IN:
        return BUILT_IN[name]
    from importlib.metadata import entry_points

    installed = entry_points(group="pith.providers")
    if name not in installed.names:
        known = ", ".join([*BUILT_IN, *installed.names])
        raise BadSettings(f'There is no provider "{shorten(one_line(name), 24)}". Choose from: {known}.')
    try:
        provider: Provider = installed[name].load()()
    except Exception as error:
        raise BadSettings(f"The provider {name} is installed, but does not load ({type(error).__name__}).") from error
    return provider
