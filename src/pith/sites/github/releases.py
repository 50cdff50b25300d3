"""One release with its files, or the notes of the latest."""

from typing import Any

from pith.formats.draft import Draft, day
from pith.sites.github.repository import Repository
from pith.text import size_label

_LISTED = 30


async def read(repository: Repository, which: str) -> Draft:
    """`which` is "", `/latest` or `/tag/NAME`."""
    found = await repository.client.json(f"{repository.path}/releases{which.replace('/tag/', '/tags/', 1)}")
    if which:
        draft = repository.draft(f"{repository.name} {_name(found)}", published=found.get("published_at"))
        _add_notes(draft, found)
        if assets := found.get("assets"):
            draft.heading("Assets", 2)
            draft.items([f"{asset['browser_download_url']} ({size_label(asset['size'])})" for asset in assets])
        return draft
    draft = repository.draft(f"{repository.name} releases")
    for release in found:
        draft.heading(_name(release), 2, release["tag_name"])
        _add_notes(draft, release)
    if not found:
        draft.document.notes.append("The repository has no releases.")
    elif len(found) >= _LISTED:
        draft.document.notes.append(
            f"These are the latest {len(found)} releases. For older ones, add ?page=4 to the URL."
        )
    return draft


def _name(release: Any) -> str:
    return str(release.get("name") or release["tag_name"])


def _add_notes(draft: Draft, release: Any) -> None:
    draft.line(
        f"tag {release['tag_name']}", day(release.get("published_at")), release.get("prerelease") and "pre-release"
    )
    draft.markdown(release.get("body"))
