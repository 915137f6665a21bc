import os

import pytest

from tests.support.servers import running_site, scratch_database


@pytest.fixture
def site(tmp_path):
    """Nothing runs yet."""
    with running_site(tmp_path) as made:
        yield made


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One running server for the tests that do it no harm. Each makes its own repositories."""
    with running_site(tmp_path_factory.mktemp("served"), enterprise=True, allowed_owners="Acme, tools-*") as made:
        made.serve(max_attempts=4)
        yield made
        assert made.server.lines(level="error") == []


@pytest.fixture
def postgres_url():
    """A database of the test's own."""
    if not (server := os.environ.get("REVIEWBOT_TEST_POSTGRES_URL")):
        pytest.skip("needs Postgres: `. .ci/services` starts it, or set REVIEWBOT_TEST_POSTGRES_URL")
    with scratch_database(server) as url:
        yield url


@pytest.fixture
def shared_site(tmp_path, postgres_url):
    with running_site(tmp_path, database_url=postgres_url) as made:
        yield made


@pytest.fixture
def chroma_url():
    if not (url := os.environ.get("REVIEWBOT_TEST_CHROMA_URL")):
        pytest.skip("needs a Chroma server: `. .ci/services` starts one, or set REVIEWBOT_TEST_CHROMA_URL")
    return url
