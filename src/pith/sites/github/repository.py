"""The repository that a URL lies in."""

from dataclasses import dataclass
from typing import Any

from ada_url import URL

from pith.document import Document
from pith.formats.draft import Draft
from pith.sites.github.client import Client


@dataclass(frozen=True)
class Repository:
    client: Client
    name: str
    url: URL

    @property
    def path(self) -> str:
        return f"/repos/{self.name}"

    def draft(self, title: str, author: str = "", published: str | None = None) -> Draft:
        draft = Draft(Document(f"https://github.com{self.url.pathname}", author=author, published=published or ""))
        draft.title(title)
        return draft


def login(user: Any) -> str:
    """A deleted account comes as null."""
    return str(user["login"]) if user else "ghost"
