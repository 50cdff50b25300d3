"""Shares a turn's bytes fairly among its calls, without making any wait for another to finish."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from pith.settings import Settings

_LULL, _MOST_LULLS = 0.003, 20


@dataclass(eq=False)
class Seat:
    """One call's place in a turn."""

    is_search: bool = False
    wish: int | None = None
    """The most that the call could use, once it has started."""
    spent: int | None = None
    passages: set[int] = field(default_factory=set)
    peers: list["Seat"] = field(default_factory=list)
    """The other calls of its turn."""

    def limit(self, settings: Settings) -> int:
        limit = self._share(settings.turn_budget, self.peers)
        if self.is_search:
            limit = min(limit, self._share(settings.turn_search_budget, [p for p in self.peers if p.is_search]))
        return limit

    def shown_by_peers(self) -> set[int]:
        return {passage for peer in self.peers for passage in peer.passages}

    def _share(self, pool: int, peers: list["Seat"]) -> int:
        """An equal part of what is left, once those that want less than that have had their wish."""
        wish = self.wish or pool
        left = pool - sum(peer.spent or 0 for peer in peers)
        wishes = sorted((peer.wish or pool for peer in peers if peer.spent is None), reverse=True)
        while wishes and wishes[-1] < left // (len(wishes) + 1):
            left -= wishes.pop()
        # The floor matters only over MCP, where a slow call can overlap many that never met each other.
        return min(wish, max(left // (len(wishes) + 1), pool // (len(peers) + 1)))


def seat_together(seats: list[Seat]) -> None:
    """For a host that says which calls make up a turn."""
    for seat in seats:
        seat.peers = [peer for peer in seats if peer is not seat]


class Overlaps:
    """For a host that does not: calls that overlap in time are a turn."""

    def __init__(self) -> None:
        self._running: list[Seat] = []

    @asynccontextmanager
    async def seat(self) -> AsyncIterator[Seat]:
        seat = Seat(peers=list(self._running))
        for peer in self._running:
            peer.peers.append(seat)
        self._running.append(seat)
        try:
            for _ in range(_MOST_LULLS):  # A quick call could be over before those sent with it have been read.
                arrived = len(seat.peers)
                await asyncio.sleep(_LULL)
                if len(seat.peers) == arrived:
                    break
            yield seat
        finally:
            self._running.remove(seat)
            seat.peers, seat.spent = [], seat.spent or 0
