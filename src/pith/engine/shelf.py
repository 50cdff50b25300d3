"""What pith keeps of pages and searches, as one conversation sees it."""

import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

import msgspec

from pith.document import Document
from pith.errors import NotFound
from pith.net import guard, urls
from pith.reading import Page
from pith.results import Results
from pith.settings import Settings
from pith.store import Store

RECENT = 600
"""Seconds for which a copy may answer a follow-up."""


class Copy(msgspec.Struct):
    page: Page
    id: str
    time: float = msgspec.field(default_factory=time.time)
    is_stored: bool = False
    """Whether it came from the store, not from the network."""

    @property
    def age(self) -> float:
        return time.time() - self.time

    @property
    def is_recent(self) -> bool:
        return 0 <= self.age < RECENT


class Seen(msgspec.Struct):
    """What the first reply to a search showed."""

    listed: int = 0
    passages: set[int] = set()
    has_extras: bool = False
    """Whether it had all of the provider's answer and images."""


@dataclass(frozen=True)
class Shelf:
    store: Store
    settings: Settings
    conversation: str

    def path(self, name: str) -> Path:
        return self.store.folder(self.conversation) / name

    def keep_page(self, url: str, page: Page, *, raw: bool) -> Copy:
        copy = Copy(page, os.urandom(6).hex())
        self.store.save(f"copy {copy.id}", copy)
        self.store.save(self._key(f"latest {raw}", url), copy.id)
        return copy

    def latest(self, url: str, *, raw: bool) -> Copy | None:
        return self._copy(self._key(f"latest {raw}", url))

    def mark_shown(self, url: str, mode: str, copy: Copy) -> None:
        """An offset may come with the URL that was asked for or with the one that the reply cited."""
        for key in {self._shown_key(known_as, mode) for known_as in (url, copy.page.document.url or url)}:
            self.store.save(key, copy.id)

    def last_shown(self, url: str, mode: str) -> Copy | None:
        return self._copy(self._shown_key(url, mode))

    def keep_search(self, found: Results) -> Results:
        found.id = f"sr_{os.urandom(5).hex()}"
        self.store.save(found.id, msgspec.structs.replace(found, raw={}))
        for result in found.results if found.query else ():
            self.store.save(f"found {urls.page_of(result.url)}", found.id)
        return found

    def search(self, search_id: str) -> Results:
        typed = re.search(r"sr_[0-9a-z]+", search_id.lower())
        if not typed or not (found := self.store.load(typed[0], Results)):
            raise NotFound("Not found: no search has that id. Ids start with sr_ and last 24 hours. Search again.")
        found.results = [item for item in found.results if not guard.is_denied(urls.parse(item.url), self.settings)]
        return found

    def found(self, url: str) -> Document | None:
        """What a provider gave for this URL, if a search returned it."""
        search_id = self.store.load(f"found {urls.page_of(url)}", str)
        results = (self.store.load(search_id, Results) if search_id else None) or Results()
        return next((item.document() for item in results.results if urls.page_of(item.url) == urls.page_of(url)), None)

    def mark_seen(self, found: Results, seen: Seen) -> None:
        self.store.save(f"seen {found.id}", seen)

    def seen(self, found: Results) -> Seen:
        return self.store.load(f"seen {found.id}", Seen) or Seen()

    def _copy(self, key: str) -> Copy | None:
        copy_id = self.store.load(key, str)
        copy = self.store.load(f"copy {copy_id}", Copy) if copy_id else None
        return copy and msgspec.structs.replace(copy, is_stored=True)

    def _shown_key(self, url: str, mode: str) -> str:
        return self._key(f"shown {self.conversation} {mode}", url)

    def _key(self, purpose: str, url: str) -> str:
        """A copy is found only under the rules that let it be read."""
        return f"{purpose} {self.settings.allow} {self.settings.deny} {urls.page_of(url)}"
