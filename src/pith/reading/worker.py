"""A script that parses one body, so that a slow or crashing parser costs only its own call.

Its input is a line with a length, then that many bytes of MessagePack. Its output is a document or an error.
"""

import os
import sys
import threading
from contextlib import suppress

import msgspec

from pith import formats
from pith.document import Document
from pith.errors import PithError, TooLarge
from pith.text import MB, size_label

MAX_MEMORY = 2048 * MB


def main() -> None:
    _limit_memory()
    request = sys.stdin.buffer.read(int(sys.stdin.buffer.readline()))
    body, url, kind = msgspec.msgpack.decode(request, type=tuple[bytes, str, formats.Kind])
    threading.Thread(target=_end_with_input, daemon=True).start()
    sys.stdout.buffer.write(msgspec.msgpack.encode(_parse(body, url, kind)))
    sys.stdout.buffer.flush()
    os._exit(0)


def _parse(body: bytes, url: str, kind: formats.Kind) -> Document | tuple[str, str]:
    try:
        return formats.parse(body, url, kind)
    except PithError as error:
        return type(error).__name__, str(error)
    except MemoryError:
        pass  # The message is made once the traceback has let its memory go.
    return TooLarge.__name__, f"Reading this takes over {size_label(MAX_MEMORY)} of memory, which is the limit."


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # A lower limit is in force, or the system has none.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
