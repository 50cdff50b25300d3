"""What the bridge must know while Python is not running. `scripts/generate.py` writes it to `extensions/`."""

from typing import Any

from pith import tools
from pith.pi.slash import COMMANDS
from pith.settings import keys, packages
from pith.settings.sources import Entry, Source, Variable


def manifest() -> dict[str, Any]:
    return {
        "tools": [
            tools.declaration(tool)
            | {"label": tool.label, "snippet": tool.snippet, "guidelines": tool.guidelines, "isCore": not tool.provider}
            for tool in tools.TOOLS.values()
        ],
        "commands": {name: command.__doc__ for name, command in COMMANDS.items()},
        "hints": {provider: _hints(provider) for provider in packages.SETTINGS_FILES},
    }


def _hints(provider: str) -> list[dict[str, str]]:
    """Signs that the tool list may not be the usual one, so that it is worth starting Python to find out."""
    choice = (Variable("PITH_TOOLS"), Entry("$CONFIG/config.json", ("tools",)))
    sources = (*choice, *keys.sources(provider), packages.SETTINGS_FILES[provider])
    return list({str(hint): hint for hint in map(_hint, sources)}.values())


def _hint(source: Source) -> dict[str, str]:
    if isinstance(source, Variable):
        return {"variable": source.name}
    word = source.names[0].lower().removesuffix("apikey") if isinstance(source, Entry) and source.names else ""
    return {"file": source.place, "word": word}
