"""Loading, ahead of time, what calls would otherwise wait for."""

import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module

from pith import formats, process


def server() -> None:
    """What nearly every call needs, for a process that will take many."""
    import_module("pith.net.transport")
    pages()
    process.settle()


def pages() -> None:
    formats.extract("<p>pith</p>", media_type="text/html")


def ranking() -> None:
    import_module("pith.passages").warm()


@cache
def in_background(load: Callable[[], None]) -> None:
    """For when the network is about to keep the process idle."""
    threading.Thread(target=load, daemon=True).start()
