"""A picture goes to the model as it is. It is checked first: one that the API rejects fails every later turn."""

import struct

from pith.document import Document
from pith.errors import TooLarge, Unreadable
from pith.formats import binary
from pith.text import MB, size_label

MAX_SIZE = 7 * MB // 2  # In base64, this stays under the 5 MB that the strictest APIs take.
MAX_SIDE = 8000

_JPEG_FRAMES = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}


def parse(body: bytes, url: str, media_type: str) -> Document:
    if len(body) > MAX_SIZE:
        raise TooLarge(
            f"The image ({media_type}, {size_label(len(body))}) is over the limit of {size_label(MAX_SIZE)}."
        )
    try:
        width, height = _MEASURES[media_type](body)
    except (struct.error, IndexError):
        width = height = 0
    if not width or not height:
        raise Unreadable(f"The image ({media_type}, {size_label(len(body))}) is damaged or cut short.")
    if max(width, height) > MAX_SIDE:
        raise TooLarge(f"The image is {width} × {height} pixels, over the limit of {MAX_SIDE} a side.")
    document = binary.describe(body, url, media_type, f"{width} × {height} pixels")
    document.image = body
    return document


def _png(body: bytes) -> tuple[int, ...]:
    return struct.unpack_from(">II", body, 16) if body[12:16] == b"IHDR" and b"IEND" in body else (0, 0)


def _gif(body: bytes) -> tuple[int, ...]:
    return struct.unpack_from("<HH", body, 6) if b"\0;" in body[-16:] else (0, 0)


def _jpeg(body: bytes) -> tuple[int, ...]:
    at = 2
    while (marker := body[at + 1]) not in _JPEG_FRAMES:
        at += 1 if marker == 0xFF else 2 + int.from_bytes(body[at + 2 : at + 4])
    return struct.unpack_from(">HH", body, at + 5)[::-1] if body.find(b"\xff\xd9", at) > 0 else (0, 0)


def _webp(body: bytes) -> tuple[int, ...]:
    if len(body) < 8 + int.from_bytes(body[4:8], "little"):
        return 0, 0
    if body[12:16] == b"VP8X":
        return 1 + int.from_bytes(body[24:27], "little"), 1 + int.from_bytes(body[27:30], "little")
    if body[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", body, 21)
        return 1 + (bits & 0x3FFF), 1 + (bits >> 14 & 0x3FFF)
    return tuple(side & 0x3FFF for side in struct.unpack_from("<HH", body, 26))


_MEASURES = {"image/png": _png, "image/gif": _gif, "image/jpeg": _jpeg, "image/webp": _webp}
