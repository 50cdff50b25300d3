"""Running the command, and watching processes."""

import os
import subprocess
import sys
import time

import pytest

REAL_ENVIRONMENT = dict(os.environ)
PITH = (sys.executable, "-m", "pith")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and permissions")


def pith(*arguments, stdin="", **options):
    command = [*PITH, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options)


def uv(*arguments, **options):
    """Runs with the machine's own environment, in which the package index can be reached."""
    command = [sys.executable, "-m", "uv", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=REAL_ENVIRONMENT, **options)


def _processes():
    rows = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True).splitlines()
    return [(int(pid), int(parent), state) for pid, parent, state in map(str.split, rows)]


def children(parent):
    return [pid for pid, of, _ in _processes() if of == parent]


def is_running(wanted):
    return any(pid == wanted and not state.startswith("Z") for pid, _, state in _processes())


def eventually(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")
