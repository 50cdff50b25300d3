"""Sites that have a better way in than their pages. A handler may decline or fail: then the ordinary page is read."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ada_url import URL

from pith.document import Document
from pith.errors import MALFORMED, NotFound, PithError, RateLimited, Unreadable
from pith.threads import in_thread

if TYPE_CHECKING:
    from pith.sites.api import Api


class Site(NamedTuple):
    module: str
    """Has `async def read(url, api)`, which returns a `Draft`, a `Document` or `None`."""
    name: str
    pattern: str
    """Matches the start of the host and path, without `www.`."""

    async def read(self, url: URL, api: "Api") -> Document | None:
        try:
            answer = await import_module(f"pith.sites.{self.module}").read(url, api)
            return answer if answer is None or isinstance(answer, Document) else await in_thread(answer.finish)
        except (*MALFORMED, SyntaxError):  # Broken XML raises the last.
            raise Unreadable("malformed reply") from None

    def excuse(self, error: PithError) -> list[str]:
        """Why the ordinary page is shown, where that may hold less."""
        if isinstance(error, NotFound):
            return []
        if isinstance(error, RateLimited):
            return [f"{self.name}'s API is at its rate limit, so pith asked for the ordinary page. {error}".strip()]
        return [f"{self.name}'s API did not give this, so pith asked for the ordinary page."]


SITES = (
    Site("github", "GitHub", r"github\.com/[^/]+/[^/]"),
    Site("github.gists", "GitHub", r"gist\.github\.com/(?:[\w-]+/)?[0-9a-f]{5,}(?:/[0-9a-f]{40})?/?$"),
    Site("gitlab", "GitLab", r"[^/]+/.+/-/blob/."),
    Site(
        "stackexchange",
        "Stack Exchange",
        r"(?:[a-z0-9.]+\.)?(?:(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com"
        r"|mathoverflow\.net)/(?:questions|q|a)/\d+",
    ),
    Site("arxiv", "arXiv", r"arxiv\.org/abs/."),
    Site("hackernews", "Hacker News", r"news\.ycombinator\.com/item$"),
)


def find(url: URL) -> Site | None:
    """A URL with a login is read as it is: the login is meant for that address."""
    place = url.host.removeprefix("www.") + url.pathname
    return None if url.username or url.password else next((s for s in SITES if re.match(s.pattern, place)), None)
