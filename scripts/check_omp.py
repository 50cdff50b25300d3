"""Installs omp (about 800 MB) and tests pith in it. Run it on Linux with .venv's Python, after scripts/check.py.

omp calls several model catalogues as it starts, so the tests run in a network namespace with no way out.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.support import network  # noqa: E402

if __name__ == "__main__":
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    packages = ["bun@1.5.0", "@oh-my-pi/pi-coding-agent@19.9.4"]
    subprocess.run(["npm", "install", "--prefix", ROOT / ".tools" / "omp", "--silent", *packages], check=True)
    sys.exit(network.run_inside("-m", "pytest", "tests/pi/test_omp.py", *sys.argv[1:], cwd=ROOT).returncode)
