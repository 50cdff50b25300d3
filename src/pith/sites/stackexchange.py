"""A question on Stack Overflow or a sister site: the accepted answer first, then the others by score."""

from collections import defaultdict
from datetime import UTC, datetime
from html import escape, unescape
from typing import Any

from ada_url import URL

from pith.document import Document
from pith.errors import NotFound, PithError, RateLimited
from pith.formats.draft import Draft, joined
from pith.net.messages import Request
from pith.sites.api import Api, checked, together

MAX_PAGES = 5
"""Of 100 answers each."""

_SERVICE = "stackexchange"
_THROTTLED = 502
_THROTTLE_REST = 600

Post = dict[str, Any]


async def read(url: URL, api: Api) -> Draft:
    host = url.hostname.removeprefix("www.")
    site = _Site(api, host.removesuffix(".com").removesuffix(".stackexchange"))
    _, route, number, *rest = url.pathname.split("/")
    linked = int(number) if route == "a" else int(rest[1]) if rest[1:] and rest[1].isdecimal() else 0
    asked = (await site.one(f"answers/{linked}"))["question_id"] if route == "a" else int(number)
    question, answers = await together(
        site.one(f"questions/{asked}"), site.all(f"questions/{asked}/answers", MAX_PAGES)
    )
    answers.sort(key=lambda answer: (answer["answer_id"] != linked, not answer.get("is_accepted"), -answer["score"]))
    draft = Draft(Document(f"https://{host}/questions/{asked}", author=_name(question), published=_day(question)))
    comments = await _comments(site, [asked, *(answer["answer_id"] for answer in answers)], draft.document.notes)

    draft.title(unescape(question["title"]))
    closed = question.get("closed_reason") and f"closed: {question['closed_reason']}"
    draft.line(*_facts(question), ", ".join(question.get("tags", [])), closed)
    _add_body(draft, question, comments[asked])
    for answer in answers:
        label, number = "Accepted answer" if answer.get("is_accepted") else "Answer", answer["answer_id"]
        draft.heading(joined(label, *_facts(answer)), 2, str(number), alias=f"answer-{number}")
        _add_body(draft, answer, comments[number])
    if not answers:
        draft.document.notes.append("The question has no answers.")
    elif question.get("answer_count", 0) > len(answers):
        draft.document.notes.append(f"Only the {len(answers)} best answers are here.")
    return draft


class _Site:
    def __init__(self, api: Api, name: str) -> None:
        self.api, self._name = api, name

    async def one(self, path: str) -> Post:
        if not (posts := await self.all(path)):
            raise NotFound("")
        return posts[0]

    async def all(self, path: str, pages: int = 1) -> list[Post]:
        posts: list[Post] = []
        for page in range(1, pages + 1):
            reply = await self._get(path, page)
            posts += reply["items"]
            if not reply.get("has_more"):
                break
        return posts

    async def _get(self, path: str, page: int) -> Any:
        if self.api.is_resting(_SERVICE):
            raise RateLimited("")
        asked = {
            "site": self._name,
            "filter": "withbody",
            "order": "desc",
            "sort": "votes",
            "pagesize": 100,
            "page": page,
        }
        response = await self.api.web.follow(Request.get(f"https://api.stackexchange.com/2.3/{path}", asked))
        if response.status == 400 and response.json().get("error_id") == _THROTTLED:
            self.api.rest(_SERVICE, _THROTTLE_REST)
            raise RateLimited("")
        reply = checked(response).json()
        if backoff := reply.get("backoff"):
            self.api.rest(_SERVICE, backoff)
        return reply


async def _comments(site: _Site, posts: list[int], notes: list[str]) -> dict[int, list[Post]]:
    """The thread's 100 best comments, where an answer is often found to be out of date."""
    by_post = defaultdict(list)
    try:
        async with site.api.spare_time():
            comments = await site.all(f"posts/{';'.join(map(str, posts[:100]))}/comments")
    except (PithError, TimeoutError):
        notes.append("The comments could not be read.")
        comments = []
    if len(comments) == 100:
        notes.append("Only the 100 best comments are here.")
    for comment in sorted(comments, key=lambda comment: comment["creation_date"]):
        by_post[comment["post_id"]].append(comment)
    return by_post


def _add_body(draft: Draft, post: Post, comments: list[Post]) -> None:
    draft.html(post["body"])
    if comments:
        items = (f"<li>{comment['body']} ({escape(joined(*_facts(comment)))})</li>" for comment in comments)
        draft.html(f"<p>Comments:</p><ul>{''.join(items)}</ul>")


def _facts(post: Post) -> list[str]:
    edited = _day(post, "last_edit_date")
    return [f"score {post['score']}", _name(post), _day(post), edited and f"edited {edited}"]


def _name(post: Post) -> str:
    return unescape(post.get("owner", {}).get("display_name", ""))


def _day(post: Post, name: str = "creation_date") -> str:
    return datetime.fromtimestamp(post[name], UTC).date().isoformat() if post.get(name) else ""
