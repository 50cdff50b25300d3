"""A query in, results out, whatever the providers do."""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec

from pith.errors import BadKey, BadSettings, InvalidArgument, PithError, QuotaSpent, SearchFailed
from pith.net.messages import Response
from pith.providers import Access
from pith.providers.keenable import Keenable
from pith.results import Query, Results
from pith.searching import accounts, filters, limits
from pith.searching.accounts import Account
from pith.searching.exchange import Exchange, explain
from pith.searching.race import Attempt, race
from pith.searching.tidy import tidy

__all__ = ["Exchange", "keenable_page", "search"]

MAX_QUERY = 2000


async def search(query: Query, exchange: Exchange, provider: str = "", timeout: float | None = None) -> Results:
    """Ask the user's providers in order, or `provider` alone."""
    if not 0 < len(query.text.strip()) <= MAX_QUERY:
        raise InvalidArgument(f"A query has 1 to {MAX_QUERY:,} characters.")
    settings, store, report = exchange.web.settings, exchange.store, exchange.notes.append
    chain = [accounts.account(provider, settings, report)] if provider else accounts.chain(settings, report)
    chain.sort(key=lambda account: limits.keeps_hanging(store, account.provider))
    for account in chain:
        account.timeout = timeout or account.timeout

    def own_query(account: Account) -> Query:
        return msgspec.structs.replace(
            filters.for_provider(query, account.provider), options=account.options | query.options
        )

    async def ask(account: Account, on_delay: Callable[[], object]) -> Results:
        service, asked = account.provider, own_query(account)

        def parse(response: Response, access: Access) -> Results:
            found = tidy(service.parse(response, asked, access), exchange.secrets)
            return filters.apply(found, query, service, settings)

        return await exchange.ask(account, lambda access: service.request(asked, access), parse, on_delay)

    def patience(account: Account) -> float:
        time_left = exchange.deadline(account) - asyncio.get_running_loop().time()
        return min(account.provider.patience(own_query(account)), time_left / 2)

    attempts = await race(chain, ask, patience)
    for attempt in attempts:
        if attempt.has_hung or attempt.results:
            limits.record_hang(store, attempt.account.provider, hung=attempt.has_hung)
    is_automatic = not provider and not settings.providers
    can_widen = is_automatic and any(found.is_configured or not found.is_keyless for found in chain)
    return msgspec.structs.replace(_outcome(attempts, exchange.notes, can_widen=can_widen), query=query.text)


async def keenable_page(parameters: dict[str, Any], exchange: Exchange) -> Results:
    """One page through Keenable's reader, as a single result."""
    service = Keenable()
    account = accounts.account(service.name, exchange.web.settings, exchange.notes.append)

    def parse(response: Response, access: Access) -> Results:
        return tidy(service.parse_fetched(response, parameters, access), exchange.secrets)

    try:
        found = await exchange.ask(account, lambda access: service.fetch_request(parameters, access), parse)
    except PithError as error:
        raise SearchFailed(explain(account, error), {service.name: error}) from None
    return msgspec.structs.replace(found, provider=service.name, notes=[*found.notes, *exchange.notes])


def _outcome(attempts: list[Attempt], notes: list[str], *, can_widen: bool) -> Results:
    failed = [(attempt.account, attempt.error) for attempt in attempts if attempt.error]
    answers = [(attempt.account, attempt.results) for attempt in attempts if attempt.results]
    if not answers:
        lines = ["The search failed.", *(explain(*failure) for failure in failed), *dict.fromkeys(notes)]
        if can_widen:
            lines.append("To fall back on providers that need no key, set PITH_PROVIDERS=auto,keyless")
        raise SearchFailed("\n".join(lines), {account.provider.name: error for account, error in failed})
    account, found = max(answers, key=lambda answer: bool(answer[1].results))
    worth_telling = (BadKey, QuotaSpent, BadSettings) if found.results else PithError
    mentions = [explain(*failure) for failure in failed if isinstance(failure[1], worth_telling)]
    all_notes = list(dict.fromkeys([*mentions, *found.notes, *notes]))
    return msgspec.structs.replace(found, provider=account.provider.name, notes=all_notes)
