"""Private files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def make_private(directory: Path) -> None:
    """Create a directory and its missing parents for this user alone."""
    if not directory.is_dir():
        make_private(directory.parent)
        directory.mkdir(mode=0o700, exist_ok=True)


def write(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Replace a file in one step. A `durable` one also survives a power cut."""
    make_private(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(lock_file: Path, timeout: float) -> Iterator[None]:
    """Take turns with other processes. The system frees the lock of one that dies. Raises `OSError`."""
    from filelock import FileLock

    make_private(lock_file.parent)
    with FileLock(lock_file, mode=0o600).acquire(timeout, poll_interval=0.002):
        yield
