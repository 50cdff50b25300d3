"""Answers the bridge: runs tools and slash commands, and asks it to show dialogs.

The bridge sends `{id, method, ...}` and gets `{id, result}`. `{method: "cancel", id}` ends a request unanswered.
During a request the engine may send `{id, dialog, kind, text}`, and gets `{method: "answer", dialog, value}`.
"""

import asyncio
import base64
import itertools
import json
import os
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from pith import settings, tools
from pith.engine import Engine
from pith.errors import BadSettings
from pith.reply.voice import Voice
from pith.settings.places import store_directory
from pith.store import Store
from pith.tools import warming
from pith.tools.budget import Seat, seat_together

Message = dict[str, Any]

_GRACE = 2
"""Seconds between the end of input and leaving, whatever is still running."""


def main() -> None:
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints stays off the wire.
    warming.server()
    asyncio.run(Server(wire).serve())
    os._exit(0)  # Pi waits for this process, and nothing is left that needs an orderly end.


class Server:
    def __init__(self, wire: BinaryIO) -> None:
        self._wire = wire
        self._engine = Engine()
        self._requests: dict[int, asyncio.Task[None]] = {}
        self._dialogs: dict[int, asyncio.Future[str]] = {}
        self._dialog_numbers = itertools.count()
        self._one_prompt = asyncio.Lock()
        self._turn: tuple[int, dict[str, Seat]] = (-1, {})

    async def serve(self) -> None:
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def listen() -> None:
            with suppress(OSError):
                for line in sys.stdin.buffer:
                    loop.call_soon_threadsafe(self._receive, line)
            loop.call_soon_threadsafe(ended.set)
            time.sleep(_GRACE)
            os._exit(1)

        threading.Thread(target=listen, daemon=True).start()
        async with self._engine:
            await ended.wait()
            for request in self._requests.values():
                request.cancel()
            await asyncio.gather(*self._requests.values(), return_exceptions=True)

    def _receive(self, line: bytes) -> None:
        message: Message = json.loads(line)
        match message["method"]:
            case "cancel":
                if request := self._requests.get(message["id"]):
                    request.cancel()
            case "answer":
                if (dialog := self._dialogs.get(message["dialog"])) and not dialog.done():
                    dialog.set_result(message["value"])
            case _:
                self._requests[message["id"]] = request = asyncio.create_task(self._answer(message))
                request.add_done_callback(lambda _: self._requests.pop(message["id"]))

    async def _answer(self, request: Message) -> None:
        handler = {"call": self._call, "command": self._command, "tools": self._tools}[request["method"]]
        try:
            result = await handler(request)
        except Exception as error:
            result = {"text": tools.explain(error), "isError": True}
        self._send({"id": request["id"], "result": result})

    async def _call(self, request: Message) -> Message:
        reply = await tools.run(
            self._engine,
            request["tool"],
            _decoded(request["arguments"]),
            seat=self._seat(request),
            voice=Voice(request["names"]),
            conversation=request["conversation"],
            prompt=tools.Prompt(partial(self._dialog, request, "secret"), self._one_prompt)
            if request["hasUI"]
            else None,
        )
        image = {"data": base64.b64encode(reply.image).decode(), "mimeType": reply.image_type} if reply.image else None
        folder = Store(store_directory(), 0).folder(request["conversation"])
        return {
            "text": reply.text,
            "isError": reply.is_error,
            "details": reply.details,
            "image": image,
            "folder": str(folder),
        }

    async def _command(self, request: Message) -> Message:
        from pith.pi import slash

        host = slash.Host(self._engine, request["conversation"], partial(self._dialog, request), request["hasUI"])
        return {"text": await slash.COMMANDS[request["name"]](host, request["arguments"].split())}

    async def _tools(self, _: Message) -> Message:
        try:
            return {"tools": tools.declared(settings.load().tools, in_pi=True)}
        except BadSettings as error:
            return {"tools": tools.declared(("auto",), in_pi=True), "text": str(error)}

    def _seat(self, request: Message) -> Seat:
        """Every call of a turn has its seat from the start, however late it arrives."""
        number, announced = request["turn"]["number"], request["turn"]["calls"]
        if number != self._turn[0]:
            self._turn = number, {call: Seat(tools.TOOLS[tool].is_search) for call, tool in announced.items()}
            seat_together(list(self._turn[1].values()))
        # A call that the model did not make itself, such as a script's, does not answer into its context.
        return self._turn[1].get(request["call"]) or Seat()

    async def _dialog(self, request: Message, kind: str, text: str) -> str:
        number = next(self._dialog_numbers)
        self._dialogs[number] = asyncio.get_running_loop().create_future()
        try:
            self._send({"id": request["id"], "dialog": number, "kind": kind, "text": text})
            return await self._dialogs[number]
        finally:
            del self._dialogs[number]

    def _send(self, message: Message) -> None:
        with suppress(OSError):  # The host is gone, and the end of input follows.
            self._wire.write(json.dumps(message).encode() + b"\n")
            self._wire.flush()


def _decoded(arguments: str) -> object:
    """They travel as a string of their own, so that no nesting in them can spoil the message around them."""
    with suppress(RecursionError):
        return json.loads(arguments)
    return None
