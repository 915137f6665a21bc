import pytest

from tests.queries.shop import FILES


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo
