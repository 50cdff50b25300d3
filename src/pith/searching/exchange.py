"""One question to one provider: its turn, its deadline, its retries, and what to do when it fails."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pith.errors import MALFORMED, BadKey, PithError, QuotaSpent, RateLimited, Timeout, Unreadable
from pith.net.messages import Request, Response
from pith.net.web import Web
from pith.providers import Access, Unsupported
from pith.searching import key_commands
from pith.searching.accounts import Account
from pith.searching.limits import Limits
from pith.settings import keys
from pith.store import Store
from pith.text import duration_label

T = TypeVar("T")

_TRIES = 4


@dataclass
class Exchange:
    """What the providers asked in one call have in common."""

    web: Web
    store: Store
    notes: list[str] = field(default_factory=list)
    secrets: set[str] = field(default_factory=set)
    is_test: bool = False
    """Ask even a provider that is resting, to find out whether it still needs to."""
    started: float = field(default_factory=lambda: asyncio.get_running_loop().time())

    def deadline(self, account: Account) -> float:
        return self.started + (account.timeout or self.web.settings.timeout)

    async def ask(
        self,
        account: Account,
        build: Callable[[Access], Request],
        parse: Callable[[Response, Access], T],
        on_delay: Callable[[], object] = lambda: None,
    ) -> T:
        """`on_delay` hears when the provider's rate limit holds the request back."""
        try:
            async with asyncio.timeout_at(self.deadline(account)):
                access = await account.access(self.notes.append)
                self.secrets |= {access.key, *(key.value for key in account.keys)}
                limits = Limits(self.store, account.provider, access)
                access = replace(access, lacks=limits.lacks)
                if self.is_test:
                    limits.end_rest()
                for _ in range(_TRIES):
                    await limits.wait_turn(self.deadline(account), on_delay)
                    response = await self.web.send(build(access), trusted=bool(account.url))
                    try:
                        account.provider.check(response, access)
                        answer = parse(response, access)
                    except Unsupported as feature:
                        access = replace(access, lacks=access.lacks | {str(feature)})
                    except RateLimited as error:
                        limits.obey(error)
                    else:
                        limits.set_pace(account.provider.pace(response))
                        limits.set_lacks(access.lacks)
                        return answer
                raise RateLimited("rate limit (HTTP 429)")
        except TimeoutError:
            raise Timeout(f"timeout after {self.deadline(account) - self.started:.3g} s") from None
        except MALFORMED:
            raise Unreadable("malformed reply") from None
        except BadKey:
            for key in account.keys:
                key_commands.forget(key.value)
            raise


def explain(account: Account, error: PithError) -> str:
    """A provider's failure and its quickest remedy, in one line."""
    name, cause = account.provider.name, str(error).rstrip(".")
    add_key = f"set {keys.variable_for(name)} or run: pith login {name}"
    match error:
        case BadKey() if account.keys:
            remedy = f"Replace the key in {account.keys[0].source}."
        case BadKey():
            remedy = f"To add one, {add_key}"
        case QuotaSpent(retry_after=float(wait)) if account.keys:
            remedy = f"Try again in {duration_label(wait)}, or add credit and then run: pith doctor"
        case RateLimited(retry_after=wait):
            remedy = f"Try again in {duration_label(wait)}" if wait else "Try again later"
            remedy += f", or {add_key}" if account.provider.takes_key and not account.keys else "."
        case Timeout() | Unreadable() if ". " not in cause:
            remedy = "Try again."
        case _:
            remedy = ""
    return f"{account.provider.title}: {cause}. {remedy}".rstrip()
