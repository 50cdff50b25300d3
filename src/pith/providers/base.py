"""What a provider is: something that builds a request and parses a reply, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pith.errors import BadKey, Blocked, InvalidArgument, PithError, QuotaSpent, RateLimited, Unreadable
from pith.net.messages import Request, Response
from pith.results import Query, Results


@dataclass(frozen=True)
class Access:
    """What the user's account brings to a request."""

    key: str = field(default="", repr=False)
    url: str = ""
    """The provider's address, without a final slash."""
    lacks: frozenset[str] = frozenset()
    """Features that an earlier reply turned down with `Unsupported`."""


class Unsupported(Exception):
    """The service lacks a feature, so the request is built again with it in `Access.lacks`."""


class Provider(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    url: ClassVar[str] = ""
    takes_key: ClassVar[bool] = True
    needs_key: ClassVar[bool] = True
    filters_by_date: ClassVar[bool] = False
    """If not, pith filters the dated results itself. It always checks domains itself."""
    filters_by_path: ClassVar[bool] = False
    """Whether it takes `github.com/psf` as a domain. If not, it gets the host alone."""
    interval: ClassVar[float] = 0
    """Seconds to leave between requests."""

    @abstractmethod
    def request(self, query: Query, access: Access) -> Request: ...

    @abstractmethod
    def parse(self, response: Response, query: Query, access: Access) -> Results:
        """Fields may be left as they came: pith drops bad URLs, strips markup, reads dates and hides the key."""

    def check(self, response: Response, access: Access) -> None:
        """Raise the error that a reply stands for. The message is a few words, and never the service's own."""
        if not response.ok:
            raise failure(response, access)

    def patience(self, query: Query) -> float:
        """Seconds after which an answer is late, and the next provider is asked too."""
        return 2

    def pace(self, response: Response) -> float | None:
        """Seconds to leave between requests, if the reply says."""
        return None


def failure(response: Response, access: Access, kinds: Mapping[int, int] | None = None) -> PithError:
    """The usual meaning of a status. `kinds` maps a service's own statuses to the usual ones."""
    label = f"(HTTP {response.status})"
    match (kinds or {}).get(response.status, response.status):
        case 401 | 403 if access.key:
            return BadKey(f"bad key {label}")
        case 401:
            return BadKey(f"no key {label}")
        case 403:
            return Blocked(f"blocked {label}")
        case 402:
            return QuotaSpent(f"quota spent {label}", response.retry_after)
        case 429:
            return RateLimited(f"rate limit {label}", response.retry_after)
        case 400 | 413 | 422:
            return InvalidArgument(f"it refused the request's arguments {label}")
        case status:
            return Unreadable(f"{'server error' if status >= 500 else 'unexpected reply'} {label}")


def field_of(response: Response, *names: str) -> Any:
    """A nested field of a body that may not be JSON, or `None`."""
    with suppress(Unreadable, LookupError, TypeError):
        value = response.json()
        for name in names:
            value = value[name]
        return value
    return None


def with_sites(query: Query) -> str:
    """The query with `site:` operators, for services that have no other domain filter."""
    wanted = " OR ".join(f"site:{domain}" for domain in query.include)
    unwanted = (f"-site:{domain}" for domain in query.exclude)
    return " ".join(filter(None, (query.text, f"({wanted})" if len(query.include) > 1 else wanted, *unwanted)))
