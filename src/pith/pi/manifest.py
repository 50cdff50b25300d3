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
            | {"label": tool.label, "snippet": tool.snippet, "guidelines": tool.guidelines, "provider": tool.provider}
            for tool in tools.TOOLS.values()
        ],
        "commands": {name: command.__doc__ for name, command in COMMANDS.items()},
        "choices": [_hint(Variable("PITH_TOOLS")), _hint(Entry("$CONFIG/config.json", ("tools",)))],
        "hints": {provider: _hints(provider) for provider in packages.SETTINGS_FILES},
    }


def _hints(provider: str) -> list[dict[str, str]]:
    """Signs that a provider is in use, so that it is worth starting Python to find out which tools to declare."""
    sources = (*keys.sources(provider), packages.SETTINGS_FILES[provider])
    return list({str(hint): hint for hint in map(_hint, sources)}.values())


def _hint(source: Source) -> dict[str, str]:
    if isinstance(source, Variable):
        return {"variable": source.name}
    word = source.names[0].lower().removesuffix("apikey") if isinstance(source, Entry) and source.names else ""
    return {"file": source.place, "word": word}
