"""Where each provider's key comes from. The first source that has one wins."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pith.errors import BadKey, BadSettings
from pith.settings import files, packages
from pith.settings.sources import Entry, KeyFile, Source, Variable
from pith.text import unquoted

_REFERENCE = re.compile(r"\$(?:([$!])|\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")


class PiCredential(Entry):
    """An entry of Pi's `auth.json`, whose key may name variables or be a `!command`."""

    def read(self) -> str:
        written = self._written()
        if self.is_command():
            return written
        entry = self.value()
        own = entry.get("env") if isinstance(entry, dict) else None
        scope = {**os.environ, **{name: str(value) for name, value in (own or {}).items() if value}}
        names = [braced or bare for escaped, braced, bare in _REFERENCE.findall(written) if not escaped]
        if not all(map(scope.get, names)):
            return ""
        return unquoted(_REFERENCE.sub(lambda match: match[1] or scope[match[2] or match[3]], written))

    def is_command(self) -> bool:
        return self._written().startswith("!")

    def _written(self) -> str:
        entry = self.value()
        key = Entry(self.place, (*self.names, "key")).value() if isinstance(entry, dict) else entry
        return key if isinstance(key, str) else ""


@dataclass(frozen=True)
class Key:
    value: str = field(repr=False)
    """The key, or the `!command` that prints it."""
    source: Source

    @property
    def is_command(self) -> bool:
        return isinstance(self.source, PiCredential) and self.source.is_command()

    def __str__(self) -> str:
        ending = self.value[-4:] if len(self.value) >= 16 else ""
        return f"a command in {self.source}" if self.is_command else f"****{ending} from {self.source}"


def saved(provider: str) -> Entry:
    """Where `pith login` keeps a key."""
    return Entry("$CONFIG/keys.json", (provider,))


def variable_for(provider: str) -> Variable:
    return Variable(f"{provider.upper().replace('-', '_')}_API_KEY")


def sources(provider: str) -> tuple[Source, ...]:
    variable, own = variable_for(provider), saved(provider)
    suite_name = packages.WEB_SEARCH_KEYS.get(provider)
    suite = [Entry(place, (suite_name,)) for place in packages.WEB_SEARCH_FILES if suite_name]
    match provider:
        case "tavily":
            key_files = (KeyFile(place, variable.name) for place in ("$AGENT/tavily-api-key", "~/.tavily-api-key"))
            return PiCredential("$AGENT/auth.json", ("tavily",)), variable, own, *key_files, *suite
        case "brave":
            key_file = KeyFile("~/.bsearch-env", variable.name)
            return packages.BSEARCH_KEY, variable, Variable("BRAVE_SEARCH_API_KEY"), own, key_file
        case "keenable":
            return packages.KEENABLE_KEY, variable, own
    return variable, own, *suite


def find(provider: str, report: Callable[[str], object] = lambda _: None) -> list[Key]:
    """Every key that is set, the winner first. No command is run."""
    return [Key(value, source) for value, source in packages.values(sources(provider), report)]


def is_in_damaged_file(provider: str) -> bool:
    """Whether a file that does not parse seems to hold a key, which shows that the user chose this provider."""
    for source in sources(provider):
        try:
            source.read()
        except BadSettings:
            with suppress(BadSettings):
                if isinstance(source, Entry) and files.fold(source.names[0]) in files.fold(
                    files.read_text(source.path)
                ):
                    return True
    return False


def checked(typed: str) -> str:
    key = unquoted(typed)
    if not re.fullmatch(r"[!-~]{1,4096}", key):
        raise BadKey("That is not a key: a key is one word of ASCII letters, digits and signs")
    return key


def overriding(provider: str, changed: Source) -> str:
    """What to add after saving or removing a key, if another source decides."""
    winner = next(iter(find(provider)), None)
    return f" The key in use is {winner}, which overrides this." if winner and winner.source != changed else ""
