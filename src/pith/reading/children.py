"""Helper processes: Python scripts that are started on demand, and that end when their input does."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from pith.errors import Unreadable

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|PROXY", re.IGNORECASE)
_KEPT_FOR = 60


class Children:
    """The processes that run one script. Without `kill`, one that is done with is left to tidy up and go."""

    def __init__(self, script: Path, *, most: int, kill: bool) -> None:
        self._script, self._kill = script, kill
        self._places = asyncio.Semaphore(most)
        self._ending: set[asyncio.Task[object]] = set()
        self._kept: dict[Process, asyncio.TimerHandle] = {}

    @asynccontextmanager
    async def run(self, *arguments: str) -> AsyncIterator[Process]:
        """Leaving never waits."""
        async with self._places:
            process = self._take_kept() or await _start(self._script, arguments)
            try:
                yield process
            finally:
                if process not in self._kept:
                    self._end(process)

    def keep(self, process: Process) -> None:
        """Let a process that has done its job wait a while for another, which then need not wait for one to start."""
        if not self._kept:
            self._kept[process] = asyncio.get_running_loop().call_later(_KEPT_FOR, self._end, process)

    async def close(self) -> None:
        if process := self._take_kept():
            self._end(process)
        await asyncio.gather(*self._ending)

    def _take_kept(self) -> Process | None:
        if not self._kept:
            return None
        process, expiry = self._kept.popitem()
        expiry.cancel()
        if process.returncode is None:
            return process
        self._end(process)
        return None

    def _end(self, process: Process) -> None:
        assert process.stdin
        self._kept.pop(process, None)
        process.stdin.transport.close()
        if self._kill:
            with suppress(ProcessLookupError):
                process.kill()
        self._ending.add(reaping := asyncio.create_task(process.communicate()))
        reaping.add_done_callback(self._ending.discard)


async def _start(script: Path, arguments: tuple[str, ...]) -> Process:
    """`-P` and the explicit path keep the files of the user's project from being imported."""
    environment = {name: value for name, value in os.environ.items() if not _SECRET_VARIABLE.search(name)}
    environment |= {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    command = (sys.executable, "-P", str(script), *arguments)
    try:
        return await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, start_new_session=True
        )
    except OSError as error:
        raise Unreadable(f"A helper process could not be started: {error.strerror}. Try again.") from None
