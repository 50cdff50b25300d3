"""Web search and page reading for coding agents. Names are imported on first use, so `import pith` costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pith.document import Block, Document
    from pith.errors import PithError
    from pith.formats import extract
    from pith.library import Client, read, search
    from pith.reply.excerpt import excerpt
    from pith.results import Result, Results

__version__ = "0.1.0"
__all__ = ["Block", "Client", "Document", "PithError", "Result", "Results", "excerpt", "extract", "read", "search"]

_HOMES = {
    "document": ("Block", "Document"),
    "errors": ("PithError",),
    "formats": ("extract",),
    "library": ("Client", "read", "search"),
    "reply.excerpt": ("excerpt",),
    "results": ("Result", "Results"),
}

if not TYPE_CHECKING:  # A type checker would take it to mean that every name exists.

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"pith.{home}"), name)
        raise AttributeError(f"module 'pith' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
