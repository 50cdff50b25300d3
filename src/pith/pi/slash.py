"""The slash commands: `/pith`, and those of the packages that pith replaces. A docstring is a command's description."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import get_args

from pith import __version__, providers, settings, tools
from pith.commands import configuration, logins
from pith.engine import Engine
from pith.errors import BadSettings, InvalidArgument
from pith.searching import accounts
from pith.settings import packages
from pith.settings.places import locate
from pith.settings.sources import Entry, Source

TAVILY, BRAVE, KEENABLE = map(providers.named, ("tavily", "brave", "keenable"))


@dataclass(frozen=True)
class Host:
    engine: Engine
    conversation: str
    dialog: Callable[[str, str], Awaitable[str]]
    """Shows a `secret` or `confirm` prompt, or a `notice`. The answer is "" if the user declines."""
    has_ui: bool

    async def secret(self, prompt: str) -> str:
        if not self.has_ui:
            raise InvalidArgument("There is no screen here to type a key on. Run: pith login PROVIDER")
        return (await self.dialog("secret", prompt)).strip()


async def pith(host: Host, words: list[str]) -> str:
    """Show pith's status; on|off TOOL, login|logout PROVIDER, config [NAME VALUE], doctor"""
    match _lowered(words):
        case []:
            troubles: list[str] = []
            chain = [found.provider for found in accounts.chain(settings.load(), troubles.append)]
            lines = [f"pith {__version__} searches with {', '.join(provider.title for provider in chain)}."]
            lines += [logins.status(provider).partition("\n")[0] for provider in chain if provider.takes_key]
            usage = "Turn a tool on or off with /pith on TOOL or /pith off TOOL."
            return "\n".join([*lines, *dict.fromkeys(troubles), _states(list(tools.TOOLS)), usage])
        case ["on" | "off" as switch, *names]:
            names = [name.lower() for name in names]
            return f"{configuration.switch_tools(names, on=switch == 'on')}\n{_states(names)}"
        case ["login", name]:
            provider = logins.keyed(name)
            typed = await host.secret(f"{provider.title} key")
            return logins.login(provider, typed) if typed else "Nothing was saved."
        case ["logout", name]:
            return logins.logout(logins.keyed(name))
        case ["config"]:
            return configuration.overview()
        case ["config", name, *value]:
            return configuration.change(name, " ".join(value)) if value else configuration.value_of(name)
        case ["doctor"]:
            from pith.commands.doctor import examine

            return (await examine(host.engine))[0]
    raise InvalidArgument("Use: /pith [on TOOL | off TOOL | login PROVIDER | logout PROVIDER | config | doctor]")


async def tavily_status(host: Host, words: list[str]) -> str:
    """Show where the Tavily key comes from, and the default search depth"""
    return "\n".join([logins.status(TAVILY), _depth(), _states_of("tavily")])


async def tavily_depth(host: Host, words: list[str]) -> str:
    """Show or save Tavily's default search depth: basic, advanced, fast or ultra-fast"""
    if not words:
        return f"{_depth()}\n{_states_of('tavily')}"
    depth, depths = " ".join(words).lower(), get_args(packages.Depth)
    if depth not in depths:
        raise InvalidArgument(f"Use: /tavily-depth [{' | '.join(depths)}]")
    packages.TAVILY_DEPTH.save(depth)
    override = _override(packages.tavily_depth(_ignore)[1], packages.TAVILY_DEPTH)
    return f"Saved the default depth {depth} in {packages.TAVILY_DEPTH}.{override}\n{_states_of('tavily')}"


async def tavily_clean(host: Host, words: list[str]) -> str:
    """Delete the files that pith saved for this conversation"""
    return f"{configuration.clean(host.conversation)}\n{_states_of('tavily')}"


async def web_search_config(host: Host, words: list[str]) -> str:
    """Save keys for Exa, AnySearch and Tavily; --show lists them masked"""
    services, lines = list(map(providers.named, packages.WEB_SEARCH_KEYS)), []
    if _lowered(words) in (["--show"], ["show"]):
        lines = list(dict.fromkeys(line for service in services for line in logins.status(service).split("\n")))
    elif words:
        raise InvalidArgument("Use: /web-search-config [--show]")
    else:
        in_use = next((place for place in packages.WEB_SEARCH_FILES if locate(place).exists()), None)
        for service in services:
            entry = Entry(in_use or packages.WEB_SEARCH_FILES[0], (packages.WEB_SEARCH_KEYS[service.name],))
            entry.value()  # A damaged file is reported before anything is typed.
            if typed := await host.secret(f"{service.title} key (leave empty to keep it as it is)"):
                lines.append(logins.login(service, typed, entry))
    return "\n".join([*(lines or ["Nothing was saved."]), _states(["web_search"])])


async def bsearch(host: Host, words: list[str]) -> str:
    """Show the Brave settings; reload, clear-key"""
    troubles: list[str] = []
    mode, max_urls = packages.bsearch_defaults(troubles.append)
    lines = [*logins.status(BRAVE).split("\n"), f"Default mode: {mode}", f"Default max URLs: {max_urls}", *troubles]
    status = "\n".join(dict.fromkeys(lines))
    match _lowered(words):
        case []:
            return await _offer(host, "brave", status)
        case ["reload"]:
            return f"Reloaded. Settings are also read again at every call.\n{status}\n{_states_of('brave')}"
        case ["clear-key"]:
            return f"{logins.logout(BRAVE, packages.BSEARCH_KEY)}\n{_states_of('brave')}"
    raise InvalidArgument("Use: /bsearch [reload | clear-key]")


async def keenable(host: Host, words: list[str]) -> str:
    """Show the Keenable settings; login [KEY], logout, base-url [URL|clear]"""
    match _lowered(words):
        case []:
            return await _offer(host, "keenable", f"{logins.status(KEENABLE)}\n{_base_url()}")
        case ["login", *key]:
            typed = " ".join(key) or await host.secret("Keenable key")
            done = logins.login(KEENABLE, typed, packages.KEENABLE_KEY) if typed else "Nothing was saved."
        case ["logout"]:
            done = logins.logout(KEENABLE, packages.KEENABLE_KEY)
        case ["base-url"]:
            done = _base_url()
        case ["base-url", url]:
            try:
                packages.KEENABLE_URL.save(None if url.lower() == "clear" else accounts.checked_url(KEENABLE, url))
            except BadSettings as error:
                raise BadSettings(f"Keenable's base URL was not changed: {str(error).rstrip('.')}.") from None
            done = f"Saved. {_base_url()}{_override(packages.keenable_url(_ignore)[1], packages.KEENABLE_URL)}"
        case _:
            raise InvalidArgument("Use: /keenable [login [KEY] | logout | base-url [URL | clear]]")
    return f"{done}\n{_states_of('keenable')}"


COMMANDS = {
    command.__name__.replace("_", "-"): command
    for command in (pith, tavily_status, tavily_depth, tavily_clean, web_search_config, bsearch, keenable)
}


async def _offer(host: Host, provider: str, status: str) -> str:
    """Show a provider's status and, if its tools are off, offer to turn them on."""
    status, off = f"{status}\n{_states_of(provider)}", [name for name in _tools_of(provider) if name not in _on()]
    if not off or not host.has_ui:
        return status
    await host.dialog("notice", status)
    if not await host.dialog("confirm", f"Turn on {' and '.join(off)}?"):
        return ""
    return f"{configuration.switch_tools(off, on=True)}\n{_states_of(provider)}"


def _on() -> list[str]:
    return tools.declared(settings.load().tools, in_pi=True)


def _tools_of(provider: str) -> list[str]:
    return [name for name, tool in tools.TOOLS.items() if tool.provider == provider]


def _states(names: list[str]) -> str:
    on = _on()
    return "\n".join(f"{name} is on." if name in on else f"{name} is off (/pith on {name})." for name in names)


def _states_of(provider: str) -> str:
    return _states(_tools_of(provider))


def _depth() -> str:
    troubles: list[str] = []
    depth, source = packages.tavily_depth(troubles.append)
    return "\n".join([f"Default depth: {depth}{_origin(source)}", *troubles])


def _base_url() -> str:
    url, source = packages.keenable_url(_ignore)
    return f"Base URL: {configuration.shown(url or KEENABLE.url)}{_origin(source)}"


def _origin(source: Source | None) -> str:
    return f" (from {source})" if source else ""


def _override(winner: Source | None, changed: Source) -> str:
    return f" {winner} is set, and overrides this." if winner and winner != changed else ""


def _lowered(words: list[str]) -> list[str]:
    return [word.lower() for word in words[:1]] + words[1:]


def _ignore(_: str) -> None:
    """For troubles that another line of the same message already reports."""
