import pytest

from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.hosts.retry import Retrier
from tests.support.fake_github import FakeGitHub


@pytest.fixture
def github(tmp_path, request):
    with FakeGitHub(tmp_path, enterprise=getattr(request, "param", None) == "enterprise") as fake:
        yield fake


@pytest.fixture
def connect(github, quick_clients):
    """Makes clients whose waits move the fake's clock."""

    def client(token=None, **options):
        host = Endpoints.from_environment(github.environment())
        return Client(host, (token or github.issue_token()).value, **options)

    return client


@pytest.fixture
def quick_clients(github, monkeypatch):
    """Every client waits on the fake's clock."""
    monkeypatch.setattr(Retrier, "sleep", github.sleep)
