"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, through the `office` extra."""

import re

from pith.document import Document
from pith.errors import TooLarge, Unreadable
from pith.formats import binary, markdown
from pith.text import size_label

_ZIPPED_DOCUMENT = re.compile(rb"\[Content_Types\]\.xml|mimetypeapplication/(?:epub|vnd\.oasis)")


def parse(body: bytes, url: str, media_type: str) -> Document:
    is_zip = media_type == "application/zip"
    if is_zip and not _ZIPPED_DOCUMENT.search(body):
        return binary.parse(body, url, media_type)
    try:
        import anydoc
    except ImportError:
        raise Unreadable(
            f"This is an Office or EPUB file ({size_label(len(body))}). The user can install pith-web[office] for it."
        ) from None
    try:
        source = anydoc.to_markdown_bytes(body)
    except anydoc.EncryptedError:
        raise Unreadable("The document is encrypted: it needs a password. Use another source.") from None
    except anydoc.ResourceLimitError:
        raise TooLarge("The document unpacks past the converter's limits on size and nesting.") from None
    except anydoc.ConvertError as error:
        if isinstance(error, anydoc.UnsupportedError) and not (is_zip and b"PK\5\6" not in body):
            return binary.parse(body, url, media_type)
        raise Unreadable("The document is damaged or cut short. Use another source.") from None
    return markdown.parse(source, url)
