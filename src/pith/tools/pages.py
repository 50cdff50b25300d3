"""Replies about one page, for `fetch_content` and `pith read`."""

import os
from dataclasses import dataclass, replace
from functools import partial

from pith.document import Document, Mode
from pith.engine import Call
from pith.engine.shelf import Copy
from pith.net import urls
from pith.reply import pages
from pith.reply.frame import Footer, Source, Written, saved
from pith.reply.places import TOP, Places, target
from pith.text import KB, duration_label, nbytes
from pith.threads import in_thread
from pith.tools.base import Context, Reply

_SAME_URL = "<the same URL>"


@dataclass(frozen=True)
class Wanted:
    """Which part of a page to show. An offset comes before a question, and a question before a fragment."""

    source: str
    """The URL or file as the next call should name it."""
    question: str = ""
    offset: int = 0
    mode: Mode = "readable"
    fragment: str = ""


@dataclass(frozen=True)
class Opened:
    copy: Copy
    wanted: Wanted
    url: str = ""
    """Empty for a local file."""
    notes: tuple[str, ...] = ()

    @property
    def document(self) -> Document:
        document = self.copy.page.document
        return document.full() if self.wanted.mode == "full" or not document.main_blocks else document


async def open_url(call: Call, wanted: Wanted) -> Opened:
    """An offset reads the copy last shown, a question or fragment a recent one, and anything else asks the server."""
    url = urls.parse(urls.complete(wanted.source))
    page_url = urls.page_of(url.href)
    fragment = url.href[len(page_url) + 1 :]
    shortest = min(page_url, urls.page_of(urls.complete(wanted.source)), key=lambda form: (" " in form, nbytes(form)))
    wanted = replace(wanted, source=_SAME_URL if url.username or url.password else shortest, fragment=fragment)
    if wanted.offset and (copy := call.shelf.last_shown(url.href, wanted.mode)):
        return Opened(copy, wanted, url.href)
    reuse = bool(wanted.question or fragment) and not wanted.offset
    copy = await call.read(url.href, raw=wanted.mode == "raw", reuse=reuse)
    afresh = "No stored copy was left, so the page was read afresh: positions may have moved."
    return Opened(copy, wanted, url.href, (afresh,) if wanted.offset else ())


async def show(context: Context, opened: Opened) -> Reply:
    copy, wanted = opened.copy, opened.wanted
    at = target(copy.page.document, wanted.fragment) if wanted.fragment and not wanted.offset else None
    if at is not None and not wanted.question and not any(block.main for block in opened.document.blocks[at : at + 3]):
        return await show(context, replace(opened, wanted=replace(wanted, mode="full")))
    source = Source(document := opened.document)
    in_mode = {} if wanted.mode == "readable" else {"mode": wanted.mode}
    url = wanted.source if nbytes(wanted.source) <= max(context.limit // 6, 160) else _SAME_URL
    next_call = partial(context.voice.call, "fetch_content", url=url, **in_mode)
    facts = [f"copy from {duration_label(copy.age)} ago"] if copy.is_stored and not wanted.offset else []
    footer = Footer(facts, [*opened.notes, *document.notes], next_call)
    files = {f"{copy.id}{'-full' * (wanted.mode == 'full')}.md": lambda: saved([source])}
    if wanted.question and not wanted.offset and not document.image:
        from pith.reply.excerpt import Excerpt

        excerpt = await in_thread(lambda: Excerpt([source], wanted.question))
        written = context.write(excerpt.write_page, footer, files)
    else:
        start, end, note = _span(document, wanted, at)
        if wanted.offset <= TOP and _much_is_left_out(document):
            note += f" Menus and other clutter were left out: {context.voice.argument('mode', 'full')} shows them."
        footer = replace(footer, notes=[*footer.notes, note.strip()])
        writer = partial(pages.from_offset, [source], start=start, end=end, with_outline=wanted.offset <= TOP)
        written = context.write(writer, footer, files)
    if opened.url:
        context.call.shelf.mark_shown(opened.url, wanted.mode, copy)
    return _reply(document, written)


async def answer(context: Context, opened: list[Opened], question: str) -> Reply:
    """One question, asked of several pages that share a budget."""
    from pith.reply.excerpt import Excerpt

    sources = [Source(page.document, number) for number, page in enumerate(opened, 1)]
    excerpt = await in_thread(lambda: Excerpt(sources, question))
    notes = [f"[{source.number}] {note}" for source in sources for note in source.document.notes]
    files = {f"{os.urandom(6).hex()}.md": lambda: saved(sources)}
    return Reply(context.write(excerpt.write, Footer(notes=notes), files).text)


def _span(document: Document, wanted: Wanted, at: int | None) -> tuple[int, int | None, str]:
    """Where to start and end, and what to say about it."""
    if wanted.offset or not wanted.fragment:
        return wanted.offset, None, ""
    places = Places(document)
    if lines := places.of_lines(wanted.fragment):
        return *lines, ""
    if at is None:
        return 0, None, "The URL's #fragment is not on the page, so this starts at the top."
    start = places.of_block(next(block for block in document.blocks[at:] if block.main))
    return start, None, "This starts at the #fragment; without it, the page starts at the top." if start else ""


def _much_is_left_out(document: Document) -> bool:
    left_out = sum(len(block.text) for block in document.blocks if not block.main)
    return left_out > KB and left_out > len(document.text) / 3


def _reply(document: Document, written: Written) -> Reply:
    title, is_plain = document.title[:200], all(block.kind == "lines" for block in document.blocks[:3])
    details = {"summary": title, "sources": [{"title": title, "url": document.url}], "isPlain": is_plain}
    return Reply(written.text, False, details, document.image, document.media_type if document.image else "")
