"""An upgrade on a pull request."""

from reviewbot.hosts.retry import Retrier
from tests.support.actions import Job
from tests.support.fake_github import FakeGitHub


def test_the_comment_is_posted_on_the_manifests_line(index, tmp_path, monkeypatch):
    index.wheel("lib", "1.0", {"lib/__init__.py": "def quote(): ..."})
    index.wheel("lib", "2.0", {"lib/__init__.py": "def other(a, b): return a + b"})
    with FakeGitHub(tmp_path) as github:
        monkeypatch.setattr(Retrier, "sleep", github.sleep)
        files = {"requirements.txt": "other==1\nlib==1.0\n", "app.py": "from lib import quote\n"}
        pull = github.create_repository("acme/shop", files).open_pull({"requirements.txt": "other==1\nlib==2.0\n"})
        assert Job.for_pull(pull).run().outputs["breaks"] == "1"
    [comment] = pull.review_comments
    assert (comment["path"], comment["side"], comment["line"]) == ("requirements.txt", "RIGHT", 2)
    assert f"/blob/{pull.head}/app.py#L1" in comment["body"]
