import pytest

from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.host import Host
from tests.support.fake_github import FakeGitHub


@pytest.fixture
def github(tmp_path, request):
    with FakeGitHub(tmp_path, enterprise=getattr(request, "param", None) == "enterprise") as fake:
        yield fake


@pytest.fixture
def connect(github):
    """Makes clients whose waits move the fake's clock."""

    def client(token=None, **options):
        host = Host.from_environment(github.environment())
        return Client(host, (token or github.issue_token()).value, sleep=github.sleep, **options)

    return client


@pytest.fixture
def quick_clients(github, monkeypatch):
    """The clients that a command makes for itself also wait on the fake's clock."""
    monkeypatch.setitem(Client.__init__.__kwdefaults__, "sleep", github.sleep)
