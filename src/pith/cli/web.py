"""The commands that run on the engine."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import msgspec

from pith.document import Document, Mode
from pith.engine import Engine, is_file
from pith.errors import InvalidArgument, PithError
from pith.reply.frame import WARNING
from pith.reply.voice import ShellVoice
from pith.results import Query, Recency
from pith.text import nbytes, one_line, shorten
from pith.tools import pages, warming
from pith.tools.base import Context, Reply
from pith.tools.budget import Seat
from pith.tools.pages import Opened, Wanted
from pith.tools.results import Listing

_UNLIMITED = 2**40
_SOURCES_AT_ONCE = 8
_SLOW_DOWNLOAD = 0.06


def run(command: Callable[..., Awaitable[bool]], budget: int | None, **options: Any) -> None:
    """A command prints its own replies, and returns whether all went well."""

    async def on_engine() -> bool:
        async with Engine() as engine:
            with engine.call("shell") as call:
                is_page = command is read and (not options["question"] or options["offset"])
                default = call.settings.page_budget if is_page else call.settings.search_budget
                if not is_page and not options["as_json"]:
                    warming.in_background(warming.ranking)
                limit = default if budget is None else budget or _UNLIMITED
                return await command(Context(call, Seat(), ShellVoice(), fixed_limit=max(limit - 1, 1)), **options)

    sys.exit(not asyncio.run(on_engine()))


async def search(
    context: Context,
    text: str,
    count: int,
    recency: Recency | None,
    domains: tuple[str, ...],
    provider: str,
    read: bool,
    as_json: bool,
) -> bool:
    with _progress("Searching"):
        found = await context.call.search(Query.of(text, count, recency, domains), provider.lower(), read=read)
    _print_json(found) if as_json else _print(await Listing(context, found).first(), context)
    return True


async def show(context: Context, search_id: str, question: str, offset: int, as_json: bool) -> bool:
    found = context.call.shelf.search(search_id)
    _print_json(found) if as_json else _print(await Listing(context, found).follow_up(question, offset), context)
    return True


async def read(
    context: Context,
    sources: tuple[str, ...],
    question: str,
    mode: Mode,
    offset: int,
    output: Path | None,
    as_json: bool,
) -> bool:
    if offset and len(sources) > 1:
        raise InvalidArgument("--offset goes on with one source. Name that one alone.")
    turn = asyncio.Semaphore(_SOURCES_AT_ONCE)

    async def attempt(source: str) -> Opened | None:
        try:
            async with turn:
                return await _open(context, Wanted(source, question, offset, mode))
        except PithError as error:
            name = shorten(one_line(source.rpartition("@")[2]), 100)
            click.echo(f"{name}: {error}" if len(sources) > 1 else error, err=True)
            return None

    with _progress("Reading"):
        opened = list(filter(None, await asyncio.gather(*map(attempt, sources))))
    if not opened:
        return False
    if output:
        _save(opened, output)
    if as_json:
        _print_json([page.document for page in opened] if len(sources) > 1 else opened[0].document)
    elif output and not question:
        pass
    elif question and len(opened) > 1:
        _print(await pages.answer(context, opened, question), context)
    else:
        await _show_each(context, opened)
    return len(opened) == len(sources)


def doctor() -> None:
    from pith.commands.doctor import examine

    async def on_engine() -> tuple[str, bool]:
        async with Engine() as engine:
            return await examine(engine)

    with _progress("Testing"):
        report, is_well = asyncio.run(on_engine())
    click.echo(report)
    sys.exit(not is_well)


async def _open(context: Context, wanted: Wanted) -> Opened:
    if not is_file(wanted.source):
        if not wanted.offset and wanted.mode != "raw":  # It starts only if the download leaves time for it.
            asyncio.get_running_loop().call_later(_SLOW_DOWNLOAD, warming.in_background, warming.pages)
        return await pages.open_url(context.call, wanted)
    name, _, fragment = wanted.source.partition("#")
    if fragment and not Path(wanted.source).exists():
        wanted = replace(wanted, source=name, fragment=fragment)
    path = None if wanted.source == "-" else Path(wanted.source)
    return Opened(await context.call.read_file(path, raw=wanted.mode == "raw"), wanted)


async def _show_each(context: Context, opened: list[Opened]) -> None:
    """Short pages are written first, so that long ones share what those leave."""
    left, replies = context.limit + 1, dict[int, Reply]()
    for at in sorted(range(len(opened)), key=lambda at: len(opened[at].document.markdown)):
        share = replace(context, fixed_limit=max(left // (len(opened) - len(replies)) - 1, 1))
        replies[at] = await pages.show(share, opened[at])
        if not replies[at].text.startswith(WARNING) or nbytes(replies[at].text) > share.limit:
            raise InvalidArgument("The budget has no room for any text. Raise --budget, or name fewer sources.")
        left -= nbytes(replies[at].text) + 1
    for at in sorted(replies):
        _print(replies[at], context)


def _save(opened: list[Opened], output: Path) -> None:
    bodies = [page.copy.page.body or page.document.image or page.document.markdown.encode() for page in opened]
    for note in (note for page in opened for note in page.document.notes):
        click.echo(note, err=True)
    try:
        output.write_bytes(b"\n\n".join(bodies))
    except OSError as error:
        raise InvalidArgument(f"{output} cannot be written: {error.strerror}.") from None


def _print(reply: Reply, context: Context) -> None:
    text = shorten(reply.text, context.limit)
    if sys.stdout.isatty():
        from pith.cli import terminal

        terminal.show(text, is_markdown=not reply.details.get("isPlain"))
    else:
        click.echo(text)


def _print_json(result: object) -> None:
    click.echo(json.dumps(_fields(result), ensure_ascii=False, default=msgspec.to_builtins))


def _fields(value: object) -> object:
    """Every field, those at their defaults too, and a document's Markdown and text."""
    if isinstance(value, msgspec.Struct):
        derived = {"markdown": value.markdown, "text": value.text} if isinstance(value, Document) else {}
        return {name: _fields(item) for name, item in msgspec.structs.asdict(value).items()} | derived
    return [_fields(item) for item in value] if isinstance(value, list) else value


@contextmanager
def _progress(doing: str) -> Iterator[None]:
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(doing):
        yield
