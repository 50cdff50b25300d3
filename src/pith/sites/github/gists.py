"""A gist: its files, then its comments."""

import re

from ada_url import URL

from pith.document import Document
from pith.formats import decode
from pith.formats.draft import Draft
from pith.sites.api import Api
from pith.sites.github import threads
from pith.sites.github.client import Client
from pith.sites.github.repository import login

_ID = re.compile(r"/(?:[\w-]+/)?([0-9a-f]+)(/[0-9a-f]{40})?/?")


async def read(url: URL, api: Api) -> Draft | None:
    if not (place := _ID.fullmatch(url.pathname)):
        return None
    client = Client(api)
    gist = await client.json(f"/gists/{place[1]}{place[2] or ''}")
    draft = Draft(
        Document(url.origin + url.pathname, author=login(gist.get("owner")), published=gist.get("created_at"))
    )
    draft.title(gist.get("description") or next(iter(gist["files"])))
    for name, file in gist["files"].items():
        content = decode((await api.get(file["raw_url"])).body) if file.get("truncated") else file["content"]
        draft.heading(name, 2, f"file-{re.sub(r'[^a-z0-9_]+', '-', name.lower()).strip('-')}")
        if name.lower().endswith((".md", ".markdown")):
            draft.markdown(content)
        else:
            draft.code(content, file.get("language") or "")
    if gist.get("truncated"):
        draft.document.notes.append("GitHub lists only the first 300 files of a gist.")
    for comment in await client.all(f"/gists/{place[1]}/comments", "comments") if gist.get("comments") else ():
        threads.add_comment(draft, comment, f"gistcomment-{comment['id']}")
    return draft
