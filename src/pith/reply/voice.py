"""How a reply spells out the next call: as a tool call, or as a shell command."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from pith.text import clean


@dataclass(frozen=True)
class Voice:
    names: Mapping[str, str] = field(default_factory=dict)
    """Tools that the host knows under another name."""

    def call(self, tool: str, **arguments: object) -> str:
        listed = ", ".join(self.argument(name, value) for name, value in arguments.items())
        return f"{self.names.get(tool, tool)}({listed})"

    def argument(self, name: str, value: object) -> str:
        return f"{name}={json.dumps(value, ensure_ascii=False)}"


class ShellVoice(Voice):
    def call(self, tool: str, **arguments: object) -> str:
        (_, subject), *options = arguments.items()
        command = "read" if tool == "fetch_content" else "show"
        words = ["pith", command, shlex.quote(clean(str(subject))), *(self.argument(*option) for option in options)]
        return " ".join(words)

    def argument(self, name: str, value: object) -> str:
        return f"--{name}={json.dumps(value) if value == '...' else value}"
