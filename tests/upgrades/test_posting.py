"""An upgrade on a pull request or a merge request."""

import pytest

from reviewbot.hosts.retry import Retrier
from tests.support.actions import Job
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab
from tests.support.gitlab_jobs import run


@pytest.mark.parametrize("fake", [FakeGitHub, FakeGitLab])
def test_the_comment_is_posted_on_the_manifests_line(fake, index, tmp_path, monkeypatch):
    index.wheel("lib", "1.0", {"lib/__init__.py": "def quote(): ..."})
    index.wheel("lib", "2.0", {"lib/__init__.py": "def other(a, b): return a + b"})
    with fake(tmp_path) as hub:
        monkeypatch.setattr(Retrier, "sleep", hub.sleep)
        files = {"requirements.txt": "other==1\nlib==1.0\n", "app.py": "from lib import quote\n"}
        pull = hub.create_repository("acme/shop", files).open_pull({"requirements.txt": "other==1\nlib==2.0\n"})
        if fake is FakeGitLab:
            assert [entry["severity"] for entry in run(pull).report] == ["critical"]
        else:
            assert Job.for_pull(pull).run().outputs["breaks"] == "1"
    [comment] = pull.review_comments
    assert (comment["path"], comment["side"], comment["line"]) == ("requirements.txt", "RIGHT", 2)
    assert f"/blob/{pull.head}/app.py#L1" in comment["body"]
