"""A private, bounded cache of plain files that any number of processes share.

Nothing here raises. When the disk is full or read-only, records are kept in memory instead.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from pith import disk
from pith.text import KB, MB

T = TypeVar("T")

LIFETIME = 24 * 3600
_SWEEP_EVERY = 600
_DISK_BLOCK = 4 * KB
_MEMORY_SIZE = 32 * MB


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:32]


class Store:
    def __init__(self, directory: Path, max_bytes: int) -> None:
        self.directory = directory
        self.max_bytes = max_bytes
        self._unsaved: dict[str, bytes] = {}

    def save(self, key: str, record: object) -> None:
        content = msgspec.msgpack.encode(record)
        self._unsaved.pop(key, None)
        if not self._write(self._record(key), content):
            self._unsaved[key] = content
            while len(self._unsaved) > 1 and sum(map(len, self._unsaved.values())) > _MEMORY_SIZE:
                del self._unsaved[next(iter(self._unsaved))]

    def load(self, key: str, kind: type[T]) -> T | None:
        """The record, unless it is missing, expired or damaged."""
        with suppress(OSError, ValueError, RecursionError):
            if content := self._unsaved.get(key):
                return msgspec.msgpack.decode(content, type=kind)
            path = self._record(key)
            if time.time() - path.stat().st_mtime < LIFETIME:
                return msgspec.msgpack.decode(path.read_bytes(), type=kind)
        return None

    @contextmanager
    def editing(self, key: str, kind: type[T]) -> Iterator[T]:
        """Change a small record, starting from `kind()`, while other processes wait."""
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(disk.locked(self.directory / "lock", timeout=0.25))
            record = self.load(key, kind) or kind()
            before = msgspec.msgpack.encode(record)
            yield record
            if msgspec.msgpack.encode(record) != before:
                self.save(key, record)

    def folder(self, conversation: str) -> Path:
        return self.directory / digest(conversation)[:8]

    def publish(self, path: Path, text: Callable[[], str]) -> bool:
        """Make sure that a file in a conversation's `folder` exists for its model to read."""
        try:
            os.utime(path)
        except OSError:
            return self._write(path, text().encode())
        return True

    def clear(self, conversation: str | None = None) -> int:
        """Delete one conversation's files, or everything. Returns how many files there were."""
        directory = self.directory if conversation is None else self.folder(conversation)
        count = len(_files(directory))
        shutil.rmtree(directory, ignore_errors=True)
        return count

    def sweep(self) -> None:
        """Delete what has expired, then the oldest files until a fifth of the space is free."""
        room, expired = self.max_bytes * 0.8, time.time() - LIFETIME
        with suppress(OSError):
            disk.write(self.directory / "swept", b"")
            disk.write(self.directory / "written", b"")
        for modified, size, path in sorted(_files(self.directory), reverse=True):
            room -= size
            if (room < 0 or modified < expired) and path.parent != self.directory:
                with suppress(OSError):
                    path.unlink()
                    for parent in path.relative_to(self.directory).parents[:-1]:
                        (self.directory / parent).rmdir()

    def _record(self, key: str) -> Path:
        return self.directory / "records" / digest(key)

    def _write(self, path: Path, content: bytes) -> bool:
        if len(content) > self.max_bytes / 2:
            return False
        try:
            disk.write(path, content)
            if self._sweep_is_due(len(content)):
                self.sweep()
        except OSError:
            return False
        return True

    def _sweep_is_due(self, size: int) -> bool:
        """All processes add a byte to one tally for each block that they write, so none has to list the store."""
        try:
            age = time.time() - (self.directory / "swept").stat().st_mtime
            with (self.directory / "written").open("r+b") as tally:
                tally.seek(0, os.SEEK_END)
                tally.write(b"." * (size // _DISK_BLOCK + 1))
                return age > _SWEEP_EVERY or tally.tell() * _DISK_BLOCK > self.max_bytes / 10
        except FileNotFoundError:
            return True


def _files(directory: Path) -> list[tuple[float, int, Path]]:
    """When each file was changed, and the space that it takes."""
    found = []
    for folder, _, names in os.walk(directory):
        for name in names:
            with suppress(OSError):
                status = (path := Path(folder, name)).stat()
                found.append((status.st_mtime, (status.st_size // _DISK_BLOCK + 1) * _DISK_BLOCK, path))
    return found
