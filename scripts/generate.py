"""Rewrites what is made from the code: the bridge's manifest, and the parts of the docs between `generated` marks."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from rich.console import Console

from pith import cli, settings, tools
from pith.cli import terminal
from pith.commands.configuration import shown
from pith.pi.manifest import manifest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = 'read examples/manual.html -q "how do I avoid charging a card twice?" --budget 1024'
MARKS = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
PICTURE = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>.{unique_id}-matrix {{ font: {char_height}px Menlo, Consolas, "DejaVu Sans Mono", monospace }} {styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def example_reply():
    """The real output. It is made in a directory whose name has a fixed length, which then gets a neutral one."""
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        shutil.copytree(ROOT / "examples", Path(home, "examples"))
        command = [sys.executable, "-m", "pith", *shlex.split(EXAMPLE)]
        reply = subprocess.check_output(command, cwd=home, env={**os.environ, "PITH_HOME": home}, encoding="utf-8")
    reply = reply.replace(f"{home}/store", "~/.cache/pith/store").replace(home, "/home/you/pith")
    return re.sub(r"\w+\.md$", "5be0c1d4.md", re.sub(r"web-\w{6}>", "web-3f9c27>", reply), flags=re.MULTILINE)


def example():
    return f"```text\n{example_reply()}```"


def picture():
    console = Console(record=True, width=100, file=io.StringIO(), force_terminal=True, color_system="truecolor")
    console.print(f"$ pith {EXAMPLE}\n", markup=False, highlight=False)
    terminal.show(example_reply().rstrip(), is_markdown=True, console=console)
    return console.export_svg(title="", code_format=PICTURE, unique_id="pith")


def tool_reference():
    parts = []
    for declared in map(tools.declaration, tools.TOOLS.values()):
        schema, rows = declared["parameters"], ["| Argument | Type | |", "|---|---|---|"]
        for name, described in schema["properties"].items():
            kind = ", ".join(described.get("enum", [described["type"]]))
            kind += f", {described['minimum']} to {described['maximum']}" if "maximum" in described else ""
            note = "Required. " * (name in schema["required"]) + described.get("description", "")
            rows.append(f"| `{name}` | {kind} | {note.strip()} |")
        parts.append(f"### `{declared['name']}`\n\n{declared['description']}\n\n" + "\n".join(rows))
    return "\n\n".join(parts)


def setting_reference():
    rows = ["| Key | Variable | Default | Meaning |", "|---|---|---|---|"]
    for name, annotation in settings.annotations().items():
        default, variables = getattr(settings.Settings(), name), ", ".join(map("`{}`".format, settings.variables(name)))
        meaning = annotation.__metadata__[0].description
        rows.append(f"| `{name}` | {variables} | {shown(default) if default else ''} | {meaning} |")
    return "\n".join(rows)


def command_reference():
    top = click.Context(cli.pith, info_name="pith", terminal_width=110, help_option_names=[])
    helps = [click.Context(cli.pith.commands[name], top, name).get_help() for name in ("search", "read", "show")]
    return "\n\n".join(f"```text\n{text}\n```" for text in [top.get_help(), *helps])


def files():
    """Each generated file, with what it should hold."""
    parts = {part.__name__: part for part in (example, tool_reference, setting_reference, command_reference)}
    yield ROOT / "extensions" / "manifest.json", json.dumps(manifest(), indent="\t", ensure_ascii=False) + "\n"
    yield ROOT / "docs" / "images" / "terminal.svg", picture()
    for page in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]:
        if MARKS.search(text := page.read_text(encoding="utf-8")):
            yield page, MARKS.sub(lambda marked: f"{marked[1]}{parts[marked[2]]()}\n{marked[3]}", text)


if __name__ == "__main__":
    for path, content in files():
        path.write_text(content, encoding="utf-8", newline="\n")
