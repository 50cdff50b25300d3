"""The providers that this user's searches go to, each with the user's key, address and preferences."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pith import providers
from pith.errors import BadKey, BadSettings, PithError
from pith.net import hosts, urls
from pith.providers import Access, Provider
from pith.searching import key_commands
from pith.settings import Settings, keys, packages
from pith.settings.keys import Key

Report = Callable[[str], object]


@dataclass
class Account:
    provider: Provider
    keys: list[Key] = field(default_factory=list)
    """Every key that is set, the winner first."""
    url: str = ""
    """The address that the user configured, if any."""
    options: dict[str, Any] = field(default_factory=dict)
    timeout: float | None = None

    @property
    def is_configured(self) -> bool:
        return bool(self.keys or self.url)

    @property
    def is_keyless(self) -> bool:
        return not self.provider.needs_key and bool(self.provider.url or self.url)

    async def access(self, report: Report) -> Access:
        """Runs the winning key's command, if it is one. A command that prints nothing gives way to the next key."""
        url = checked_url(self.provider, self.url) if self.url else self.provider.url
        if not url:
            raise BadSettings(f"no address. Set {self.provider.name.upper()}_URL")
        while self.keys:
            key = self.keys[0]
            if secret := await key_commands.output(key.value) if key.is_command else key.value:
                return Access(keys.checked(secret), url)
            report(f"The command in {key.source} printed no key for {self.provider.title}.")
            del self.keys[0]
        if self.provider.needs_key:
            raise BadKey("no key")
        return Access(url=url)


def account(name: str, settings: Settings, report: Report) -> Account:
    provider = providers.named(name)
    found = Account(provider, keys.find(name, report) if provider.takes_key else [])
    match name:
        case "searxng":
            found.url = settings.searxng_url
        case "keenable":
            found.url = packages.keenable_url(report)[0]
        case "tavily":
            found.options = {"search_depth": packages.tavily_depth(report)[0]}
            found.timeout = packages.tavily_timeout()
    return found


def chain(settings: Settings, report: Report) -> list[Account]:
    """The accounts to ask, in order."""
    troubles: list[str] = []
    known = {provider.name: account(provider.name, settings, troubles.append) for provider in providers.AUTOMATIC}
    for trouble in troubles:
        report(trouble)
    chosen = [
        name for name, found in known.items() if found.is_configured or (troubles and keys.is_in_damaged_file(name))
    ]
    keyless = [name for name, found in known.items() if found.is_keyless]
    groups = {"keyless": keyless, "auto": chosen or keyless}
    names = dict.fromkeys(name for entry in settings.providers or ["auto"] for name in groups.get(entry, [entry]))
    return [known.get(name) or account(name, settings, report) for name in names]


def checked_url(provider: Provider, written: str) -> str:
    """An address that the user gave for a provider. One that receives a key must be https, or on this machine."""
    try:
        url = urls.parse(written if "://" in written else urls.complete(f"{written}/"))
    except PithError:
        raise BadSettings("its address is not a URL. Write it with http:// or https://") from None
    if provider.takes_key and url.protocol != "https:" and not hosts.is_loopback(urls.host_of(url)):
        raise BadSettings("its address must be https, except on localhost")
    url.search = url.hash = ""
    return url.href.rstrip("/")
