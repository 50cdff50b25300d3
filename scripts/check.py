"""Sets up everything that the checks need, in .venv and .tools, then runs them. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
NODE_PACKAGES = ["@earendil-works/pi-coding-agent@1.12.0", "pi-web-suite@0.2.3", "typescript@7.1.2", "@types/node@24"]


def run(program, *arguments):
    print("+", program, *arguments, flush=True)
    if status := subprocess.call([shutil.which(program), *arguments], cwd=ROOT):
        sys.exit(status)


def main():
    if not BIN.exists():
        venv.create(BIN.parent, with_pip=True, symlinks=os.name != "nt")
    os.environ["PATH"] = os.pathsep.join([str(BIN), str(ROOT / ".tools/node_modules/.bin"), os.environ["PATH"]])
    pins = ("-r", "extensions/requirements.txt", "-r", "scripts/requirements.txt")
    run("python", "-m", "pip", "install", "--quiet", "-e", ".[browser,office]", *pins)
    run("npm", "install", "--prefix", ".tools", "--ignore-scripts", "--no-package-lock", "--silent", *NODE_PACKAGES)
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports", "--no-cache")
    run("tsc", "--project", ".")
    run("pytest", "-q", "-n", "auto", *sys.argv[1:])


if __name__ == "__main__":
    main()
