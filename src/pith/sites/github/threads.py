"""Issues and pull requests, with every comment in the order of writing."""

from typing import Any

from pith.errors import PithError
from pith.formats.draft import Draft, day, joined
from pith.sites.api import together
from pith.sites.github import changes
from pith.sites.github.repository import Repository, login

_HUNK_LINES = 6


async def issue(repository: Repository, number: str) -> Draft:
    found = await repository.client.json(f"{repository.path}/issues/{number}")
    if "pull_request" in found:
        return await pull_request(repository, number)
    draft = _opening(repository, found, "issue", joined(found["state"], found.get("state_reason")))
    for comment in await _listed(repository, f"issues/{number}/comments", "comments", found.get("comments")):
        add_comment(draft, comment, f"issuecomment-{comment['id']}")
    return draft


async def pull_request(repository: Repository, number: str) -> Draft:
    found = await repository.client.json(f"{repository.path}/pulls/{number}")
    comments, remarks, reviews, files = await together(
        _listed(repository, f"issues/{number}/comments", "comments", found.get("comments")),
        _listed(repository, f"pulls/{number}/comments", "review comments", found.get("review_comments")),
        _listed(repository, f"pulls/{number}/reviews", "reviews"),
        _files(repository, number),
    )
    state = f"merged {day(found['merged_at'])}" if found.get("merged_at") else found["state"]
    branches = f"{found['head']['ref']} into {found['base']['ref']}"
    draft = _opening(repository, found, "pull request", joined(state, found.get("draft") and "draft", branches))
    posts = [(comment, "issuecomment-") for comment in comments] + [(remark, "discussion_r") for remark in remarks]
    posts += [
        (review, "pullrequestreview-") for review in reviews if review.get("body") or review["state"] != "COMMENTED"
    ]
    for post, prefix in sorted(posts, key=lambda pair: _time(pair[0])):
        add_comment(draft, post, f"{prefix}{post['id']}")
    changes.add_diff(draft, files)
    return draft


def add_comment(draft: Draft, post: Any, anchor: str) -> None:
    role = post.get("author_association", "NONE")
    line = post.get("line") or post.get("original_line")
    place = post.get("path") and f"on {post['path']}{f':{line}' if line else ''}"
    verdict = post.get("state") and f"review: {post['state'].lower().replace('_', ' ')}"
    heading = joined(login(post["user"]), role != "NONE" and role.lower(), day(_time(post)), verdict, place)
    draft.heading(heading, 2, anchor, alias=anchor.removeprefix("discussion_"))
    if not post.get("in_reply_to_id"):
        draft.code("\n".join((post.get("diff_hunk") or "").split("\n")[-_HUNK_LINES:]), "diff")
    draft.markdown(post.get("body"))


def _opening(repository: Repository, found: Any, kind: str, state: str) -> Draft:
    author = login(found["user"])
    draft = repository.draft(found["title"], author, found["created_at"])
    labels = ", ".join(label["name"] for label in found.get("labels", []))
    draft.line(f"{repository.name} {kind} #{found['number']}", state, author, day(found["created_at"]), labels)
    draft.markdown(found.get("body"))
    return draft


async def _listed(repository: Repository, path: str, name: str, count: int | None = None) -> list[Any]:
    return [] if count == 0 else await repository.client.all(f"{repository.path}/{path}", name)


async def _files(repository: Repository, number: str) -> list[Any]:
    api = repository.client.api
    try:
        async with api.spare_time():
            return await _listed(repository, f"pulls/{number}/files", "files")
    except (PithError, TimeoutError):
        api.notes.append("The diff could not be read. Try the pull request's URL with .diff added.")
        return []


def _time(post: Any) -> str:
    return str(post.get("created_at") or post.get("submitted_at") or "")
