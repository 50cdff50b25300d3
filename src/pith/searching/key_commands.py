"""Keys that a shell command prints, such as a keychain's. As in Pi, each command runs once per process."""

import asyncio
import os
import signal
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from weakref import WeakKeyDictionary

TIME_LIMIT = 10
_MOST_OUTPUT = 8192

_printed: dict[str, str] = {}
_running: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def output(command: str) -> str:
    """What `!command` prints, or "" if it fails."""
    async with _running.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        if not _printed.get(command):
            with suppress(OSError, ValueError):
                _printed[command] = await _run(command.removeprefix("!"))
        return _printed.get(command, "")


def forget(command: str) -> None:
    """The key was rejected, and the command may print a new one by now."""
    _printed.pop(command, None)


async def _run(command: str) -> str:
    # In a session of its own it cannot prompt on the host's terminal, and can be stopped with all its children.
    shell = await asyncio.create_subprocess_shell(
        command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, start_new_session=True
    )
    assert shell.stdout
    printed = b""
    try:
        async with asyncio.timeout(TIME_LIMIT):
            while more := await shell.stdout.read(_MOST_OUTPUT - len(printed)):
                printed += more
            return "" if await shell.wait() else printed.decode(errors="replace").strip()
    finally:
        if shell.returncode is None:
            with suppress(OSError):
                os.killpg(shell.pid, signal.SIGKILL) if os.name == "posix" else shell.kill()
