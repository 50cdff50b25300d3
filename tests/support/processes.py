"""Running the command, and watching processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

REAL_ENVIRONMENT = dict(os.environ)
PITH = (sys.executable, "-m", "pith")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and permissions")


def pith(*arguments, stdin="", **options):
    command = [*PITH, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options)


def uv(*arguments, **options):
    """Runs with the machine's own environment, in which the package index can be reached."""
    command = [sys.executable, "-m", "uv", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=REAL_ENVIRONMENT, **options)


def descendants(parent=None):
    """The command line of each live process under `parent`, by its id."""
    found = {}
    for listing in Path(f"/proc/{parent or os.getpid()}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found |= {child: _command(child), **descendants(child)}
    return {pid: command for pid, command in found.items() if command}


def running(name, parent=None):
    return [pid for pid, command in descendants(parent).items() if name in command]


def have_ended(pids):
    return not any(map(_command, pids))


def eventually(condition):
    for _ in range(1500):
        if outcome := condition():
            return outcome
        time.sleep(0.02)
    raise AssertionError("It never happened.")


def _command(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text()
    return ""
