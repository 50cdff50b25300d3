"""GitHub: which of its pages the API and the raw host can stand in for."""

import re

from ada_url import URL

from pith.document import Document
from pith.formats.draft import Draft
from pith.sites.api import Api
from pith.sites.github import changes, code, releases, threads
from pith.sites.github.client import Client
from pith.sites.github.repository import Repository

_PATH = re.compile(r"/([\w-]+)/([\w.-]+?)(?:\.git)?(/.*?)?/?", re.ASCII)
_NOT_OWNERS = frozenset(
    "about advisories apps collections customer-stories enterprise enterprises features login marketplace orgs "
    "readme resources security settings site solutions sponsors topics trending user-attachments users".split()
)
_ROUTES = (
    (r"/?()", code.directory),
    (r"/tree/(.+)", code.directory),
    (r"/(?:blob|blame|raw)/([^/]+/.+)", code.file),
    (r"/issues/(\d+)", threads.issue),
    (r"/pull/(\d+)(?:/files|/changes)?", threads.pull_request),
    (r"/(?:commit|pull/\d+/commits)/([^/.]+)", changes.commit),
    (r"/compare/(.+\.\.\..+)(?<!\.diff)(?<!\.patch)", changes.comparison),
    (r"/releases(|/latest|/tag/.+)", releases.read),
)


async def read(url: URL, api: Api) -> Draft | Document | None:
    path = _PATH.fullmatch(url.pathname)
    if path and path[1] not in _NOT_OWNERS and not re.search(r"[?&](?:page|q|tab)=(?!readme)", url.search):
        for pattern, handler in _ROUTES:
            if route := re.fullmatch(pattern, path[3] or ""):
                return await handler(Repository(Client(api), f"{path[1]}/{path[2]}", url), route[1])
    return None
