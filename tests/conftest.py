"""Keeps every test away from the user's own settings, cache and data."""

import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support.repos import GIT_ENV, GitRepo  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

_OUTSIDE_SETTINGS = ("REVIEWBOT_", "GITHUB_", "GH_", "ANTHROPIC_", "GIT_", "NO_COLOR", "FORCE_COLOR")
_PACKAGE_SETTINGS = ("pip_", "npm_config_")
_NO_PACKAGE_INDEX = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "npm_config_offline": "true"}
"""So that no upgrade in a sample reaches a real index."""
_MACHINE_PIP_SETTINGS = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """Embeddings are off unless a test turns them on, so that only their own tests need the model."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (
                name.startswith(_OUTSIDE_SETTINGS) and not name.startswith("REVIEWBOT_TEST_")
            ) or name.lower().startswith(_PACKAGE_SETTINGS):
                patch.delenv(name)
        for name, value in (GIT_ENV | _NO_PACKAGE_INDEX).items():
            patch.setenv(name, value)
        patch.setenv("REVIEWBOT_EMBEDDINGS", "false")
        _use_own_folders(patch, tmp_path_factory)
        yield


@pytest.fixture(autouse=True)
def _own_folders(monkeypatch, tmp_path_factory):
    _use_own_folders(monkeypatch, tmp_path_factory)


@pytest.fixture
def package_index(monkeypatch):
    """Give pip the machine's own settings back, for a test that installs packages."""
    monkeypatch.delenv("PIP_CONFIG_FILE")
    monkeypatch.delenv("PIP_NO_INDEX")
    for name, value in _MACHINE_PIP_SETTINGS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(tmp_path):
    return GitRepo.create(tmp_path / "repo")


def _use_own_folders(patch, tmp_path_factory):
    home = tmp_path_factory.getbasetemp() / "homes" / os.urandom(6).hex()
    patch.setenv("REVIEWBOT_CACHE_DIR", str(home / "cache"))
    patch.setenv("REVIEWBOT_DATA_DIR", str(home / "data"))
    patch.setenv("REVIEWBOT_USER_CONFIG", str(home / "config.toml"))
