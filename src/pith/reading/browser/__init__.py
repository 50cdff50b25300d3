"""Rendering in the user's own Chromium: a new process and profile for each page."""

import asyncio
from dataclasses import replace
from importlib.util import find_spec

import msgspec

from pith.errors import PithError
from pith.net import guard, urls
from pith.net.messages import Response
from pith.net.web import Web
from pith.reading.browser import chromium
from pith.reading.children import Children
from pith.text import MB

_MAX_MESSAGE = 96 * MB


class Unavailable(Exception):
    """There is no browser to render with. The message says what to do."""


async def render(url: str, web: Web, deadline: float, keepers: Children, trail: list[str]) -> Response:
    """Each address that the page goes to is added to `trail`."""
    program = _program(web.settings.browser)
    if await guard.is_public(urls.parse(url), web.settings):  # A stranger's script may not reach the user's own hosts.
        web = replace(web, settings=msgspec.structs.replace(web.settings, allow=()))
    async with keepers.run(program, *chromium.flags()) as keeper:
        assert keeper.stdout
        if not (address := (await keeper.stdout.readline()).decode().strip()):
            raise Unavailable("The browser did not start. The user can name another in PITH_BROWSER.")
        return await _drive(address, url, web, deadline, trail)


def _program(chosen: str) -> str:
    if chosen.lower() == "off":
        raise Unavailable("Rendering is off (PITH_BROWSER). Use another source.")
    if not find_spec("websockets"):
        raise Unavailable("Use another source. To render such pages, the user can install pith-web[browser].")
    if not (program := chromium.find(chosen)):
        raise Unavailable("No Chromium was found. The user can install Chrome, or name one in PITH_BROWSER.")
    return program


async def _drive(address: str, url: str, web: Web, deadline: float, trail: list[str]) -> Response:
    from websockets.asyncio.client import connect
    from websockets.exceptions import WebSocketException

    from pith.reading.browser.devtools import DevTools, Rejected
    from pith.reading.browser.tab import Tab

    try:
        async with asyncio.TaskGroup() as tasks:
            socket = await connect(address, max_size=_MAX_MESSAGE, proxy=None, compression=None, ping_interval=None)
            try:
                return await Tab(DevTools(socket), tasks, web, trail).render(url, deadline)
            finally:
                socket.transport.abort()
    except ExceptionGroup as group:
        if isinstance(error := group.exceptions[0], WebSocketException | Rejected | OSError):
            raise Unavailable("The browser failed on it. Use another source.") from None
        raise error if isinstance(error, PithError) else group from None
