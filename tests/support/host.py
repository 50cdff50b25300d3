"""Runs the tools as a host does, on one engine that lasts for the test."""

import asyncio
import re
import threading

from pith import tools
from pith.engine import Engine
from pith.reply.voice import Voice
from pith.tools.budget import Seat, seat_together


class Host:
    def __init__(self):
        self.engine = Engine()
        self.conversation = "test"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __call__(self, tool, /, **arguments):
        """The reply to one call, with `text`, `is_error`, `details` and `image`."""
        return self.turn((tool, arguments))[0]

    def turn(self, *calls):
        """The replies to `(tool, arguments)` pairs that run in parallel."""
        return [future.result(120) for future in self.start(*calls)]

    def start(self, *calls):
        """A future for each call, which can be cancelled."""
        seats = [Seat(tools.TOOLS[tool].is_search if tool in tools.TOOLS else False) for tool, _ in calls]
        seat_together(seats)
        runs = [
            tools.run(self.engine, tool, arguments, seat=seat, voice=Voice(), conversation=self.conversation)
            for (tool, arguments), seat in zip(calls, seats, strict=True)
        ]
        return [asyncio.run_coroutine_threadsafe(run, self._loop) for run in runs]

    def close(self):
        asyncio.run_coroutine_threadsafe(self.engine.close(), self._loop).result(30)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def inside(text):
    """What stands between a reply's boundary tags."""
    return re.search(r"^<(web-\w+)>\n(.*)^</\1>$", text, re.DOTALL | re.MULTILINE)[2]


def footer(text):
    """pith's own lines, after the boundary."""
    return re.split(r"^</web-\w+>$\n?", text, flags=re.MULTILINE)[-1]


def next_offset(text):
    found = re.search(r"offset=(\d+)", footer(text))
    return found and int(found[1])


def search_id(text):
    return re.search(r"sr_\w+", footer(text))[0]
