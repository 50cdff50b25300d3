"""pith's own settings. Each has a `PITH_` variable and a key in `config.json`, and is read again for every call."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta

from pith.errors import BadSettings
from pith.settings import files
from pith.settings.places import config_directory, variable
from pith.text import KB, MB, one_line, shorten, unquoted

Names = tuple[str, ...]


def _size(meaning: str) -> Meta:
    return Meta(ge=KB, description=f"Bytes, 1024 or more, {meaning}")


class Settings(msgspec.Struct, frozen=True):
    providers: Annotated[
        Names, Meta(description="All search providers, in order; `keyless` means all that need no key")
    ] = ()
    tools: Annotated[Names, Meta(description="The tools to declare: `auto`, `core`, `all`, or names")] = ("auto",)
    allow: Annotated[Names, Meta(description="Private hosts that may be read: `host`, `host:port` or a network")] = ()
    deny: Annotated[Names, Meta(description="Domains that are never read or shown")] = ()
    timeout: Annotated[float, Meta(gt=0, le=86_400, description="Seconds for a whole call")] = 30
    searxng_url: Annotated[str, Meta(description="The address of your own SearXNG")] = ""
    readers: Annotated[
        Literal["off", "search-results", "public"],
        Meta(description="Which URLs a hosted reader may see: `off`, `search-results` or `public`"),
    ] = "search-results"
    search_budget: Annotated[int, _size("for a search, its follow-up, or a fetch with a query")] = 8 * KB
    page_budget: Annotated[int, _size("for a fetch without a query")] = 16 * KB
    turn_search_budget: Annotated[int, _size("for all searches of one turn")] = 16 * KB
    turn_budget: Annotated[int, _size("for all calls of one turn")] = 50 * KB
    store_size: Annotated[int, _size("that stored pages and searches may take on disk")] = 256 * MB
    proxy: Annotated[str, Meta(description="A proxy to use instead of the standard variables, or `off`")] = ""
    ca_file: Annotated[str, Meta(description="PEM certificates to trust instead of the system's")] = ""
    user_agent: Annotated[str, Meta(description="The `User-Agent` to send instead of Chrome's or pith's")] = ""
    browser: Annotated[str, Meta(description="The Chromium to render with, if not the one installed, or `off`")] = ""


_OTHER_VARIABLES = {"searxng_url": ("SEARXNG_URL", "SEARXNG_BASE_URL"), "ca_file": ("SSL_CERT_FILE",)}
_SIZE = re.compile(r"(\d+) ?([km])i?b?", re.IGNORECASE)


def config_file() -> Path:
    return config_directory() / "config.json"


def variables(name: str) -> tuple[str, ...]:
    return f"PITH_{name.upper()}", *_OTHER_VARIABLES.get(name, ())


def load(overrides: Mapping[str, Any] | None = None) -> Settings:
    return Settings(**{name: value for name, value, _ in given(overrides)})


def given(overrides: Mapping[str, Any] | None = None) -> Iterator[tuple[str, Any, str]]:
    """The name, value and source of each setting that is not left at its default."""
    path = config_file()
    stored = files.read(path)
    sources = {canonical(name, f" in {path}"): (value, f'"{name}" in {path}') for name, value in stored.items()}
    if len(sources) < len(stored):
        raise BadSettings(f"{path} spells one setting in two ways. Keep one.")
    for name in Settings.__struct_fields__:
        if source := next(filter(variable, variables(name)), None):
            sources[name] = variable(source), source
    sources |= {canonical(name): (value, f"The argument {name}") for name, value in (overrides or {}).items()}
    for name, (value, source) in sources.items():
        if value not in (None, ""):
            yield name, convert(name, value, source), source


def is_spelling(written: str, name: str) -> bool:
    return files.fold(written).removeprefix("pith") == files.fold(name)


def canonical(written: str, place: str = "") -> str:
    names = Settings.__struct_fields__
    if found := next((name for name in names if is_spelling(written, name)), None):
        return found
    from difflib import get_close_matches

    hint = "".join(f' Did you mean "{close}"?' for close in get_close_matches(written.lower(), names, 1))
    raise BadSettings(f'"{shorten(one_line(written), 40)}"{place} is not a setting.{hint or " See: pith config"}')


def convert(name: str, value: Any, source: str) -> Any:
    """A setting's value from the way that it was written."""
    kind, meta = get_args(annotations()[name])
    if get_origin(kind) is tuple:
        listed = value if isinstance(value, list | tuple) else [value]
        entries = (unquoted(entry).lower() for part in listed for entry in re.split(r"[,;，\s]+", str(part)))
        value = [entry for entry in entries if entry]
    elif isinstance(value, str):
        value = unquoted(value) if kind is str else unquoted(value).lower()
        if kind is int and (size := _SIZE.fullmatch(value)):
            value = int(size[1]) * (KB if size[2] == "k" else MB)
    try:
        return msgspec.convert(value, annotations()[name], strict=False)
    except msgspec.ValidationError:
        raise BadSettings(f"{source} has a wrong value. It takes: {meta.description}.") from None


@cache
def annotations() -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(Settings)}
