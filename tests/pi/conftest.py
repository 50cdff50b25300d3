import sys

import pytest

from tests.data import ROOT
from tests.support.pi import CLI, Model, Pi


@pytest.fixture
def agent(home):
    """Pi's own directory."""
    (directory := home / ".pi" / "agent").mkdir(parents=True)
    return directory


@pytest.fixture
def start_pi(agent, providers, tmp_path, tmp_path_factory, monkeypatch):
    """Starts Pi with pith, or with the given arguments. Set variables and files first."""
    if not CLI.exists():
        pytest.skip("scripts/check.py installs Pi")
    monkeypatch.setenv("PITH_PYTHON", sys.executable)
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.getbasetemp()))  # Pi keeps compiled extensions there.
    (project := tmp_path / "project").mkdir()
    model, started = Model(), []
    (agent / "models.json").write_text(model.configuration())

    def start(*arguments, **options):
        started.append(Pi(model, *(arguments or ("-e", ROOT)), cwd=project, **options))
        return started[-1]

    with model.server:
        yield start
        for pi in started:
            pi.quit()


@pytest.fixture
def pi(start_pi):
    return start_pi()
