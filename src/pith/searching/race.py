"""Asks providers in order. The next joins in when all before it have failed or are late, and the first answer wins."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from pith.errors import PithError, Timeout
from pith.results import Results
from pith.searching.accounts import Account

Ask = Callable[[Account, Callable[[], object]], Coroutine[Any, Any, Results]]


class Attempt:
    def __init__(self, account: Account, ask: Ask, patience: float, changed: asyncio.Event) -> None:
        self.account = account
        self.results: Results | None = None
        self.error: PithError | None = None
        self.is_late = self.is_delayed = False
        self._changed = changed
        self._timer = asyncio.get_running_loop().call_later(patience, self._become_late)
        self.task = asyncio.create_task(self._run(ask))

    @property
    def has_hung(self) -> bool:
        """Waiting for a rate limit is not hanging."""
        is_silent = self.results is None and self.error is None
        return not self.is_delayed and (isinstance(self.error, Timeout) or (self.is_late and is_silent))

    async def _run(self, ask: Ask) -> None:
        try:
            self.results = await ask(self.account, self._become_delayed)
        except PithError as error:
            self.error = error
        finally:
            self._timer.cancel()
            self._changed.set()

    def _become_late(self) -> None:
        self.is_late = True
        self._changed.set()

    def _become_delayed(self) -> None:
        self.is_delayed = True
        self._become_late()


async def race(accounts: Sequence[Account], ask: Ask, patience: Callable[[Account], float]) -> list[Attempt]:
    """Every attempt that was made, once one has found something or all are over."""
    attempts: list[Attempt] = []
    changed = asyncio.Event()
    try:
        while not any(attempt.results and attempt.results.results for attempt in attempts):
            running = [attempt for attempt in attempts if not attempt.task.done()]
            if len(attempts) < len(accounts) and all(attempt.is_late for attempt in running):
                account = accounts[len(attempts)]
                attempts.append(Attempt(account, ask, patience(account), changed))
            elif not running:
                break
            await changed.wait()
            changed.clear()
    finally:
        finished = [attempt.task for attempt in attempts if not attempt.task.cancel()]
    await asyncio.gather(*finished)  # Raises anything that was no `PithError`.
    return attempts
