"""Failures, named by what the caller does next. Every message is meant to be shown as it is."""

MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
"""What code raises when a reply has another shape than it expects. It becomes `Unreadable`."""


class PithError(Exception):
    """Anything that pith could not do."""


class InvalidArgument(PithError):
    """The call is wrong: change it."""


class BadSettings(PithError):
    """A variable or settings file is wrong: mend it."""


class Refused(PithError):
    """The address is not one that pith may read."""


class TooLarge(PithError):
    """The input is past a stated limit."""


class Timeout(PithError):
    """No answer came before the deadline."""


class Unreachable(PithError):
    """DNS, the proxy, the certificate or the connection failed."""


class NotFound(PithError):
    """There is nothing at that address or under that id."""


class Blocked(PithError):
    """The site turned pith away: try another source."""


class NeedsJavaScript(PithError):
    """The page is empty until its scripts run."""


class Unreadable(PithError):
    """What came back is an error, is damaged or is cut short."""


class BadKey(PithError):
    """A key is missing or was rejected."""


class RateLimited(PithError):
    """Calls came too fast: wait `retry_after` seconds."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class QuotaSpent(RateLimited):
    """The allowance is used up, so a short wait will not help."""


class SearchFailed(PithError):
    """No provider answered. `causes` has each one's own error."""

    def __init__(self, message: str, causes: dict[str, PithError]) -> None:
        super().__init__(message)
        self.causes = causes
