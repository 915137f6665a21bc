import inspect
import json

import msgspec
import pytest

import reviewbot
from reviewbot.resolve.graph.graph import Graph
from tests.support.repos import run_reviewbot


@pytest.fixture
def changed(repo):
    repo.commit({"pay.py": "def charge(card): ...\n", "job.py": "from pay import charge\ncharge(1)\n"})
    repo.write({"pay.py": "def charge(card, currency): ...\n"})
    return repo


def test_it_gives_what_the_command_prints(changed):
    result = reviewbot.review(changed.path, "main")
    assert isinstance(result, reviewbot.Review)
    assert [(one.verdict, one.path, one.line) for one in result.findings] == [("breaks", "job.py", 2)]
    printed = run_reviewbot("local", "--repo", changed.path, "--base", "main", "--format", "json").stdout
    assert json.loads(printed) == json.loads(msgspec.json.encode(result))


def test_it_is_still_a_function_after_a_review(changed):
    assert reviewbot.review(str(changed.path)) == reviewbot.review(changed.path)


@pytest.mark.parametrize(("options", "named"), [({"base": "nowhere"}, "nowhere"), ({"hops": 9}, "hops")])
def test_what_a_user_can_mend_raises_one_error(changed, options, named):
    with pytest.raises(reviewbot.ReviewbotError) as caught:
        reviewbot.review(changed.path, **options)
    assert named in caught.value.cause
    assert caught.value.remedy


def test_released_names_and_arguments_stay():
    released = {"Change", "Finding", "Gap", "Mention", "ReachingTest", "Review", "ReviewbotError", "review"}
    assert released == {getattr(reviewbot, name).__name__ for name in reviewbot.__all__}
    assert list(inspect.signature(reviewbot.review).parameters) == ["repo", "base", "head", "hops", "embeddings", "llm"]
    assert not hasattr(reviewbot, "Anchor")


def test_a_bug_that_one_symbol_meets_is_a_gap_and_the_rest_is_reviewed(repo, monkeypatch):
    def users(graph, definition):
        return real(graph, definition) if definition.name != "one" else [][0]

    real = Graph.users
    monkeypatch.setattr(Graph, "users", users)
    repo.commit({"lib.py": "def one(): ...\ndef two(): ...\n", "use.py": "import lib\nlib.one()\nlib.two()\n"})
    repo.write({"lib.py": "def one(a): ...\ndef two(a): ...\n"})
    result = reviewbot.review(repo.path, "main", embeddings=False)
    assert [finding.line for finding in result.findings if finding.verdict == "breaks"] == [3]
    assert [gap.path for gap in result.gaps if "`one`" in gap.reason and "IndexError" in gap.reason] == ["lib.py"]
