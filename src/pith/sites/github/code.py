"""Repositories, directories and files. Public files come from the raw host, which spares the API's allowance."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from pith.document import Document
from pith.errors import NotFound, PithError, TooLarge
from pith.formats import decode
from pith.formats.draft import Draft, day
from pith.sites import files
from pith.sites.api import together
from pith.sites.github.repository import Repository
from pith.text import one_line

T = TypeVar("T")

_README = re.compile(r"readme(\.(?:md|markdown|mdx|rst|txt|adoc|org))?", re.IGNORECASE)
_LONGEST_LISTING = 1000


async def file(repository: Repository, place: str) -> Document:
    """`place` is a ref and a path, joined as the URL has them."""
    return await files.read(await _bytes(repository, place), repository.url, repository.client.api)


async def directory(repository: Repository, place: str) -> Draft | Document:
    client = repository.client
    if place:
        about, entries = {}, await _contents(repository, place, client.json)
    else:
        about, entries = await together(client.json(repository.path), client.json(f"{repository.path}/contents/"))
    if isinstance(entries, dict):
        return await file(repository, place)
    draft = repository.draft(f"{repository.name}/{unquote(place)}" if place else about["full_name"])
    if about:
        _describe(draft, about)
    draft.heading("Files", 2)
    draft.markdown(", ".join(map(_entry, sorted(entries, key=lambda entry: entry["type"] != "dir"))))
    await _add_readme(draft, repository, place, [entry["name"] for entry in entries])
    if len(entries) >= _LONGEST_LISTING:
        draft.document.notes.append(f"GitHub lists only the first {_LONGEST_LISTING:,} files of a directory.")
    return draft


def _describe(draft: Draft, about: Any) -> None:
    draft.document.description = about.get("description") or ""
    draft.line(about.get("description"), about.get("homepage"))
    draft.line(
        about.get("archived") and "archived",
        about.get("parent") and f"fork of {about['parent']['full_name']}",
        about.get("language"),
        (about.get("license") or {}).get("name"),
        f"{about.get('stargazers_count', 0):,} stars",
        about.get("default_branch") and f"default branch {about['default_branch']}",
        about.get("pushed_at") and f"last push {day(about['pushed_at'])}",
    )


def _entry(entry: Any) -> str:
    return f"`{one_line(entry['name'])}{'/' if entry['type'] == 'dir' else ''}`"


async def _add_readme(draft: Draft, repository: Repository, place: str, names: list[str]) -> None:
    name = min(filter(_README.fullmatch, names), key=lambda name: not name.lower().endswith(".md"), default="")
    try:
        if name:
            body = await _bytes(repository, f"{place or 'HEAD'}/{name}")
        elif place:
            return
        else:  # It may lie in docs/ or .github/.
            body = await repository.client.raw(f"{repository.path}/readme")
    except NotFound:
        return
    draft.heading(name or "README", 2, "readme")
    draft.markdown(decode(body))


async def _bytes(repository: Repository, place: str) -> bytes:
    client = repository.client
    try:
        return (await client.api.get(f"https://raw.githubusercontent.com/{repository.name}/{place}")).body
    except PithError as error:
        if isinstance(error, TooLarge) or (isinstance(error, NotFound) and not client.token):
            raise
    return await _contents(repository, place, client.raw)


async def _contents(repository: Repository, place: str, get: Callable[[str], Awaitable[T]]) -> T:
    """A URL does not say where a ref with slashes ends, so a miss asks which refs there are."""
    place = unquote(place).removeprefix("refs/heads/").removeprefix("refs/tags/")

    def address(ref: str) -> str:
        path = place.removeprefix(ref).strip("/")
        if ".." in path.split("/"):
            raise NotFound("")
        return f"{repository.path}/contents/{quote(path)}" + ("" if ref == "HEAD" else f"?ref={quote(ref, safe='')}")

    first = place.partition("/")[0]
    with suppress(NotFound):
        return await get(address(first))
    for kind in ("heads", "tags"):
        refs = await repository.client.json(f"{repository.path}/git/matching-refs/{kind}/{quote(first, safe='')}")
        for name in (ref["ref"].removeprefix(f"refs/{kind}/") for ref in refs):
            if name != first and f"{place}/".startswith(f"{name}/"):
                return await get(address(name))
    raise NotFound("")
