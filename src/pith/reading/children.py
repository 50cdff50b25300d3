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


class Children:
    def __init__(self, most: int) -> None:
        self._places = asyncio.Semaphore(most)
        self._running: dict[Process, asyncio.Task[object]] = {}

    @asynccontextmanager
    async def run(self, script: Path, *arguments: str, kill: bool) -> AsyncIterator[Process]:
        """Leaving never waits. Without `kill`, the child is left to tidy up and go."""
        async with self._places:
            process = await _start(script, arguments)
            try:
                yield process
            finally:
                assert process.stdin
                process.stdin.transport.close()
                if kill:
                    with suppress(ProcessLookupError):
                        process.kill()
                self._running[process] = asyncio.create_task(self._reap(process))

    async def close(self) -> None:
        await asyncio.gather(*self._running.values())

    async def _reap(self, process: Process) -> None:
        await process.communicate()
        del self._running[process]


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
