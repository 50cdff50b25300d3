"""A file on any GitLab, whose own page is an empty shell."""

from ada_url import URL

from pith.document import Document
from pith.sites import files
from pith.sites.api import Api


async def read(url: URL, api: Api) -> Document | None:
    response = await api.get(url.origin + url.pathname.replace("/-/blob/", "/-/raw/", 1))
    is_page = "text/html" in response.headers.get("content-type", "")  # A sign-in form, or not GitLab at all.
    return None if is_page else await files.read(response.body, url, api)
