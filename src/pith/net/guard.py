"""Decides whether a URL may be requested, and pins the addresses that were checked."""

import socket
from ipaddress import IPv4Network
from typing import NamedTuple

from ada_url import URL

from pith.errors import BadSettings, PithError, Refused, Unreachable
from pith.net import hosts
from pith.net.proxy import proxy_for
from pith.net.urls import host_of, is_within, port_of
from pith.settings import Settings
from pith.text import shorten
from pith.threads import in_thread

# TUN proxies answer every DNS question from this range, then route by the name.
FAKE_IPS = IPv4Network("198.18.0.0/15")


class Route(NamedTuple):
    """How to reach an origin: through `proxy`, or else straight to `addresses` and nowhere else."""

    origin: str
    port: int
    addresses: tuple[str, ...] = ()
    proxy: str = ""


def check_lists(settings: Settings) -> None:
    """An entry that means nothing would quietly protect nothing."""
    for name, entries in (("allow", settings.allow), ("deny", settings.deny)):
        if wrong := next((entry for entry in entries if not hosts.is_entry(entry)), None):
            shown = shorten(wrong.rpartition("@")[2], 60)
            raise BadSettings(f'"{shown}" in PITH_{name.upper()} is not a host, a host:port or a network.')


def is_denied(url: URL, settings: Settings) -> bool:
    return hosts.is_listed(settings.deny, host_of(url), port_of(url), subdomains=True)


async def route(url: URL, settings: Settings, *, trusted: bool = False) -> Route:
    """`trusted` is for a provider's address that the user configured, which may be private."""
    host, port = host_of(url), port_of(url)
    if is_denied(url, settings):
        raise Refused(f"Refused address: PITH_DENY lists {shorten(host, 100)}. Use another source.")
    is_allowed = trusted or hosts.is_listed(settings.allow, host, port)
    proxy = proxy_for(url, settings)
    if proxy and (is_allowed or hosts.looks_public(host)):
        return Route(url.origin, port, proxy=proxy)
    try:
        found = await resolve(url)
    except Unreachable:
        if is_allowed or hosts.looks_public(host):
            raise
        found = []
    usable = tuple(
        address
        for address in found
        if is_allowed or hosts.is_listed(settings.allow, address, port) or (not proxy and _is_public(address, host))
    )
    if not usable:
        place = f"{shorten(url.hostname, 100)}:{port}"
        raise Refused(f"Refused address: {place} is not public. To read it, the user can set PITH_ALLOW={place}")
    return Route(url.origin, port, () if proxy else usable, proxy)


async def is_public(url: URL, settings: Settings) -> bool:
    """Whether a third party may hear of this host: `PITH_ALLOW` does not make it so, and nor does a failed lookup."""
    host = host_of(url)
    is_own = hosts.is_listed([entry for entry in settings.allow if entry != "*"], host, port_of(url))
    if is_own or is_denied(url, settings) or not hosts.looks_public(host):
        return False
    try:
        return bool(proxy_for(url, settings)) or all(_is_public(address, host) for address in await resolve(url))
    except PithError:
        return False


async def resolve(url: URL) -> list[str]:
    host = host_of(url)
    if hosts.as_address(host):
        return [host]
    if is_within(host, "localhost"):
        return ["127.0.0.1", "::1"]
    try:
        answers = await in_thread(lambda: socket.getaddrinfo(url.hostname.encode(), None, type=socket.SOCK_STREAM))
    except OSError:
        raise Unreachable(
            f"DNS has no address for {shorten(host, 100)}. Check the spelling; if every site fails, run: pith doctor"
        ) from None
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def _is_public(answer: str, host: str) -> bool:
    address = hosts.as_address(answer)
    return bool(address and (hosts.is_public_address(address) or (address in FAKE_IPS and hosts.looks_public(host))))
