"""Benchmark pages and recorded replies, which live outside the repository."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("PITH_DATA") or ROOT.parent / "shared" / "data")
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="set PITH_DATA to the benchmark data")


def recorded(name):
    """A provider's recorded reply. Skips the test where the data is absent."""
    if not DATA.is_dir():
        pytest.skip("set PITH_DATA to the benchmark data")
    return (DATA / "provider-replies" / name).read_bytes()


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
