"""An arXiv paper: its abstract, then the full text from its PDF."""

import re

from ada_url import URL

from pith.document import Document
from pith.errors import NotFound, PithError
from pith.formats import decode, feed
from pith.formats.draft import Draft, day
from pith.sites.api import Api

_ID = re.compile(r"/abs/(\d{4}\.\d{4,5}(?:v\d+)?|[\w.-]+/\d{7}(?:v\d+)?)/?")
_INTERVAL = 3  # Seconds that arXiv asks for between calls to its API.


async def read(url: URL, api: Api) -> Draft | None:
    if not (paper := _ID.fullmatch(url.pathname)):
        return None
    draft = await _abstract(paper[1], api)
    if text := await _full_text(paper[1], api):
        draft.heading("Full text", 2)
        draft.blocks(text.blocks)
    draft.document.notes += text.notes if text else ["The paper's PDF could not be read, so this is only its abstract."]
    return draft


async def _abstract(paper: str, api: Api) -> Draft:
    address = f"https://arxiv.org/abs/{paper}"
    if api.is_resting("arxiv"):
        page = await api.parse((await api.get(address)).body, address, "text/html")
        draft = Draft(Document(address, page.title, author=page.author, published=page.published))
        draft.blocks(page.main_blocks)
        return draft
    api.rest("arxiv", _INTERVAL)
    response = await api.get(f"https://export.arxiv.org/api/query?id_list={paper}")
    if (entry := feed.tree(decode(response.body)).find("entry")) is None:
        raise NotFound("")
    title, summary, published = (entry.findtext(name, "") for name in ("title", "summary", "published"))
    authors = ", ".join(name.text or "" for name in entry.iterfind("author/name"))
    draft = Draft(Document(address, author=authors, published=published, description=summary))
    draft.title(title)
    draft.line(authors, day(published), entry.findtext("comment"))
    draft.heading("Abstract", 2, "abstract")
    draft.line(summary)
    return draft


async def _full_text(paper: str, api: Api) -> Document | None:
    try:
        async with api.spare_time():
            response = await api.get(f"https://arxiv.org/pdf/{paper}")
            document = await api.parse(response.body, response.url, "application/pdf")
    except (PithError, TimeoutError):
        return None
    return document if document.media_type == "application/pdf" else None
