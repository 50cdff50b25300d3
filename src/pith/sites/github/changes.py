"""Commits, comparisons, and the diffs that they share with pull requests."""

import hashlib
from typing import Any

from pith.formats.draft import Draft, day, joined
from pith.sites.github.repository import Repository

_MOST_FILES = 300


async def commit(repository: Repository, ref: str) -> Draft:
    found = await repository.client.json(f"{repository.path}/commits/{ref}")
    author = found["commit"]["author"] or {}
    subject, _, message = found["commit"]["message"].partition("\n")
    draft = repository.draft(subject, author.get("name", ""), author.get("date"))
    draft.line(repository.name, f"commit {found['sha']}", author.get("name"), day(author.get("date")))
    draft.markdown(message)
    _add_first_files(draft, found)
    return draft


async def comparison(repository: Repository, span: str) -> Draft:
    found = await repository.client.json(f"{repository.path}/compare/{span}")
    draft = repository.draft(f"{repository.name}: {span}")
    draft.line(f"{found['ahead_by']} commits ahead", f"{found['behind_by']} behind")
    draft.heading("Commits", 2)
    draft.items([_summary(entry) for entry in found["commits"]])
    if found.get("total_commits", 0) > len(found["commits"]):
        draft.document.notes.append(f"GitHub lists only {len(found['commits'])} of the commits.")
    _add_first_files(draft, found)
    return draft


def add_diff(draft: Draft, files: list[Any]) -> None:
    if files:
        draft.heading("Diff", 2, "files")
    for file in files:
        name, former = file["filename"], file.get("previous_filename")
        counts = f"+{file.get('additions', 0)} -{file.get('deletions', 0)}"
        anchor = f"diff-{hashlib.sha256(name.encode(errors='replace')).hexdigest()}"
        draft.heading(joined(name, f"renamed from {former}" if former else file.get("status"), counts), 3, alias=anchor)
        draft.code(file.get("patch") or "", "diff")
    if left_out := sum(not file.get("patch") and file.get("status") != "renamed" for file in files):
        draft.document.notes.append(f"GitHub gives no diff for {left_out} of the files: binary, empty or too large.")


def _add_first_files(draft: Draft, found: Any) -> None:
    add_diff(draft, files := found.get("files", []))
    if len(files) >= _MOST_FILES:
        draft.document.notes.append(f"Only the first {_MOST_FILES} files are here. For all, add .diff to the URL.")


def _summary(entry: Any) -> str:
    author = entry["commit"]["author"] or {}
    subject = entry["commit"]["message"].partition("\n")[0]
    return joined(f"{entry['sha'][:10]} {subject}", author.get("name"), day(author.get("date")))
