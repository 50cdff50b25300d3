"""What all pith processes remember about a provider: its pace, its rests, and whether it keeps hanging."""

import asyncio
import math
import time
from collections.abc import Callable

import msgspec

from pith.errors import QuotaSpent, RateLimited
from pith.providers import Access, Provider
from pith.store import Store

_LONGEST_WAIT = 15
"""A rest that is longer fails the call instead of delaying it."""
_QUOTA_REST = 3600
_LONGEST_REST = 24 * 3600
_MEMORY = 600
"""How long a learned pace, a missing feature or a habit of hanging is believed."""
_MARGIN = 1.1
"""Requests that leave evenly do not arrive evenly."""


class _State(msgspec.Struct):
    next_start: float = 0
    interval: float = 0
    interval_until: float = 0
    rest_until: float = 0
    rest_cause: str = ""
    is_quota: bool = False
    lacks: list[str] = []
    lacks_until: float = 0


class Limits:
    """The limits of one key, so a new key starts with none."""

    def __init__(self, store: Store, provider: Provider, access: Access) -> None:
        self._store = store
        self._provider = provider
        self._name = f"limits {provider.name} {access.url} {access.key}"  # The store keeps only a hash of this.

    async def wait_turn(self, deadline: float, on_delay: Callable[[], object]) -> None:
        while (wait := self._take_turn()) > 0:
            if asyncio.get_running_loop().time() + wait > deadline:
                raise RateLimited("rate limit", wait)
            if wait > 0.25:
                on_delay()
            await asyncio.sleep(wait)

    def obey(self, error: RateLimited) -> None:
        """The next `wait_turn`, in any process, waits out the rest or fails with this cause."""
        is_quota, asked = isinstance(error, QuotaSpent), error.retry_after
        is_usable = isinstance(asked, int | float) and math.isfinite(asked) and asked > 0
        rest = min(asked, _LONGEST_REST) if asked and is_usable else _QUOTA_REST if is_quota else 1
        with self._store.editing(self._name, _State) as state:
            state.rest_until, state.rest_cause, state.is_quota = time.time() + rest, str(error), is_quota
            if not is_quota:
                state.interval, state.interval_until = min(rest, 1), time.time() + _MEMORY

    def end_rest(self) -> None:
        with self._store.editing(self._name, _State) as state:
            state.rest_until = 0

    def set_pace(self, interval: float | None) -> None:
        if interval and interval >= 0.1:
            with self._store.editing(self._name, _State) as state:
                state.interval, state.interval_until = interval, time.time() + _MEMORY
                state.next_start = max(state.next_start, time.time() + interval)

    @property
    def lacks(self) -> frozenset[str]:
        state = self._load()
        return frozenset(state.lacks if time.time() < state.lacks_until else ())

    def set_lacks(self, features: frozenset[str]) -> None:
        if features != self.lacks:
            with self._store.editing(self._name, _State) as state:
                state.lacks, state.lacks_until = sorted(features), time.time() + _MEMORY

    def _take_turn(self) -> float:
        """Zero if a request may leave now, or else the seconds to wait before asking again."""
        state = self._load()
        if (rest := state.rest_until - time.time()) > 0:
            if state.is_quota or rest > _LONGEST_WAIT:
                raise (QuotaSpent if state.is_quota else RateLimited)(state.rest_cause, rest)
            return rest
        interval = max(self._provider.interval, state.interval if time.time() < state.interval_until else 0)
        if not interval:
            return 0
        with self._store.editing(self._name, _State) as state:
            if 0 < (wait := state.next_start - time.time()) <= 2 * interval:  # Any more, and the clock was set back.
                return wait
            state.next_start = time.time() + interval * _MARGIN
            return 0

    def _load(self) -> _State:
        return self._store.load(self._name, _State) or _State()


class _Hangs(msgspec.Struct):
    count: int = 0
    last: float = 0


def keeps_hanging(store: Store, provider: Provider) -> bool:
    hangs = store.load(f"hangs {provider.name}", _Hangs)
    return bool(hangs and hangs.count >= 2 and time.time() - hangs.last < _MEMORY)


def record_hang(store: Store, provider: Provider, *, hung: bool) -> None:
    name = f"hangs {provider.name}"
    if hung or (store.load(name, _Hangs) or _Hangs()).count:
        with store.editing(name, _Hangs) as hangs:
            hangs.count, hangs.last = hangs.count + 1 if hung else 0, time.time()
