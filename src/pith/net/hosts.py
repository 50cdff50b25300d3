"""Which hosts are public, and lists of hosts as people write them in `PITH_ALLOW`, `PITH_DENY` and `NO_PROXY`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from ada_url import URL

from pith.net.urls import host_of, is_within

Address = IPv4Address | IPv6Address

_PRIVATE_ENDINGS = ("localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "private",
                    "arpa", "svc", "consul", "ts.net")  # fmt: skip
# IPv6 ranges whose last four bytes are the IPv4 address that is really reached.
_CARRY_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not every Python counts these as private. The single address is Azure's host agent.
_ALSO_PRIVATE = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16", "2002::/16", "3fff::/20")))
_ENTRY = re.compile(r"(?:\w+://)?(?P<wild>\*?\.)?(?P<host>\[.+\]|[^:/]+)(?::(?P<port>\d{1,5}))?(?:/\D.*|/)?")


def as_address(host: str) -> Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return IPv4Address(address.packed[-4:]) if address in _CARRY_IPV4[0] else address


def is_public_address(address: Address) -> bool:
    if any(address in network for network in _CARRY_IPV4):
        address = IPv4Address(address.packed[-4:])
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _ALSO_PRIVATE)


def looks_public(host: str) -> bool:
    """Whether a host is public as far as can be told without DNS."""
    if address := as_address(host):
        return is_public_address(address)
    return "." in host and not any(is_within(host, ending) for ending in _PRIVATE_ENDINGS)


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback or address.is_unspecified if address else is_within(host, "localhost")


class _Rule(NamedTuple):
    place: str | IPv4Network | IPv6Network
    port: int | None = None
    wild: bool = False


def is_listed(entries: Iterable[str], host: str, port: int, *, subdomains: bool = False) -> bool:
    """Whether any `host`, `host:port`, `*.domain` or network covers this host."""
    for rule in filter(None, map(_rule, entries)):
        if rule.port not in (None, port):
            continue
        if not isinstance(rule.place, str):
            if (address := as_address(host)) and address in rule.place:
                return True
        elif rule.place in ("*", host) or ((subdomains or rule.wild) and is_within(host, rule.place)):
            return True
    return False


def is_entry(entry: str) -> bool:
    return _rule(entry) is not None


@lru_cache(maxsize=1024)
def _rule(entry: str) -> _Rule | None:
    if entry == "*":
        return _Rule("*")
    if re.fullmatch(r"(\d+\.){1,3}\*(\.\*)*", entry):  # Windows writes 10.0.0.0/8 as 10.*
        fixed = entry.replace("*", "").strip(".").split(".")
        entry = f"{'.'.join([*fixed, '0', '0', '0'][:4])}/{8 * len(fixed)}"
    with suppress(ValueError):
        return _Rule(ip_network(entry.replace("[", "").replace("]", "") if "]:" not in entry else "", strict=False))
    if parts := _ENTRY.fullmatch(entry):
        with suppress(ValueError):
            host = host_of(URL(f"http://{parts['host']}"))
            address = as_address(host)
            port = int(parts["port"]) if parts["port"] else None
            return _Rule(ip_network(address) if address else host, port, bool(parts["wild"]))
    return None
