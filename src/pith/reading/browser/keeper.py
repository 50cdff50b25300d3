"""A script that keeps one Chromium: it prints the DevTools address, and leaves nothing behind once its input ends.

The input also ends when the host is killed, which is why this is a process of its own.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO


def main(command: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="pith-", ignore_cleanup_errors=True) as profile:
        browser = subprocess.Popen(
            [*command, f"--user-data-dir={profile}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | dict.fromkeys(("TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), profile),
            start_new_session=True,
        )
        listener = threading.Thread(target=_announce, args=(browser.stderr,), daemon=True)
        try:
            listener.start()
            os.read(0, 1)
        finally:
            _kill(browser.pid)
            browser.wait()
            listener.join(2)  # Its log closes when the last of its processes has gone.


def _announce(log: IO[bytes]) -> None:
    with suppress(OSError):
        for line in log:
            if address := re.match(rb"DevTools listening on (ws://\S+)", line):
                os.write(1, address[1] + b"\n")
        os.write(1, b"\n")


def _kill(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
    else:
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1:])
