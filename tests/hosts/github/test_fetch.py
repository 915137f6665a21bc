import pytest

from reviewbot.errors import ReviewbotError
from reviewbot.hosts.errors import NotAllowedError
from reviewbot.hosts.fetch import basic_credentials, fetch_commits, open_bare
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.endpoints import Endpoints, personal_token
from reviewbot.hosts.github.pulls import commits_of, read_pull
from reviewbot.hosts.host import Commits


@pytest.fixture
def shop(github):
    return github.create_repository("acme/shop", {f"file{number}.py": f"value = {number}" for number in range(50)})


def objects_in(folder):
    with open_bare(folder) as repo:
        return int(repo.run("count-objects", "-v").split(b"in-pack: ")[1].split()[0])


def test_the_base_tip_and_the_merge_base_are_not_taken_from_base_sha(connect, shop):
    start = shop.tip()
    shop.git("branch", "release/1#x", start)
    shop.push({"a.py": "1"}, "release/1#x")
    pull = shop.open_pull({"b.py": "1"}, base="release/1#x", start=start)
    tip = shop.push({"a.py": "2"}, "release/1#x")
    client = connect()
    assert len({start, pull.base_sha, tip}) == 3
    assert commits_of(client, read_pull(client, "acme/shop", 1)) == Commits(tip, start, pull.head)
    pull.merge()
    assert commits_of(client, read_pull(client, "acme/shop", 1)).merge_base == start


@pytest.mark.parametrize("shallow", [True, False])
def test_a_later_fetch_brings_only_what_is_new_and_no_token_is_stored(github, connect, shop, tmp_path, shallow):
    client, folder = connect(), tmp_path / "mirror.git"
    with open_bare(folder) as repo:
        fetch_commits(repo, client.remote("acme/shop"), {"base": shop.tip()}, shallow=shallow)
        first = objects_in(folder)
        head = shop.open_pull({"new.py": "1"}).head
        fetch_commits(repo, client.remote("acme/shop"), {"head": head}, shallow=shallow)
        assert repo.snapshot(head).read("new.py") == b"1"
        assert objects_in(folder) - first <= 4
        requests = len(github.requests)
        fetch_commits(repo, client.remote("acme/shop"), {"head": head}, shallow=shallow)
        assert len(github.requests) == requests
    stored = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    assert client.token.encode() not in stored
    assert basic_credentials(client.token).encode() not in stored


@pytest.mark.parametrize(
    ("options", "borrows"), [(["--depth=1"], True), ([], True), (["--filter=blob:none", "--no-checkout"], False)]
)
def test_a_checkout_lends_its_objects_and_is_left_alone(connect, shop, tmp_path, options, borrows):
    base = shop.tip()
    shop.push({"later.py": "1"})
    checkout = shop.work.clone(tmp_path / "checkout", "--branch=main", *options).path
    head = shop.open_pull({"new.py": "1"}, start=base).head
    before = {file: file.read_bytes() for file in checkout.rglob("*") if file.is_file()}
    with open_bare(tmp_path / "own.git", borrow_from=checkout) as repo:
        fetch_commits(repo, connect().remote("acme/shop"), {"base": base, "head": head})
        assert repo.snapshot(base).read("file7.py") == repo.snapshot(head).read("file7.py") == b"value = 7"
    assert (objects_in(tmp_path / "own.git") < 10) == borrows
    assert before == {file: file.read_bytes() for file in checkout.rglob("*") if file.is_file()}


def test_a_header_in_the_users_own_settings_is_replaced(github, connect, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"http.{github.server_url}/.extraheader")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "Authorization: basic b2xkOm9sZA==")
    with open_bare(tmp_path / "own.git") as repo:
        fetch_commits(repo, connect().remote("acme/shop"), {"base": shop.tip()})
        assert repo.find(shop.tip())


def test_a_502_is_tried_again_and_a_refusal_is_not(github, connect, shop, tmp_path):
    with open_bare(tmp_path / "own.git") as repo:
        for token in [
            github.issue_token({}),
            github.issue_token(lifetime=-1),
            github.issue_token(repositories=["a/b"]),
        ]:
            with pytest.raises(NotAllowedError, match="contents=read"):
                fetch_commits(repo, connect(token).remote("acme/shop"), {"base": shop.tip()})
        github.fail("POST", "git-upload-pack", 502)
        fetch_commits(repo, connect().remote("acme/shop"), {"base": shop.tip()})
        assert repo.find(shop.tip())


@pytest.mark.parametrize(
    "urls",
    [
        ("https://github.com", "https://api.github.com", "https://api.github.com/graphql"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("https://git.example", "https://git.example/api/v3", "https://git.example/api/graphql"),
    ],
)
def test_either_address_of_a_host_implies_the_others(urls):
    assert Endpoints.from_environment({"GITHUB_SERVER_URL": urls[0] + "/"}) == Endpoints(*urls)
    assert Endpoints.from_environment({"GITHUB_API_URL": urls[1]}) == Endpoints(*urls)


@pytest.mark.parametrize(
    ("server", "api", "variable"),
    [
        ("https://github.com", "", "GH_TOKEN"),
        ("https://acme.ghe.com", "", "GH_TOKEN"),
        ("https://git.example", "", "GH_ENTERPRISE_TOKEN"),
        ("https://github.com.example", "", "GH_ENTERPRISE_TOKEN"),
        ("https://github.com", "https://git.example/api/v3", "GH_ENTERPRISE_TOKEN"),
    ],
)
def test_each_of_ghs_variables_goes_only_to_its_own_kind_of_host(monkeypatch, server, api, variable):
    environment = {"PATH": "", "GH_TOKEN": "GH_TOKEN", "GH_ENTERPRISE_TOKEN": "GH_ENTERPRISE_TOKEN"}
    for name, value in (environment | {"GITHUB_TOKEN": "", "GITHUB_ENTERPRISE_TOKEN": ""}).items():
        monkeypatch.setenv(name, value)
    host = Endpoints.from_environment({"GITHUB_SERVER_URL": server, "GITHUB_API_URL": api})
    assert personal_token(host) == variable
    monkeypatch.delenv(variable)
    assert personal_token(host) is None


def test_a_malformed_secret_is_refused_without_being_shown(github):
    with pytest.raises(ReviewbotError) as token:
        Client(Endpoints.from_environment(github.environment()), "s3cret\nmore")
    with pytest.raises(ReviewbotError) as address:
        Endpoints.from_environment({"GITHUB_SERVER_URL": "https://me:s3cret@git.example"})
    assert "s3cret" not in f"{token.value}{address.value}"
