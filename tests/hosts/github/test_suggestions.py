"""Fixes on a pull request: a suggestion where the line is in the diff, and otherwise a patch."""

import pytest

from tests.support.actions import Job
from tests.support.fake_github.markup import suggestion_in

pytestmark = pytest.mark.usefixtures("quick_clients")

PAY = "def charge(card):\n\treturn card\n"
JOB = "import pay\n\n\ndef settle(card):\n\treturn pay.charge(card)\n"
RENAMED = {"pay.py": PAY.replace("charge", "bill")}


def test_caller_outside_the_diff_gets_a_patch_and_the_command(github):
    pull = github.create_repository("acme/shop", {"pay.py": PAY, "job.py": JOB}).open_pull(RENAMED)
    Job.for_pull(pull).run()
    [comment], [check] = pull.review_comments, pull.check_runs
    assert "-\treturn pay.charge(card)\n+\treturn pay.bill(card)\n" in comment["body"]
    assert " --fix`" in comment["body"]
    assert suggestion_in(comment["body"]) is None
    assert [(note["start_column"], note["end_column"]) for note in check["annotations"]] == [(13, 18)]


def test_caller_in_the_diff_gets_a_suggestion_that_mends_it(github):
    shop = github.create_repository("acme/shop", {"pay.py": PAY, "job.py": JOB})
    pull = shop.open_pull(RENAMED | {"job.py": JOB + "# The end\n"})
    Job.for_pull(pull).run()
    symbol, suggestion = pull.review_comments
    assert (suggestion["path"], suggestion["line"]) == ("job.py", 5)
    assert suggestion_in(suggestion["body"]) == "\treturn pay.bill(card)\n"
    assert "--fix" not in symbol["body"]

    pull.push({"job.py": f"# The start\n{JOB}# The end\n"})
    Job.for_pull(pull).run()
    assert [comment["id"] for comment in pull.review_comments] == [symbol["id"], suggestion["id"]]

    pull.apply_suggestions()
    Job.for_pull(pull).run()
    assert pull.review_comments == [suggestion]
    assert pull.check_runs[-1]["conclusion"] == "success"


def test_suggestion_for_the_line_of_a_symbols_comment_is_in_that_comment(github):
    before = "def twice(n): return n * 2\ndef get(url, tries=1): return tries and get(url)\n"
    pull = github.create_repository("acme/shop", {"net.py": before}).open_pull({"net.py": before.replace("=1", "")})
    Job.for_pull(pull).run()
    [comment] = pull.review_comments
    assert suggestion_in(comment["body"]) == "def get(url, tries): return tries and get(url, tries=1)\n"
