import pytest

from reviewbot.hosts.retry import Retrier
from tests.support.fake_gitlab import FakeGitLab


@pytest.fixture
def gitlab(tmp_path, monkeypatch):
    with FakeGitLab(tmp_path) as fake:
        monkeypatch.setattr(Retrier, "sleep", fake.sleep)
        yield fake
