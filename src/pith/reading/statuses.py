"""What an HTTP status means for someone who wanted the page."""

from pith.errors import Blocked, NotFound, PithError, RateLimited, Unreadable
from pith.net.messages import Response
from pith.text import duration_label

BLOCKING = (403, 406, 412, 418, 451, 999)


class ServerError(Unreadable):
    """The site is failing, so another copy of the page is worth a try."""


def failure(response: Response) -> PithError:
    label = f"(HTTP {response.status})"
    match response.status:
        case 404 | 410:
            return NotFound(f"Not found {label}. Check the URL, or search for the page.")
        case 401 | 402:
            return Unreadable(f"The page needs a login or payment {label}. Use another source.")
        case 429:
            wait = response.retry_after
            when = f"in {duration_label(wait)}" if wait else "later"
            return RateLimited(f"Rate limit: the site asks for fewer requests {label}. Try again {when}.", wait)
        case status if status in BLOCKING:
            return Blocked(f"Blocked: the site turned pith away {label}. Use another source.")
        case status if status >= 500:
            return ServerError(f"The site has a server error {label}. Try again, or use another source.")
        case 206:
            return Unreadable(f"The site sent only part of the page {label}, so none of it is shown. Try again.")
    return Unreadable(f"The site did not give the page {label}. Check the URL, or use another source.")


def is_whole(response: Response) -> bool:
    size = len(response.body)
    has_every_byte = response.headers.get("content-range") == f"bytes 0-{size - 1}/{size}"
    return response.ok and (response.status != 206 or has_every_byte)
