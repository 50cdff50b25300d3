"""Showing and changing settings."""

import re

from pith import providers, settings, tools
from pith.errors import InvalidArgument
from pith.net import guard
from pith.settings import Settings, files
from pith.settings.places import store_directory, variable
from pith.store import Store
from pith.text import one_line


def overview(*, with_defaults: bool = True) -> str:
    """Each setting with its value and where that came from."""
    given = {name: (value, source) for name, value, source in settings.given()}
    defaults = {name: (getattr(Settings(), name), "default") for name in Settings.__struct_fields__}
    rows = (defaults | given if with_defaults else given).items()
    lines = [f"{name} = {shown(value)}  ({source})" for name, (value, source) in rows]
    return "\n".join([*lines, f"Config file: {settings.config_file()}", f"Store: {store_directory()}"])


def value_of(name: str) -> str:
    return shown(getattr(settings.load(), settings.canonical(name)))


def change(written_name: str, typed: str | None) -> str:
    """Save a setting, or with `None` put it back to its default."""
    name, path = settings.canonical(written_name), settings.config_file()
    value = None if typed is None else settings.convert(name, typed, name)
    if value is not None:
        _check(Settings(**{name: value}))
    files.save(path, [next(filter(lambda key: settings.is_spelling(key, name), files.read(path)), name)], value)
    done = f"Removed {name} from {path}." if value is None else f"Saved {name} = {shown(value)} in {path}."
    winner = next(filter(variable, settings.variables(name)), None)
    return f"{done} {winner} is set, and overrides this." if winner else done


def switch_tools(names: list[str], *, on: bool) -> str:
    if not names or not all(name in tools.TOOLS for name in names):
        raise InvalidArgument(f"Name a tool: {', '.join(tools.TOOLS)}.")
    stored = files.lookup(settings.config_file(), "tools")
    entries = settings.convert("tools", stored, "tools") if stored else Settings().tools
    others = [entry for entry in entries if entry.removeprefix("-") not in names]
    if all(entry.startswith("-") for entry in entries):
        others.insert(0, "auto")
    elif all(entry.startswith("-") for entry in others):
        others.insert(0, names[0])  # Otherwise a list of nothing but exclusions would start from `auto`.
    return change("tools", ",".join(dict.fromkeys([*others, *(name if on else f"-{name}" for name in names)])))


def clean(conversation: str | None = None) -> str:
    count = Store(store_directory(), 0).clear(conversation)
    return f"Deleted {count} stored file{'s' * (count != 1)}."


def _check(changed: Settings) -> None:
    guard.check_lists(changed)
    tools.declared(changed.tools, in_pi=False)
    for name in set(changed.providers) - {"auto", "keyless"}:
        providers.named(name)


def shown(value: object) -> str:
    """A value without the password that an address may hold."""
    text = ",".join(value) if isinstance(value, tuple) else f"{value:g}" if isinstance(value, float) else str(value)
    return re.sub(r"^(\w+://)?.*@", r"\1****@", one_line(text)) or '""'
