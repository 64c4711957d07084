import gc
import os
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from tests.offline import sitecustomize

pytest_plugins = [
    "tests.club_fixtures",
    "tests.servers.discord_fixtures",
    "tests.servers.google_fixtures",
    "tests.servers.smtp_fixtures",
    "tests.servers.imap_fixtures",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
gc.set_threshold(500_000)  # as the command does


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for the disk or a server."""
    return (yield) + 1


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a CAMPAIGN_HOME of its own, and none of the developer's variables."""
    for name in list(os.environ):
        if name.startswith(("CAMPAIGN_", "GOOGLE_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TZ", "UTC")  # which a campaign takes at set-up
    monkeypatch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def repeatable_dice(request, monkeypatch):
    """Each secret and salt is still new, but a test gets the same ones every time that it runs."""
    chance = Random(request.node.nodeid)
    monkeypatch.setattr(
        "sheets_sync.base.secrets.new_secret", lambda: chance.randbytes(32).hex().encode()
    )
    monkeypatch.setattr("sheets_sync.job.closing.new_salt", lambda: chance.randbytes(16).hex())
