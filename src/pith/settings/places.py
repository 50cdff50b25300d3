"""Where settings and stored data live."""

import os
from pathlib import Path

import platformdirs

from pith.text import unquoted


def variable(name: str) -> str:
    return unquoted(os.environ.get(name, ""))


def config_directory() -> Path:
    return _home() or platformdirs.user_config_path("pith", appauthor=False)


def store_directory() -> Path:
    return (_home() or platformdirs.user_cache_path("pith", appauthor=False, opinion=False)) / "store"


def agent_directory() -> Path:
    """Pi's own directory. Under omp, the bridge sets the variable."""
    return Path(variable("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser()


def locate(place: str) -> Path:
    """A path that starts with `~`, `$AGENT` or `$CONFIG`."""
    root, _, rest = place.partition("/")
    return {"~": Path.home, "$AGENT": agent_directory, "$CONFIG": config_directory}[root]() / rest


def _home() -> Path | None:
    return Path(home).expanduser().absolute() if (home := variable("PITH_HOME")) else None
