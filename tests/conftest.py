"""Every test has a home of its own, and a proxy of its own as the only way out."""

import os
import re

import pytest
from hypothesis import HealthCheck, settings

from tests.support.host import Host
from tests.support.internet import Internet, authority
from tests.support.providers import Providers

settings.register_profile("pith", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("pith")

SETTINGS = re.compile(r"PITH_|PI_|XDG_|SEARXNG_|TAVILY_|KEENABLE_|SSL_CERT_|.*_(PROXY|API_KEY|TOKEN)$", re.IGNORECASE)


@pytest.fixture(autouse=True)
def home(request, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    if not request.node.get_closest_marker("live"):
        for name in filter(SETTINGS.match, list(os.environ)):
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setenv("USERPROFILE", str(home))
        monkeypatch.setenv("ALL_PROXY", "no proxy until a test asks for the internet fixture")
    monkeypatch.setenv("PITH_HOME", str(home / "pith"))
    return home


@pytest.fixture
def internet(home, monkeypatch):
    """Serves any URL that the test gives it; everything else is a 404."""
    authority().cert_pem.write_to_path(home / "authority.pem")
    with Internet() as server:
        monkeypatch.setenv("ALL_PROXY", server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(home / "authority.pem"))
        yield server


@pytest.fixture
def providers(internet):
    """Every search service, finding `providers.hits`."""
    return Providers(internet)


@pytest.fixture
def call(home):
    """`call("fetch_content", url=...)` runs a tool and gives its reply. `call.turn` runs several at once."""
    host = Host()
    yield host
    host.close()
