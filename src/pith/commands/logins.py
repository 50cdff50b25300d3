"""Saving, removing and showing keys."""

from pith import providers
from pith.errors import InvalidArgument
from pith.providers import Provider
from pith.settings import keys
from pith.settings.sources import Entry


def keyed(name: str) -> Provider:
    provider = providers.named(name.strip().lower())
    if not provider.takes_key:
        raise InvalidArgument(f"{provider.title} takes no key.")
    return provider


def login(provider: Provider, typed: str, place: Entry | None = None) -> str:
    place = place or keys.saved(provider.name)
    place.save(keys.checked(typed))
    return f"Saved the {provider.title} key in {place}.{keys.overriding(provider.name, place)}"


def logout(provider: Provider, place: Entry | None = None) -> str:
    place = place or keys.saved(provider.name)
    done = f"Removed the {provider.title} key from" if place.save(None) else f"There was no {provider.title} key in"
    left = keys.find(provider.name)
    return f"{done} {place}." + (f" Another key is still in use: {left[0]}." if left else "")


def status(provider: Provider) -> str:
    """The key in use, masked, and any file that could not be read. No key command is run."""
    troubles: list[str] = []
    found = keys.find(provider.name, troubles.append)
    key = str(found[0]) if found else "not set" if provider.needs_key else "not set, so it is used without one"
    return "\n".join([f"{provider.title} key: {key}", *dict.fromkeys(troubles)])
