"""Other people's copies of a page that could not be read: a hosted reader's, then a search provider's."""

from contextlib import suppress

import msgspec

from pith.document import Document
from pith.errors import Blocked, NeedsJavaScript, PithError, RateLimited, Timeout, Unreachable
from pith.net import urls
from pith.reading import privacy, shells, walls
from pith.reading.hosted import READERS, HostedReader
from pith.reading.job import Job
from pith.reading.visit import Visit
from pith.threads import in_thread

_CAUSES = {
    Blocked: "The site blocked pith",
    NeedsJavaScript: "The page needs JavaScript",
    RateLimited: "The site's rate limit was reached",
    Timeout: "The site did not answer in time",
    Unreachable: "The site could not be reached",
}


async def read(visit: Visit, error: PithError) -> Document:
    """The best copy there is. Without one, `error` is raised again with what else was tried."""
    job, cause = visit.job, _CAUSES.get(type(error), "The site has a server error")
    found, advice, tried = job.found(), "", ""
    # Behind a proxy, a name that never answered may be a private one. A search result is known not to be.
    is_known = found is not None or not isinstance(error, Unreachable)
    if is_known and job.web.settings.readers != "off" and await _is_public(visit):
        if not visit.may_use_readers:
            advice = " To let a hosted reader try, the user can set PITH_READERS=public."
        else:
            for reader, share in zip(READERS, (0.6, 0.9), strict=True):
                if document := await _through(reader, job, share):
                    return _noted(document, f"{cause}, so this copy came through {reader.name}, a hosted reader.")
            advice = tried = f" {' and '.join(reader.name for reader in READERS)} could not read it either."
    if found and _is_content(found):
        note = f"{cause}, so this is the search provider's text for it, which may be partial or old."
        return _noted(found, note + tried)
    if visit.scrap:
        note = "This is only what the page says without its scripts: the rest needs JavaScript."
        return _noted(visit.scrap, note + tried)
    error.args = (f"{error}{advice}",)
    raise error


async def _is_public(visit: Visit) -> bool:
    with suppress(PithError):
        async with visit.job.share(0.3):
            return await privacy.are_public(visit.trail, visit.job.web.settings)
    return False


async def _through(reader: HostedReader, job: Job, share: float) -> Document | None:
    url = urls.page_of(job.url)
    with suppress(PithError):
        async with job.share(share):
            response = await job.web.send(reader.request(url))
            if response.ok and _is_content(document := await in_thread(lambda: reader.parse(response, url))):
                return document
    return None


def _is_content(document: Document) -> bool:
    return not shells.is_empty(document) and not walls.is_wall(document)


def _noted(document: Document, note: str) -> Document:
    return msgspec.structs.replace(document, notes=[note, *document.notes])
