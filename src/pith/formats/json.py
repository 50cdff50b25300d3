"""JSON passes through unchanged, unless it is minified: then it is laid out in lines that can be quoted and paged."""

import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from pith.document import Document
from pith.formats import plain

_WIDTH = 160
_MAX_DEPTH = 12
_MAX_MEMBERS = 2_000_000
_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-9]|202[89])[0-9a-fA-F]{4})+")


def parse(source: str, url: str = "") -> Document:
    if plain.is_minified(source) and source.count(",") <= _MAX_MEMBERS:
        with suppress(ValueError, RecursionError):
            laid_out = b"".join(_pieces(source.strip().encode(), 0)).decode()
            source = _ESCAPES.sub(_unescaped, laid_out)
    document = plain.parse(source, url)
    document.media_type = "application/json"
    return document


def _pieces(value: bytes, depth: int) -> Iterator[bytes]:
    """A value that is short or very deep stays as it was written, and so does every number."""
    if len(value) <= _WIDTH or depth == _MAX_DEPTH or not value.startswith((b"{", b"[")):
        yield value
        return
    members = _MEMBERS.decode(value)
    if isinstance(members, dict):
        labelled = [(msgspec.json.encode(name) + b": ", member) for name, member in members.items()]
    else:
        labelled = [(b"", member) for member in members]
    indent = b"\n" + b" " * (depth + 1)
    yield value[:1]
    for number, (label, member) in enumerate(labelled):
        yield (b"," if number else b"") + indent + label
        yield from _pieces(bytes(member), depth + 1)
    yield indent[:-1] + value[-1:]


def _unescaped(escapes: re.Match[str]) -> str:
    return escapes[0] if escapes[0] == "\\\\" else msgspec.json.decode(f'"{escapes[0]}"', type=str)
