"""Comments that release 0.1.0 posted. Never regenerate the sample: add another for a new format."""

import json
from pathlib import Path

from reviewbot.hosts.github.check_runs import pull_number_of
from reviewbot.hosts.github.replies import reply
from reviewbot.hosts.markers import read_marker
from tests.support.actions import Job
from tests.support.shop import counts

SAMPLE = Path(__file__).parents[3] / "fixtures/comments/pull-format-1.json"


def test_the_first_releases_comments_are_recognised_and_none_is_posted_again(github, connect):
    sample = json.loads(SAMPLE.read_text("utf-8"))
    pull = github.create_repository("acme/shop", sample["base"]).open_pull(sample["pushes"][-1])
    for name in ("reviews", "review_comments", "issue_comments"):
        setattr(pull, name, sample[name])
    posted = pull.reviews + pull.review_comments + pull.issue_comments
    markers = [read_marker(comment["body"]) for comment in posted]
    assert {marker.kind for marker in markers if marker} == {"review", "symbol", "fixed", "summary", "reply"}
    assert [pull_number_of(run["external_id"]) for run in sample["check_runs"]] == [1]

    assert Job.for_pull(pull).run().status == 0
    reply(connect(), "acme/shop", 1, pull.issue_comments[1]["id"], None, "Again.")
    assert (counts(pull), [read_marker(comment["body"]) for comment in posted]) == ((1, 3, 3), markers)
    assert f"{github.server_url}/acme/shop/blob/{pull.head}/job.py#L5" in pull.review_comments[0]["body"]
    assert [request.path for request in github.writes if request.method != "PATCH"] == ["/repos/acme/shop/check-runs"]
