"""Chromium's DevTools protocol: commands with answers, and events."""

import asyncio
import json
from collections.abc import Callable
from itertools import count
from typing import Any

from websockets.asyncio.client import ClientConnection

Message = dict[str, Any]


class Rejected(Exception):
    """The browser turned a command down, as it does when the page has moved on."""


class DevTools:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = count(1)
        self._answers: dict[int, asyncio.Future[Message]] = {}

    async def call(self, method: str, session: str = "", **parameters: Any) -> Message:
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        command = {"id": number, "method": method, "params": parameters}
        await self._socket.send(json.dumps(command | {"sessionId": session} if session else command))
        if "error" in (message := await answer):
            raise Rejected(method)
        result: Message = message["result"]
        return result

    async def listen(self, on_event: Callable[[str, Message], None]) -> None:
        """Runs until it is cancelled, or raises because the browser has gone."""
        while True:
            message = json.loads(await self._socket.recv())
            if "method" in message:
                on_event(message["method"], message.get("params", {}))
            elif (answer := self._answers.pop(message.get("id"), None)) and not answer.done():
                answer.set_result(message)
