"""A Hacker News thread, whole, from the one call that Algolia needs for it."""

from typing import Any
from urllib.parse import parse_qs

from ada_url import URL

from pith.document import Document
from pith.formats.draft import Draft, day, joined
from pith.sites.api import Api


async def read(url: URL, api: Api) -> Draft | None:
    number = parse_qs(url.search[1:]).get("id", [""])[0]
    if not number.isdecimal():
        return None
    story = (await api.get(f"https://hn.algolia.com/api/v1/items/{int(number)}")).json()
    address = f"https://news.ycombinator.com/item?id={int(number)}"
    draft = Draft(Document(address, author=story["author"] or "", published=story["created_at"]))
    draft.title(story.get("title") or f"Comment by {story['author']}")
    draft.line(
        story.get("url"), story["author"], day(story["created_at"]), story.get("points") and f"{story['points']} points"
    )
    draft.html(story.get("text"))
    waiting: list[tuple[Any, Any]] = [(comment, None) for comment in reversed(story["children"])]
    while waiting:
        comment, parent = waiting.pop()
        if comment.get("text"):
            reply = parent and f"replying to {parent.get('author') or 'a deleted comment'}"
            draft.heading(
                joined(comment["author"], day(comment["created_at"]), reply), 3 if parent else 2, str(comment["id"])
            )
            draft.html(comment["text"])
        waiting += [(child, comment) for child in reversed(comment.get("children") or [])]
    return draft
