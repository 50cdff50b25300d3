"""Where pith keeps its own files."""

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


def _home() -> Path | None:
    return Path(home).expanduser().absolute() if (home := variable("PITH_HOME")) else None
