"""Places that one value can come from: a variable, an entry in a JSON file, or a small text file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pith.settings import files
from pith.settings.places import locate, variable
from pith.text import unquoted


@dataclass(frozen=True)
class Variable:
    name: str

    def read(self) -> str:
        return variable(self.name)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Entry:
    place: str
    names: tuple[str, ...]

    @property
    def path(self) -> Path:
        return locate(self.place)

    def value(self) -> Any:
        return files.lookup(self.path, *self.names)

    def read(self) -> str:
        value = self.value()
        return unquoted(str(value)) if isinstance(value, str | int) else ""

    def save(self, value: Any) -> bool:
        return files.save(self.path, self.names, value)

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class KeyFile:
    """A file that holds a bare key, or a line such as `export NAME="key"`."""

    place: str
    name: str

    def read(self) -> str:
        lines = [
            unquoted(re.sub(r"(^|\s)#.*", "", line).rstrip("; \t"))
            for line in files.read_text(locate(self.place)).splitlines()
        ]
        assignment = re.compile(rf"(?:export\s+|set\s+)?{self.name}\s*[=:](.*)", re.IGNORECASE)
        assigned = [unquoted(match[1]) for match in map(assignment.fullmatch, lines) if match]
        return assigned[-1] if assigned else next((line for line in lines if line and "=" not in line.rstrip("=")), "")

    def __str__(self) -> str:
        return str(locate(self.place))


Source = Variable | Entry | KeyFile
