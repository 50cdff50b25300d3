"""The tools, each defined once, and the one way in which every host runs them."""

import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from pith.engine import Engine
from pith.errors import BadSettings, InvalidArgument, PithError
from pith.reply.voice import Voice
from pith.settings import Settings, keys, packages
from pith.text import KB, nbytes, one_line, shorten
from pith.tools import arguments, warming
from pith.tools.base import Context, Prompt, Reply, Tool
from pith.tools.bsearch import BSearch
from pith.tools.budget import Seat
from pith.tools.core import FetchContent, GetSearchContent, WebSearch
from pith.tools.keenable import KeenableFetch, KeenableSearch
from pith.tools.tavily import TavilySearch

__all__ = ["TOOLS", "Prompt", "Reply", "declaration", "declared", "explain", "run"]

TOOLS: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (WebSearch, FetchContent, GetSearchContent, TavilySearch, BSearch, KeenableSearch, KeenableFetch)
}
_LONGEST_ERROR = 2 * KB


def declaration(tool: type[Tool]) -> dict[str, Any]:
    return {"name": tool.name, "description": one_line(tool.__doc__ or ""), "parameters": arguments.schema(tool)}


def declared(entries: tuple[str, ...], *, in_pi: bool) -> list[str]:
    """The tools that the `tools` setting asks for: groups and names, less any `-name`."""
    core = [name for name, tool in TOOLS.items() if not tool.provider]
    chosen: set[str] = set()
    for entry in entries if any(not entry.startswith("-") for entry in entries) else ("auto", *entries):
        if entry == "auto" and in_pi:
            chosen |= {name for name, tool in TOOLS.items() if not tool.provider or _is_in_use(tool.provider)}
        elif entry in ("auto", "core", "all"):
            chosen |= {*TOOLS} if entry == "all" else {*core}
        elif entry.removeprefix("-") in TOOLS:
            chosen.add(entry)
        else:
            known = ", ".join(["auto", "core", "all", *TOOLS])
            raise BadSettings(f'The tools setting (PITH_TOOLS) has "{shorten(entry, 40)}". Choose from: {known}.')
    return [name for name in TOOLS if name in chosen and f"-{name}" not in chosen]


async def run(
    engine: Engine,
    name: str,
    given: object,
    *,
    seat: Seat,
    voice: Voice,
    conversation: str,
    prompt: Prompt | None = None,
) -> Reply:
    """Run a tool. Every failure comes back as a flagged reply, and no reply is over its share of the turn."""
    settings = Settings()
    try:
        with engine.call(conversation) as call:
            settings, tool = call.settings, _parse(name, given, voice)
            tool.claim(seat, settings)
            if getattr(tool, "query", ""):
                warming.in_background(warming.ranking)
            reply = await tool.run(Context(call, seat, voice, prompt))
    except Exception as error:
        reply = Reply(shorten(explain(error), _LONGEST_ERROR), is_error=True)
    reply = replace(reply, text=shorten(reply.text, seat.limit(settings)))
    seat.spent = nbytes(reply.text)
    return reply


def explain(error: Exception) -> str:
    """The message of an unforeseen error may quote a page or a key, so only its kind and place are told."""
    if isinstance(error, PithError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"pith hit a bug ({type(error).__name__} at {place}). Try another source, and please report it."


def _parse(name: str, given: object, voice: Voice) -> Tool:
    if name not in TOOLS:
        raise InvalidArgument(f'There is no tool "{shorten(one_line(name), 40)}". Use: {", ".join(TOOLS)}.')
    try:
        return arguments.parse(TOOLS[name], given)
    except InvalidArgument as error:
        example = voice.call(name, **TOOLS[name].example)
        raise InvalidArgument(f"Wrong argument: {error} A valid call: {example}") from None


def _is_in_use(provider: str) -> bool:
    return bool(keys.find(provider)) or packages.has_settings(provider)
