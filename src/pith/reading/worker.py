"""A script that parses bodies, so that a slow or crashing parser costs only its own call.

Each message is a line with a length, then that many bytes of MessagePack: a body in, and a document or an error out.
"""

import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

import msgspec

from pith import formats
from pith.document import Document
from pith.errors import PithError, TooLarge
from pith.text import MB, size_label

MAX_MEMORY = 2048 * MB


def main() -> None:
    _limit_memory()
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    while True:
        job = msgspec.msgpack.decode(requests.get(), type=tuple[bytes, str, formats.Kind])
        reply = msgspec.msgpack.encode(_parse(*job))
        sys.stdout.buffer.write(b"%d\n%s" % (len(reply), reply))
        sys.stdout.buffer.flush()


def _listen(requests: SimpleQueue[bytes]) -> None:
    """The end of input ends the process, even in the middle of a job."""
    while length := sys.stdin.buffer.readline():
        requests.put(sys.stdin.buffer.read(int(length)))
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


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(1)  # An orderly end would wait for the thread that is reading.
