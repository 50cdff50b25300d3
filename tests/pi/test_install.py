"""Installing outside the checkout. These reach the package index, as a user's first run does."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.data import ROOT
from tests.support.pages import ANSWER, as_html, manual
from tests.support.pi import CLI, NODE, results
from tests.support.processes import REAL_ENVIRONMENT, posix_only, uv

BIN = Path(sys.executable).parent
PARTS = ("extensions", "skills", "src", "package.json", "pyproject.toml", "README.md", "LICENSE")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def package(tmp_path):
    """A copy of the package, as a git repository."""
    (copy := tmp_path / "owner" / "pith").mkdir(parents=True)
    for part in PARTS:
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / part, copy)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "pith"],
    ):
        run("git", *step, cwd=copy)
    return copy


@pytest.fixture
def ask(start_pi, internet, monkeypatch):
    """Starts Pi with no Python of pith's own, and asks it about a local page."""
    for name in ("PITH_PYTHON", "ALL_PROXY", "SSL_CERT_FILE"):
        monkeypatch.delenv(name)
    for name, value in REAL_ENVIRONMENT.items():
        if name.upper().endswith(("_PROXY", "SSL_CERT_FILE")):
            monkeypatch.setenv(name, value)
    monkeypatch.setenv("PITH_ALLOW", internet.address)
    monkeypatch.setenv("UV_CACHE_DIR", str(ROOT / ".tools" / "uv-cache"))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    question = {"url": internet.serve("/manual", as_html(manual())), "query": "rotate credential"}

    def start(*arguments, **options):
        pi = start_pi("--no-context-files", *arguments, **options)
        pi.model.script.append([("fetch_content", question)])
        pi.send("prompt", message="go")
        pi.until("tool_execution_start")
        return pi

    return start


def answer(pi):
    return results(pi.until("agent_settled"))[0]["text"]


def environments(home):
    return list((home / "pith" / "environments").iterdir())


def test_two_pis_build_at_once_and_an_upgrade_builds_again(package, ask, home):
    run(NODE, CLI, "install", package)
    both = [ask(), ask()]
    assert all(ANSWER in answer(pi) for pi in both)
    assert "setting up Python" in "".join(both[0].log)
    assert len(environments(home)) == 1
    assert "setting up Python" not in "".join((again := ask()).log)
    assert ANSWER in answer(again)
    with (package / "extensions" / "requirements.txt").open("a") as pins:
        pins.write("# A new release.\n")
    assert ANSWER in answer(ask())
    assert len(environments(home)) == 2


@posix_only
def test_a_slow_build_holds_up_no_prompt(start_pi, tmp_path, monkeypatch):
    (tmp_path / "uv").write_text(f"#!{sys.executable}\nimport time; time.sleep(600)")
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.delenv("PITH_PYTHON")
    pi = start_pi(environment={"PATH": str(tmp_path), "TAVILY_API_KEY": "key"})
    pi.run()
    assert {"web_search", "tavily_search"} <= set(pi.model.tools)
    assert "bsearch" not in pi.model.tools


def test_from_a_git_url(package, ask, monkeypatch):
    run("git", "config", "--global", f"url.{package.parent.as_uri()}/.insteadOf", "https://git.example/owner/")
    run(NODE, CLI, "install", "https://git.example/owner/pith")
    assert ANSWER in answer(ask())


@posix_only
def test_from_the_npm_tarball_with_pip_alone(package, ask, tmp_path):
    with tarfile.open(package / run("npm", "pack", "--silent", cwd=package).strip()) as packed:
        packed.extractall(tmp_path / "unpacked", filter="data")
    run(NODE, CLI, "install", tmp_path / "unpacked" / "package")
    (programs := tmp_path / "bin").mkdir()
    failed = ask(environment={"PATH": str(programs)})
    assert "needs Python 3.11 or later" in answer(failed)
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    assert ANSWER in answer(ask(environment={"PATH": str(programs)}))


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_the_command_installs(package, tmp_path, form):
    uv("venv", "--python", sys.executable, tmp_path / "env")
    if form == "wheel":
        uv("build", "--wheel", package)
    uv("pip", "install", "--python", tmp_path / "env", next(package.glob("dist/*.whl"), f"git+{package.as_uri()}"))
    command = shutil.which("pith", path=tmp_path / "env" / BIN.name)
    assert ANSWER in run(command, "read", "-", "-q", "rotate credential", input=as_html(manual()), cwd=tmp_path)
