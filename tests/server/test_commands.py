"""`/reviewbot` in a comment, and the check's Re-run."""

import json
from functools import partial

import pytest

from reviewbot.config import load_settings
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.hosts.host import Commits
from reviewbot.render.links import Links
from reviewbot.server.callers import callers_reply
from reviewbot.server.events import job_for
from reviewbot.server.settings import Options
from tests.support.fake_github.markup import live_text
from tests.support.shop import BREAKING, SHOP, counts


def say(site, pull, text, login="maintainer"):
    return site.settle(site.app.announce_comment(pull, pull.say(text, login)))


def test_review_is_obeyed_only_from_people_who_may_write(served):
    pull = served.repository().open_pull(BREAKING, draft=True)
    assert [say(served, pull, "/reviewbot review", login) for login in ("stranger", "triager")] == [["skipped"]] * 2
    assert counts(pull) == (0, 0, 2)
    assert say(served, pull, "Ready, I think.\r\n/reviewbot review") == ["done", "done"]
    assert counts(pull) == (1, 1, 4)
    assert pull.repository.reactions == {(pull.issue_comments[2]["id"], "eyes")}


def test_callers_is_answered_once_where_it_was_asked(served):
    shop = served.repository()
    pull = shop.open_pull(BREAKING)
    served.github.fail("POST", f"/{shop.name}/issues/1/comments", 502, took_effect=True)
    assert say(served, pull, "/reviewbot callers `charge`") == ["retried", "done"]
    _, answer = pull.issue_comments
    assert "`pay.py::charge` is called from 1 place" in answer["body"]
    assert f"/blob/{pull.head}/job.py#L5" in answer["body"]

    first = pull.comment_on("pay.py", 1, "Why?")
    assert served.settle(served.app.announce_comment(pull, pull.reply(first, "/reviewbot", "maintainer"))) == ["done"]
    assert pull.review_comments[-1]["in_reply_to_id"] == first["id"]
    assert "knows two commands" in pull.review_comments[-1]["body"]


def test_rerun_makes_a_new_check_run_for_a_fork_from_either_button(served):
    shop = served.repository()
    pull = shop.open_pull({"notes.txt": "one"}, fork="stranger")
    served.settle(served.app.announce(pull))
    for event, check in (("check_run", pull.check_runs[0]), ("check_suite", {"head_sha": pull.head})):
        payload = served.app.payload(shop, action="rerequested", **{event: check | {"pull_requests": []}})
        assert set(served.settle(served.app.deliver(event, payload))) == {"done"}
    assert [run["conclusion"] for run in pull.check_runs] == ["success"] * 3


def command_in(body, author="User", issue=None):
    payload = {
        "action": "created",
        "installation": {"id": 1},
        "repository": {"id": 2, "full_name": "acme/shop"},
        "issue": issue or {"number": 3, "pull_request": {}},
        "comment": {"id": 4, "body": body, "user": {"login": "someone", "type": author}},
    }
    job = job_for("issue_comment", json.dumps(payload).encode(), Options())
    return job and job.text


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/reviewbot review", "review"),
        ("  /ReviewBot\u00a0callers  a.b \r\nThanks", "callers  a.b"),
        ("```\n/reviewbot review\n```\n/reviewbot callers x", "callers x"),
        ("> /reviewbot review", None),
        ("    /reviewbot review", None),
        ("Try /reviewbot review", None),
        ("/reviewbots review", None),
        (None, None),
    ],
)
def test_a_command_starts_a_line_outside_quotations_and_code(body, command):
    assert command_in(body) == command


def test_bots_and_plain_issues_give_no_commands():
    assert command_in("/reviewbot review", author="Bot") is None
    assert command_in("/reviewbot review", issue={"number": 3}) is None


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("settle", "No call to `job.py::settle` was found"),
        ("refund", "This pull request has no `refund`. On the base branch:\n\n`old.py::refund` is called from 1 place"),
        ("twin", "names several symbols. Ask again with one of these:\n\n- `a.py::twin`\n- `b.py::twin`"),
        ("chrage", "No symbol is named `chrage`. Ask again with one of these:\n\n- `pay.py::charge`"),
        ("charge", "6 more are not shown"),
        ("@acme/everyone #12 <b>`", "No symbol is named"),
        ("pay.py:99", "has no line 99"),
    ],
)
def test_the_reply_to_callers_says_what_was_found_and_keeps_text_as_text(repo, symbol, expected):
    many = "from pay import charge\n" + "charge('@someone | #1')\n" * 30
    twins = dict.fromkeys(["a.py", "b.py"], "def twin(): ...\n")
    base = repo.commit(SHOP | twins | {"many.py": many, "old.py": "def refund(): ...\nrefund()\n"})
    head = repo.commit({"old.py": None})
    server = "https://github.example"
    reply = callers_reply(
        repo.open(),
        load_settings(),
        Commits(base, base, head),
        symbol,
        Links(partial(Endpoints(server, "", "").permalink, "a/b"), head),
    )
    assert expected in reply
    assert live_text(reply, server) == []
