"""Finds which of the settings, proxy, DNS, certificates, keys and quotas is wrong, and says the fix."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import msgspec
from ada_url import URL

from pith import __version__, disk, tools
from pith.commands import configuration, logins
from pith.engine import Call, Engine
from pith.errors import BadSettings, PithError, SearchFailed, Unreachable
from pith.net import guard, hosts, proxy, urls
from pith.net.messages import Request
from pith.providers import Access
from pith.results import Query
from pith.searching import Exchange, accounts, search
from pith.searching.accounts import Account
from pith.searching.exchange import explain

_PATIENCE = 10
_QUERY = Query("python", 1)


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    is_well: bool = True

    def __str__(self) -> str:
        return f"{'ok  ' if self.is_well else 'FAIL'} {self.subject}: {self.text}"


async def examine(engine: Engine) -> tuple[str, bool]:
    """The report, and whether all is well. Each provider in use is asked one search."""
    lines, troubles = [f"pith {__version__}"], list[str]()
    try:
        lines.append(configuration.overview(with_defaults=False))
        with engine.call() as call:
            tools.declared(call.settings.tools, in_pi=False)
            chain = accounts.chain(call.settings, troubles.append)
            lines += [logins.status(found.provider).partition("\n")[0] for found in chain if found.provider.takes_key]
            timeout = min(call.settings.timeout, _PATIENCE)
            call = replace(call, settings=msgspec.structs.replace(call.settings, timeout=timeout))
            searching = asyncio.gather(*(_search(call, account) for account in chain))
            network, searches = await asyncio.gather(_network(call, chain), searching)
            findings = [await _check("store", _store(call)), *network, *searches]
    except BadSettings as error:
        findings = [Finding("settings", str(error), False)]
    findings += [Finding("settings", trouble, False) for trouble in dict.fromkeys(troubles)]
    return "\n".join([*lines, "", *map(str, findings)]), all(finding.is_well for finding in findings)


async def _check(subject: str, check: Awaitable[str], seconds: float = _PATIENCE) -> Finding:
    try:
        return Finding(subject, await asyncio.wait_for(check, seconds))
    except TimeoutError:
        return Finding(subject, "No answer. Check the firewall, and whether this network needs HTTPS_PROXY.", False)
    except PithError as error:
        return Finding(subject, str(error).replace(", or run: pith doctor", "."), False)


async def _store(call: Call) -> str:
    directory = call.shelf.store.directory
    try:
        disk.make_private(directory)
        with tempfile.TemporaryFile(dir=directory, buffering=0) as file:
            file.write(b"pith")
    except OSError as error:
        raise BadSettings(f"{error.strerror}, so nothing is saved. Set PITH_HOME to a directory of yours.") from None
    return "writable"


async def _network(call: Call, chain: list[Account]) -> list[Finding]:
    """The way to the first provider, step by step until one fails."""
    first = next((found for found in chain if found.provider.url and not found.url), None)
    if not first:
        return []
    request = first.provider.request(_QUERY, Access("key" if first.keys else "", first.provider.url))
    url, findings = urls.parse(request.url), list[Finding]()
    for subject, step in (("proxy", _proxy), ("DNS", _dns), ("connection and certificates", _connection)):
        findings.append(await _check(subject, step(call, url), call.settings.timeout))
        if not findings[-1].is_well:
            break
    return findings


async def _proxy(call: Call, url: URL) -> str:
    if not (address := proxy.proxy_for(url, call.settings)):
        return f"none for {url.hostname}"
    parts, source = urlsplit(address), proxy.configured("https", call.settings)[0]
    place = f"{parts.netloc.rpartition('@')[2]} (from {source})"
    try:
        _, writer = await asyncio.open_connection(parts.hostname, parts.port or 1080)
    except (OSError, ValueError):
        raise Unreachable(f"Nothing answers at {place}. Start the proxy, or mend or unset {source}.") from None
    writer.close()
    return f"{place} is listening"


async def _dns(call: Call, url: URL) -> str:
    try:
        route = await guard.route(url, call.settings)
    except Unreachable:
        raise Unreachable(f"No address for {url.hostname}. Check the DNS server, or set HTTPS_PROXY.") from None
    if route.proxy:
        return "left to the proxy"
    is_fake = any((address := hosts.as_address(answer)) and address in guard.FAKE_IPS for answer in route.addresses)
    return f"{url.hostname} is {route.addresses[0]}{', a fake IP from a TUN proxy' * is_fake}"


async def _connection(call: Call, url: URL) -> str:
    await call.web.send(Request(url.origin))
    return f"{url.hostname} is reachable and trusted"


async def _search(call: Call, account: Account) -> Finding:
    name, started = account.provider.name, time.monotonic()
    try:
        found = await search(_QUERY, Exchange(call.web, call.shelf.store, is_test=True), name, call.settings.timeout)
    except SearchFailed as failure:
        cause = explain(account, failure.causes[name]).partition(": ")[2]
        return Finding(name, cause.replace(", or run: pith doctor", ""), False)
    return Finding(name, " ".join([f"answered in {time.monotonic() - started:.1f} s.", *found.notes]))
