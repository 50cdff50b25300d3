"""Which proxy, if any, a URL goes through."""

import os
import re
from urllib.parse import quote, unquote

from ada_url import URL

from pith.errors import BadSettings
from pith.net import hosts
from pith.net.urls import host_of, port_of
from pith.settings import Settings
from pith.text import unquoted

# Every SOCKS spelling becomes the one that leaves names for the proxy to resolve.
_SCHEMES = {"http": "http", "https": "https", "socks": "socks5h", "socks5": "socks5h", "socks5h": "socks5h",
            "socks4": "socks4a", "socks4a": "socks4a"}  # fmt: skip
_PROXY = re.compile(r"(?:(?P<scheme>\w+)://)?(?:(?P<login>.*)@)?(?P<address>(?:\[[\w:.]+\]|[\w.-]+)(?::\d+)?)/?")


def proxy_for(url: URL, settings: Settings) -> str:
    """The proxy's URL as curl wants it, or "" to connect directly."""
    source, written = configured(url.protocol.rstrip(":"), settings)
    if not written or hosts.is_loopback(host := host_of(url)):
        return ""
    if hosts.is_listed(re.split(r"[,;\s]+", _variable("no_proxy")[1]), host, port_of(url), subdomains=True):
        return ""
    parts = _PROXY.fullmatch(written)
    if not parts or not (scheme := _SCHEMES.get((parts["scheme"] or "http").lower())):
        raise BadSettings(f"{source} is not a proxy address. Write it as http://host:port or socks5://host:port.")
    login = ":".join(quote(unquote(part), safe="") for part in (parts["login"] or "").split(":", 1))
    return f"{scheme}://{login}{'@' if login else ''}{parts['address']}"


def configured(scheme: str, settings: Settings) -> tuple[str, str]:
    """Where the proxy for a scheme is set, and its value as written."""
    if settings.proxy:
        return "PITH_PROXY", "" if settings.proxy.lower() == "off" else settings.proxy
    return next((found for name in (f"{scheme}_proxy", "all_proxy") if (found := _variable(name))[1]), ("", ""))


def _variable(name: str) -> tuple[str, str]:
    values = ((spelling, unquoted(os.environ.get(spelling, ""))) for spelling in (name, name.upper()))
    return next((found for found in values if found[1]), ("", ""))
