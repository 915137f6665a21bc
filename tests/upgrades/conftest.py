import os
from contextlib import closing

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from tests.support.package_index import PackageIndex


@pytest.fixture
def other_host():
    with closing(PackageIndex()) as server:
        yield server


@pytest.fixture
def index(monkeypatch, other_host):
    """The operator's index for both ecosystems. A request for any host but loopback would go to `other_host`."""
    with closing(PackageIndex()) as server:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.delenv("npm_config_offline")
        variables = {
            "PIP_INDEX_URL": f"{server.url}/simple",
            "npm_config_registry": f"{server.url}/npm",
            "npm_config_userconfig": os.devnull,
            "npm_config_globalconfig": os.devnull,
            "all_proxy": other_host.url,
            "no_proxy": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def upgrade(repo):
    """Commit the base's files and then the head's, if given, and return the review of the last commit."""

    def review(base=None, head=None, **settings):
        if base:
            repo.commit(base)
            repo.commit(head)
        with repo.open() as opened:
            return pipeline.review(opened, "HEAD~", "HEAD", Settings(embeddings=False, **settings))

    return review
