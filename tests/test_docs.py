"""The docs are true: their examples run, their links lead somewhere, and what is generated is current."""

import json
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

import pith
from scripts import generate
from tests.data import ROOT, code_blocks
from tests.support.pages import as_html, manual
from tests.support.processes import pith as command
from tests.support.providers import Hit

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COMMANDS = {
    line.removeprefix(".venv/bin/")
    for page in PAGES
    for block in code_blocks(page, "sh")
    for line in re.split(r"\n|&& ", block)
    if re.match(r"(\.venv/bin/)?pith (search|read|config)", line)
}


@pytest.fixture
def web(providers, internet):
    providers.hits = [Hit(internet.serve("https://docs.python.org/*", as_html(manual())).replace("*", "3/"))]


@pytest.mark.skipif(sys.platform != "linux", reason="the example holds a Linux path")
def test_generated_files_are_current():
    stale = [path.name for path, content in generate.files() if path.read_text(encoding="utf-8") != content]
    assert not stale, "run: python scripts/generate.py"


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_commands_run(web, line):
    done = command(*shlex.split(line, comments=True)[1:], cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("code", code_blocks(ROOT / "docs" / "library.md", "python"), ids=len)
def test_library_examples_run(web, code):
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in [block.anchor for block in pith.read(target).blocks], anchor


def test_the_pi_package_agrees_with_the_python_one():
    def names(requirements):
        return {re.match(r"[\w.-]+", line)[0] for line in requirements if not line.startswith("#")}

    declared = names(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    pinned = names((ROOT / "extensions" / "requirements.txt").read_text().splitlines())
    assert declared ^ pinned == {"click", "mcp", "rich", "cffi"}
    assert json.loads((ROOT / "package.json").read_text())["version"] == pith.__version__
