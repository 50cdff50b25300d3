"""What a tool is: a struct of its arguments, whose docstring is its description, and which can run."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import msgspec

from pith.engine import Call
from pith.reply.frame import Footer, Written
from pith.reply.voice import Voice
from pith.settings import Settings
from pith.tools.budget import Seat


@dataclass(frozen=True)
class Prompt:
    """How to ask the user for a key. Parallel calls hold `turn`, so that only the first has to ask."""

    ask: Callable[[str], Awaitable[str]]
    turn: asyncio.Lock


@dataclass(frozen=True)
class Reply:
    text: str
    is_error: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """For the host's screen and session file. The model never sees it."""
    image: bytes = b""
    image_type: str = ""


@dataclass(frozen=True)
class Context:
    """What a running tool has to work with."""

    call: Call
    seat: Seat
    voice: Voice
    prompt: Prompt | None = None
    fixed_limit: int | None = None
    """The command line's `--budget`, which replaces every other."""

    @property
    def limit(self) -> int:
        """Ask when the reply is about to be written: other calls of the turn may have left some room by then."""
        return self.fixed_limit or self.seat.limit(self.call.settings)

    def write(
        self,
        writer: Callable[[Footer, int], Written],
        footer: Footer,
        files: Mapping[str, Callable[[], str]],
    ) -> Written:
        """Write a reply, and save `files` if it leaves anything out. It names only those that could be saved."""
        shelf = self.call.shelf
        contents = {shelf.path(name): content for name, content in files.items()}
        written = writer(replace(footer, files=list(contents)), self.limit)
        if written.is_cut:
            saved = [path for path, content in contents.items() if shelf.store.publish(path, content)]
            if len(saved) < len(contents):
                return writer(replace(footer, files=saved), self.limit)
        return written


class Tool(msgspec.Struct):
    name: ClassVar[str]
    label: ClassVar[str]
    example: ClassVar[dict[str, Any]]
    """The arguments of a valid call, for error messages."""
    provider: ClassVar[str] = ""
    """The provider whose own tool this is. The three core tools have none."""
    snippet: ClassVar[str] = ""
    """Its line in the tool list of Pi's system prompt."""
    guidelines: ClassVar[tuple[str, ...]] = ()
    is_search: ClassVar[bool] = True

    def claim(self, seat: Seat, settings: Settings) -> None:
        """Say how much of the turn's budget this call could use."""
        seat.is_search, seat.wish = self.is_search, settings.search_budget

    async def run(self, context: Context) -> Reply:
        raise NotImplementedError
